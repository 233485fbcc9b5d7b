"""What every search result shares: a status, and a first line that shows it."""

import os
from dataclasses import dataclass

from rslogic.errors import TooLargeError

_ENDINGS = {
    "complete": "complete",
    "limit": "partial (limit reached)",
    "timeout": "partial (timeout)",
    "interrupted": "partial (interrupted)",
    "running": "partial (still running)",
}


@dataclass(frozen=True)
class Subject:
    """What a result is a list of, such as "generalized reduct", and under which choices."""

    noun: str
    kind: str | None = None
    missing: str | None = None

    @property
    def choices(self) -> str:
        return f" (missing: {self.missing})" if self.missing else ""

    def headline(self, count: int, status: str) -> str:
        return f"{count:,} {self.noun}{'s' * (count != 1)}{self.choices}, {_ENDINGS[status]}"


class Outcome:
    """A search result. `status` is "complete", "limit", "timeout" or "interrupted"."""

    status: str
    subject: Subject

    @property
    def complete(self) -> bool:
        """Whether the search was exhausted, so that nothing is left out."""
        return self.status == "complete"

    @property
    def kind(self) -> str | None:
        return self.subject.kind

    @property
    def missing(self) -> str | None:
        return self.subject.missing


def _memory_for_answers() -> int:
    """An eighth of the machine's memory, since sorting and unpacking need room too."""
    if "SC_PHYS_PAGES" not in getattr(os, "sysconf_names", ()):
        return 1 << 30
    return min(1 << 30, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 8)


MAX_ANSWER_BYTES = _memory_for_answers()


def check_room(count: int, size: int, subject: Subject, ways_out: str) -> None:
    """Refuse to hold `count` answers that take `size` bytes."""
    if size > MAX_ANSWER_BYTES:
        raise TooLargeError(
            f"there are more than {count - 1:,} {subject.noun}s, too many to hold in "
            f"{MAX_ANSWER_BYTES >> 20:,} MB; {ways_out}"
        )
