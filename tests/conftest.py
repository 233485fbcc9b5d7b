from hypothesis import HealthCheck, settings

# Seeded and quick; no deadline, since a first call compiles.
settings.register_profile(
    "rslogic",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
# Long and random, to run by hand: pytest --hypothesis-profile long
settings.register_profile(
    "long", settings.get_profile("rslogic"), derandomize=False, max_examples=2000
)
settings.load_profile("rslogic")
