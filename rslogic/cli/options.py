"""The groups of options that commands share, so that each means the same everywhere."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, cast

from cyclopts import ArgumentCollection, Parameter

from rslogic.cli.declaring import Declaring
from rslogic.cli.streams import note, warn
from rslogic.cli.terminal import show_progress
from rslogic.criteria.kinds import KINDS
from rslogic.errors import OptionError, check_choice
from rslogic.files.reading import File as Readable
from rslogic.output.phrases import counted, listed
from rslogic.relations.relation import SEMANTICS
from rslogic.runtime.run import Effort, Options, Run
from rslogic.table import DECLARED, DecisionTable, read_cuts, read_like


def one_of(what: str, registry: Collection[str], help: str) -> Parameter:
    """An option whose choices are a registry's names, looked up when the command runs."""

    def check(_: type, name: str | None) -> None:
        if name is not None:
            check_choice(what, name, registry)

    return Parameter(help=f"{help} Choices: {', '.join(registry)}.", validator=check)


File = Annotated[str, Parameter(allow_leading_hyphen=False, help="The file; - is standard input.")]
_KIND = "What a reduct must keep. Default: generalized; with no decision, information."
Kind = Annotated[str | None, one_of("kind", KINDS, _KIND)]
Missing = Annotated[str, one_of("semantics", SEMANTICS, "What a missing cell means.")]
Texts = Annotated[list[str] | None, Parameter(allow_leading_hyphen=True)]


@Parameter(name="*", group="Reading the table")
@dataclass(kw_only=True)
class Reading(Declaring):
    """
    Args:
        decision: The decision column, by name or by number from 1. Default: the declared or last.
        no_decision: Take every column as an attribute.
        drop: Columns to leave out, separated by commas.
        discretize: Bin numbers by width, frequency, mdl, discernibility, exact, or a cuts file.
        bins: How many intervals width and frequency make.
        na: The texts that mean missing, separated by commas, in place of the usual ones.
        case: Whether Yes and yes are one value (fold) or two (keep).
        header: Whether the first row holds names.
        header_row: The number of the line that holds the names. Those above are skipped.
        skip_lines: The numbers of lines to leave out, as 2,3 or 1-4.
        delimiter: One character, or comma, semicolon, tab, bar, space, or spaces for two or more.
        decimal: The decimal sign, where the file leaves it in doubt.
        encoding: The text encoding. Default: guessed.
        sheet: A workbook's sheet, by name or by number from 1.
        input_format: csv, tsv, data, arff, keel, lers, rses, isf, xlsx, xls, ods, mat, parquet,
            json or covering.
        drop_undecided: Leave out the rows whose decision is missing.
    """

    decision: str | None = None
    no_decision: bool = False
    drop: Texts = None
    discretize: str | None = None
    bins: int = 5
    na: Texts = None
    case: Literal["fold", "keep"] | None = None
    header: Annotated[bool | None, Parameter(negative="--no-header")] = None
    header_row: int | None = None
    skip_lines: list[str] | None = None
    delimiter: str | None = None
    decimal: Literal["point", "comma"] | None = None
    encoding: str | None = None
    sheet: str | None = None
    input_format: str | None = None
    drop_undecided: bool = False

    def read(self, file: Readable, missing: str, working: "Working") -> DecisionTable:
        """The table, discretised if asked. What was read is told on standard error."""
        table = self.read_raw(file)
        if self.discretize is not None:
            from rslogic.cuts.methods import discretize

            table = discretize(
                table,
                self.method(),
                bins=self.bins,
                missing=missing,
                **working.effort(),
            )
            cuts = counted(sum(map(len, table.cuts.values())), "cut")
            note(f"discretised {counted(len(table.cuts), 'column')} with {cuts}")
            if uncut := [repr(name) for name, points in table.cuts.items() if not points]:
                warn(f"no cut was made in {listed(uncut)}, so the numbers there are now alike")
        warn(*table.notes())
        return table

    def read_raw(self, file: Readable, like: Mapping[str, Any] | None = None) -> DecisionTable:
        """The table as it is in the file. `like` is the reading of an earlier one."""
        if self.no_decision and self.decision is not None:
            raise OptionError("--decision and --no-decision exclude each other")
        decision = DECLARED if self.decision is None else self.decision
        table = read_like(
            like or {},
            file,
            decision=None if self.no_decision else decision,
            drop=names_in(self.drop),
            format=self.input_format,
            header=self.header,
            header_row=self.header_row,
            skip_lines=self.skip_lines,
            delimiter=self.delimiter,
            decimal=self.decimal,
            encoding=self.encoding,
            sheet=self.sheet,
            na=None if self.na is None else split_names(self.na),
            case=self.case,
            drop_undecided=self.drop_undecided,
        )
        columns = counted(len(table.attributes), "column")
        if table.decision is not None:
            columns = f"{counted(len(table.attributes), 'attribute')}, decision {table.decision!r}"
        how = table.source and table.source.summary()
        note(f"read {counted(len(table), 'row')}, {columns} ({how})")
        return self.declared(table)

    def method(self) -> Any:
        """What --discretize names: a method, or the cuts in a file."""
        given: Any = self.discretize
        if isinstance(given, Mapping):  # a table in a study file
            return given
        from rslogic.cuts.methods import DISCRETIZERS

        is_file = given not in DISCRETIZERS and ("." in given or Path(given).is_file())
        return read_cuts(given) if is_file else given


