"""Prime implicants as users get them: a sequence, a stream or a count."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, overload

import numpy as np

from rslogic.arrays import Words
from rslogic.errors import import_extra
from rslogic.logic import sets
from rslogic.logic.counting.tally import Tally
from rslogic.output import notebook
from rslogic.output.outcome import Listing, Outcome, Subject, check_room
from rslogic.runtime.run import Run

Names = tuple[str, ...]


class Implicants(Listing[Names]):
    """Tuples of names, by size and then in column order. They stay packed until looked at."""

    core: Names | None = None
    """Of reducts: the table's core, whatever the filters; None if it was not reached."""

    def __init__(self, packed: Words, names: Sequence[str], subject: Subject, status: str) -> None:
        self._found = packed
        self.names = tuple(names)
        self.subject, self.status = subject, status

    @cached_property
    def packed(self) -> Words:
        self._found = sets.sort(self._found, len(self.names))
        return self._found

    def __len__(self) -> int:
        return len(self._found)

    @overload
    def __getitem__(self, index: int) -> Names: ...
    @overload
    def __getitem__(self, index: slice) -> list[Names]: ...
    def __getitem__(self, index: int | slice) -> Names | list[Names]:
        if isinstance(index, slice):
            return list(sets.unpack(self.packed[index], self.names))
        return next(sets.unpack(self.packed[range(len(self))[index]][None], self.names))

    def __iter__(self) -> Iterator[Names]:
        return sets.unpack(self.packed, self.names)

    def __contains__(self, names: object) -> bool:
        """Whether these names, in any order, are one of the sets."""
        if isinstance(names, str) or not isinstance(names, Iterable):
            return False
        wanted = set(names)
        positions = [at for at, name in enumerate(self.names) if name in wanted]
        row = sets.pack([positions], len(self.names))
        return len(positions) == len(wanted) and bool((self._found == row).all(axis=1).any())

    def _repr_html_(self) -> str:
        rows = ((len(each), each) for each in self[: notebook.ROWS_SHOWN])
        return notebook.listing(self, ["size", "attributes"], rows, len(self))

    def to_frame(self) -> Any:
        """A pandas frame of truth values: a row a set, a column a name. `attrs` has the status."""
        pandas = import_extra("pandas", "pandas")
        flags = sets.to_flags(self.packed, len(self.names))
        frame = pandas.DataFrame(flags, columns=list(self.names), copy=False)
        frame.attrs["status"] = self.status
        return frame


class Stream(Outcome, Iterator[Names]):
    """Tuples of names as they are found. `status` is "running" until the stream has ended."""

    def __init__(
        self, found: Iterable[Words], names: Sequence[str], subject: Subject, run: Run
    ) -> None:
        self.names, self.subject, self.status = tuple(names), subject, "running"
        self.count = 0
        self._found, self.run = iter(found), run
        self._tuples: Iterator[Names] | None = None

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

    def __repr__(self) -> str:
        return self.subject.headline(self.count, self.status)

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
        return Implicants(packed, self.names, self.subject, self.run.status)


_WORDS_A_SECOND = 3_000_000  # sorted and written
_WAYS_OUT = (
    "count them (count_reducts, --count), stream them (iter_reducts), "
    "or set a limit (limit, max_size)"
)


class Counts(Outcome):
    """How many there are: in all, by size, and by attribute. Lower bounds, if partial."""

    def __init__(self, tally: Tally, names: Sequence[str], subject: Subject, status: str) -> None:
        self.count = tally.total
        self.by_size = dict(sorted((+tally.by_size).items()))
        self.by_attribute = {name: tally.by_variable[at] for at, name in enumerate(names)}
        self.subject, self.status = subject, status

    def __int__(self) -> int:
        return self.count

    def __repr__(self) -> str:
        return self.subject.headline(self.count, self.status)

    def _repr_html_(self) -> str:
        return notebook.listing(self, ["size", "count"], self.by_size.items(), len(self.by_size))
