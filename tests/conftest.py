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
settings.load_profile("rslogic")