@Parameter(name="*", group="Searching")
@dataclass(kw_only=True)
class Working:
    """
    Args:
        timeout: Stop after this many seconds.
        jobs: How many threads to use. Default: one for each core.
    """

    timeout: float | None = None
    jobs: int | None = None

    def __post_init__(self) -> None:
        self._run = Run(timeout=self.timeout, jobs=self.jobs, progress=show_progress())

    def effort(self) -> Effort:
        """The keywords for the library. One time-out serves the whole command, reading included."""
        return Effort(timeout=self._run.clock, jobs=self.jobs)


@Parameter(name="*", group="Searching")
@dataclass(kw_only=True)
class Solving(Working):
    """
    Args:
        engine: search, sat or pyeda; for blocks also networkx.
        scheduler: The address of a Dask scheduler to run on.
    """

    engine: str = "search"
    scheduler: str | None = None

    def bounds(self) -> Options:
        return Options()

    @contextmanager
    def options(self) -> Iterator[Options]:
        """The keywords for the library, with a connection to the scheduler while they are used."""
        options = cast(Options, self.effort())
        options.update({"engine": self.engine, **self.bounds()})
        if self.scheduler is None:
            yield options
            return
        from rslogic.runtime.cluster import connect

        with connect(self.scheduler) as client:
            options["executor"] = client
            yield options


@Parameter(name="*", group="Searching")
@dataclass(kw_only=True)
class Searching(Solving):
    """
    Args:
        max_size: Only answers of at most this size.
        limit: Stop after this many answers.
    """

    max_size: int | None = None
    limit: int | None = None

    def bounds(self) -> Options:
        return Options(max_size=self.max_size, limit=self.limit)


def refuse_fractions(arguments: ArgumentCollection) -> None:
    """Left to itself, cyclopts would round 1.6 where a whole number is wanted."""
    for argument in arguments:
        for token in argument.tokens if argument.hint in (int, int | None) else ():
            whole = True
            with suppress(ValueError):  # what is no number at all, cyclopts refuses
                whole = float(token.value).is_integer()
            if not whole:
                raise OptionError(f"{argument.name} must be a whole number, not {token.value}")


def names_in(lists: list[str] | None) -> list[str]:
    """Where an empty name is none."""
    return list(filter(None, split_names(lists or [])))


def split_names(lists: list[str]) -> list[str]:
    """Names from texts such as `a, "b, c"`."""
    import csv

    try:
        rows = [next(csv.reader([text], skipinitialspace=True, strict=True), []) for text in lists]
    except csv.Error as error:
        raise OptionError(f"cannot read the list of names {lists}: {error}") from None
    return [name.strip() for row in rows for name in row or [""]]
