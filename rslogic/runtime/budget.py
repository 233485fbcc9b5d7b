"""Dividing one time-out among several questions."""

from rslogic.runtime.run import Effort, Run


class Budget:
    """The clock starts when the budget is made."""

    def __init__(self, effort: Effort) -> None:
        self.effort, self.clock = effort, Run(**effort)

    def share(self, share: float = 1) -> Effort:
        """The options for a step that may use this share of the time left."""
        if (timeout := self.effort.get("timeout")) is None:
            return self.effort
        return self.effort | Effort(timeout=share * max(0.0, timeout - self.clock.seconds))
