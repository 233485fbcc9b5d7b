"""The record of how a file was read."""

from dataclasses import dataclass, field

from rslogic.output.phrases import counted, listed

ALIGNED = "  "  # two spaces or more, so that a cell may hold one
DELIMITERS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "bar": "|",
    "space": " ",
    "spaces": ALIGNED,
}


@dataclass(frozen=True)
class Source:
    """How a file was read: every choice that the reader made for the user."""

    name: str
    format: str
    encoding: str | None = None
    guessed_word: str | None = None  # a word as it reads in a code page that was only guessed
    delimiter: str | None = None
    sheet: str | None = None
    sheets: int = 1  # that could have been meant
    header: bool = True
    title_lines: tuple[int, ...] = ()  # skipped above the header, numbered from 1
    skipped_lines: tuple[int, ...] = ()  # at the user's word
    missing: dict[str, int] = field(default_factory=dict)  # cells by mark
    concept_cells: bool = False  # whether LERS's third kind of gap, "-", is among them
    dropped_columns: tuple[str, ...] = ()
    dropped_rows: tuple[int, ...] = ()  # for want of a decision; positions from 0 in the file

    def summary(self) -> str:
        """One line for the user to check."""
        how = [self.format]
        if self.sheet is not None:
            how.append(repr(self.sheet) + f" of {self.sheets} sheets" * (self.sheets > 1))
        if self.encoding:
            how.append(self.encoding)
        if self.delimiter:
            words = {mark: word for word, mark in DELIMITERS.items()}
            how.append(f"{words.get(self.delimiter, repr(self.delimiter))}-separated")
        if not self.header:
            how.append("no header")
        parts = [", ".join(how)]
        if self.guessed_word:
            parts.append(
                f"the encoding is a guess: if {self.guessed_word!r} is misspelt, give --encoding"
            )
        if self.title_lines:
            parts.append(f"skipped above the header: line {listed(self.title_lines)}")
        if self.skipped_lines:
            parts.append(f"skipped as told: line {listed(self.skipped_lines)}")
        if self.missing:
            marks = [f"{n:,} {repr(mark) if mark else 'empty'}" for mark, n in self.missing.items()]
            parts.append(f"{counted(sum(self.missing.values()), 'missing cell')} ({listed(marks)})")
        if self.dropped_columns:
            parts.append(f"left out: {listed([repr(name) for name in self.dropped_columns])}")
        if self.dropped_rows:
            parts.append(
                f"dropped {counted(len(self.dropped_rows), 'row')} with no decision "
                f"({listed([row + 1 for row in self.dropped_rows])}), "
                "so row numbers count only the rows kept"
            )
        return "; ".join(parts)
