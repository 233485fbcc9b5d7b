"""A search result that is a short list of named tuples."""

from collections.abc import Sequence
from typing import Any

from rslogic.output.outcome import Answer, Listing


class Records(Listing[Answer]):
    records: Sequence[Answer]

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, index: Any) -> Any:
        return self.records[index]
