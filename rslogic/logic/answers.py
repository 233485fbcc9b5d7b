"""Prime implicants as users get them: a sequence, a stream or a count."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from rslogic.arrays import Words
from rslogic.logic import sets, writing
from rslogic.logic.counting.tally import Tally, tally_of
from rslogic.output import notebook
from rslogic.output.grids import Grid, frame_of
from rslogic.output.outcome import Listing, Subject, check_room
from rslogic.runtime.run import Run

Names = tuple[str, ...]


class Implicants(writing.PackedSets, Listing[Names]):
    """Tuples of names, by size and then in column order. They stay packed until looked at."""

    def __init__(
        self,
        packed: Words,
        names: Sequence[str],
        subject: Subject,
        status: str,
        facts: Mapping[str, Any] | None = None,
    ) -> None:
        self._found, self._facts = packed, dict(facts or {})
        self.names = tuple(names)
        self.subject, self.status = subject, status

    def batches(self) -> Iterator[Words]:
        return iter([self.packed])

    def start(self) -> tuple[Words, Iterator[Words] | None]:
        return self.packed, None

    def total(self) -> int:
        return len(self)

    def counts(self) -> "Counts":
        """How many of these sets there are, by size and by name."""
        tally = tally_of([self._found], len(self.names), Run())
        return Counts(tally, self.names, self.subject, self.status, self.facts)

    @cached_property
    def packed(self) -> Words:
        self._found = sets.sort(self._found, len(self.names))
        return self._found

    def __len__(self) -> int:
        return len(self._found)

    def _unpacked(self, which: slice) -> Iterator[Names]:
        return sets.unpack(self.packed[which], self.names)

    def __contains__(self, names: object) -> bool:
        """Whether these names, in any order, are one of the sets."""
        if isinstance(names, str) or not isinstance(names, Iterable):
            return False
        wanted = set(names)
        positions = [at for at, name in enumerate(self.names) if name in wanted]
        row = sets.pack([positions], len(self.names))
        return len(positions) == len(wanted) and bool((self._found == row).all(axis=1).any())

    def to_grid(self) -> Grid:
        rows = ((len(each), each) for each in self)
        return self.make_grid("sets", ["size", "attributes"], rows, count=len(self))

    def to_frame(self) -> Any:
        """A pandas frame of truth values: a row a set, a column a name. `attrs` has the status."""
        flags = sets.to_flags(self.packed, len(self.names))
        return frame_of(flags, self.status, columns=list(self.names), copy=False)


class Stream(writing.PackedSets, Iterator[Names]):
    """Tuples of names as they are found. `status` is "running" until the stream has ended."""

    def __init__(
        self,
        found: Iterable[Words],
        names: Sequence[str],
        subject: Subject,
        run: Run,
        facts: Callable[[], Mapping[str, Any]] = dict,
    ) -> None:
        self.names, self.subject, self.status = tuple(names), subject, "running"
        self.count, self._facts_so_far = 0, facts
        self._found, self.run = iter(found), run
        self._tuples: Iterator[Names] | None = None

    @property
    def facts(self) -> Mapping[str, Any]:
        return self._facts_so_far()

    def total(self) -> int:
        return self.count

    def encoded(self, format: str) -> Iterator[bytes]:
        # The search goes on while it is written, so Ctrl-C must end it in good order there too.
        with self.run.clock.deferring_interrupts():
            yield from super().encoded(format)

    def preview(self, width: int | None = None) -> Iterator[str]:
        with self.run.clock.deferring_interrupts():
            return iter(list(super().preview(width)))

    def to_frame(self) -> Any:
        return self.collect().to_frame()

    def batches(self) -> Iterator[Words]:
        """The same answers, packed."""
        run = self.run
        while run.status == "complete":
            batch = None
            with run.partial():
                batch = next(self._found, None)
            if batch is None:
                break
            if admitted := run.admit(len(batch)):
                self.count += admitted
                yield batch[:admitted]
        self.status, self._found = run.status, iter(())

    def __iter__(self) -> Iterator[Names]:
        if self._tuples is None:
            self._tuples = chain.from_iterable(sets.unpack(b, self.names) for b in self.batches())
        return self._tuples

    def __next__(self) -> Names:
        return next(iter(self))

    def _repr_html_(self) -> str:
        return notebook.listing(self, (), ())  # looking at a stream must not use it up

    def collect(self, promptly: bool = False) -> Implicants:
        """Run to the end and hold every answer; `promptly`, only few if the run is cut short."""
        held, words = bytearray(), sets.words_for(len(self.names))
        with self.run.partial():
            for batch in self.batches():
                check_room(self.count, len(held) + batch.nbytes, self.subject, _WAYS_OUT)
                held += batch.data
        packed = np.frombuffer(held, np.uint64).reshape(-1, words)
        if promptly:
            packed = packed[: self.run.keepable(len(packed), _WORDS_A_SECOND // words)]
        return Implicants(packed, self.names, self.subject, self.run.status, self.facts)


_WORDS_A_SECOND = 3_000_000  # sorted and written
_WAYS_OUT = (
    "count them (count_reducts, --count), stream them (iter_reducts), "
    "or set a limit (limit, max_size)"
)


class Counts(writing.SetOutcome):
    """How many there are: in all, by size, and by attribute. Lower bounds, if partial."""

    def __init__(
        self,
        tally: Tally,
        names: Sequence[str],
        subject: Subject,
        status: str,
        facts: Mapping[str, Any] | None = None,
    ) -> None:
        self._facts = dict(facts or {})
        self.count = tally.total
        self.by_size = dict(sorted((+tally.by_size).items()))
        self.by_attribute = {name: tally.by_variable[at] for at, name in enumerate(names)}
        self.subject, self.status = subject, status

    def total(self) -> int:
        return self.count

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Counts):
            return NotImplemented
        figures = ("count", "by_size", "by_attribute", "status")
        return all(getattr(self, each) == getattr(other, each) for each in figures)

    def __int__(self) -> int:
        return self.count

    def to_grid(self) -> Grid:
        spread = {"by_size": self.by_size, "by_attribute": self.by_attribute}
        bias = [] if self.complete else [_LOWER_BOUNDS]
        rows = self.by_size.items()
        return self.make_grid("by_size", ["size", "count"], rows, notes=bias, facts=spread)


_LOWER_BOUNDS = "these are lower bounds, whose proportions depend on the order of the search"
