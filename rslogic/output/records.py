"""A search result that is a short list of named tuples."""

from collections.abc import Iterator, Sequence

from rslogic.output.outcome import Answer, Listing


class Records(Listing[Answer]):
    records: Sequence[Answer]

    def __len__(self) -> int:
        return len(self.records)

    def _unpacked(self, which: slice) -> Iterator[Answer]:
        return iter(self.records[which])
