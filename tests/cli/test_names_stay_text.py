"""Names that mean something to HTML, LaTeX, a spreadsheet or matplotlib stay text everywhere."""

import csv
import io
import json
import re

import pytest

from rslogic.cli import COMMANDS, run_command
from tests.report.samples import ODD_NAMES, Page, odd_rows

FORMATS = ["text", "json", "jsonl", "csv", "latex"]
ALL = ",".join(f'"{name}"' for name in ODD_NAMES)

# In odd.csv the names are the attributes and the classes; in core.csv each is in the only reduct.
LINES = [
    "evaluate predict.csv --folds 2",
    "reducts odd.csv",
    "reducts odd.csv --shortest",
    "reducts odd.csv --estimate",
    "reducts core.csv --count",
    "core core.csv",
    "stability odd.csv --rounds 1",
    "verify odd.csv --attributes ALL --epsilon 0.1",
    "verify odd.csv --attributes ALL",
    "verify core.csv --reducts reducts.txt",
    "compare core.csv",
    "compare core.csv predict.csv --methods mbar --folds 2",
    "rank odd.csv",
    "subsets core.csv --folds 2 --max-size 99",
    "measures odd.csv --attributes ALL",
    "measures odd.csv --stepwise",
    "blocks odd.csv",
    "rules odd.csv",
    "rules core.csv --method mlem2",
    "rules odd.csv --explain 1",
    "rules core.csv --method short",
    "rules odd.csv --min-confidence 0.5",
    "evaluate predict.csv --folds 2 --by-rule",
    "predict rules.json predict.csv",
    "covering odd.csv",
    "covering odd.csv --properties",
    "covering odd.csv --neighbourhoods",
    "covering odd.csv --approximate 1",
    "describe odd.csv",
    "describe predict.csv --part classes",
    "encode odd.csv",
    "implicants odd.cnf",
]
OUR_SYMBOLS = re.compile(
    r"~?(?<!\\)\$(-?\\(wedge|vee|neq|infty|in|emptyset|geq|leq|Rightarrow)|[=<>]|[-\d.]+\\times10\^\{-?\d+\}|[-\d.]+|p)\$~?|(?<=,)~"
)
WITHOUT_NAMES = (
    {
        (line, format)
        for line in ("reducts core.csv --count", "measures odd.csv --attributes ALL")
        for format in ("jsonl", "csv")
    }
    | {("compare core.csv predict.csv --methods mbar --folds 2", "latex")}
    | {("compare core.csv predict.csv --methods mbar --folds 2", "latex")}
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    units = [[*(int(at == one) for at in range(5)), name] for one, name in enumerate(ODD_NAMES)]
    tables = {"odd": odd_rows(), "core": [*units, [0] * 5 + ["none"]], "predict": units}
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as stream:
            csv.writer(stream).writerows([[*ODD_NAMES, "class"], *rows])
    for name, table, made in [
        ("rules", "predict.csv", "rules.json"),
        ("reducts", "core.csv", "reducts.txt"),
        ("encode", "odd.csv", "odd.cnf"),
    ]:
        assert run_command([name, str(folder / table), "-o", str(folder / made)]) == 0
    return folder


def from_json(text):
    def strings(value):
        if isinstance(value, dict):
            value = [*value, *value.values()]
        return "\n".join(map(strings, value)) if isinstance(value, list) else str(value)

    return strings(json.loads(text))


def from_csv(text):
    rows = list(csv.reader(io.StringIO(text), strict=True))
    assert len(set(map(len, rows))) == 1
    cells = [cell for row in rows for cell in row]
    assert not [cell for cell in cells if re.match(r"\s*([=+@]|-[^\d])", cell)]
    return "\n".join(cells)


def from_latex(text):
    """What the table prints. Outside the known escapes, no sign that LaTeX acts on may be left."""
    signs = {
        r"\textless{}": "<",
        r"\textgreater{}": ">",
        "{[}": "[",
        "{]}": "]",
        r'\texttt{"}': '"',
    }
    signs |= {"\\" + sign: sign for sign in "&%$#_{}"}
    escapes = re.compile("|".join(map(re.escape, signs)))
    printed, columns = [], None
    for line in text.splitlines():
        if opening := re.fullmatch(r"\\begin\{tabular\}\{@\{\}(.+)@\{\}\}", line):
            columns = len(re.sub(r">\{.*?em\}", "p", opening[1]))
        elif line.startswith("%"):
            printed.append(line)
        elif not re.match(r"\\(top|mid|bottom)rule$|\\(end|resizebox)\{|(\\noindent)?$", line):
            cells = line.removesuffix(r" \\").split(" & ")
            assert len(cells) == columns and line.endswith(r" \\")
            for cell in cells:
                if stacked := re.fullmatch(r"\\shortstack\[.\]\{(.*)\}", cell):
                    cell = stacked[1].replace(r"\\", " ")
                cell = OUR_SYMBOLS.sub(" ", cell)
                assert not set(escapes.sub("", cell)) & set("&%$#_{}<>[]~^\\")
                printed.append(escapes.sub(lambda match: signs[match[0]], cell))
    return "\n".join(printed)


READERS = {
    "text": str,
    "json": from_json,
    "jsonl": lambda text: "\n".join(map(from_json, text.splitlines())),
    "csv": from_csv,
    "latex": from_latex,
}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("line", LINES)
def test_names_stay_text(command, folder, monkeypatch, line, format):
    monkeypatch.chdir(folder)
    words = [ALL if word == "ALL" else word for word in line.split()]
    code, out, err = command(*words, "--format", format)
    assert code == line.startswith("verify odd.csv"), err
    text = READERS[format](out)
    if (line, format) not in WITHOUT_NAMES:
        assert [name for name in ODD_NAMES if name not in text] == []


@pytest.mark.parametrize(
    ("table", "pictures"), [("odd.csv", ["frequency", "stand-ins"]), ("core.csv", ["measures"])]
)
def test_names_stay_text_in_the_report(command, folder, table, pictures):
    code, out, _ = command("report", folder / table, "--title", "<script>")
    page = Page(out)
    assert code == 0 and page.tags.count("script") == 1  # our own
    for name in ODD_NAMES:
        assert all(name in page.sections[part] for part in ("frequency", "rules", "table"))
        assert all(name in page.pictures[part] for part in pictures)


def test_no_command_is_left_out():
    assert {line.split()[0] for line in LINES} | {"report"} == set(COMMANDS)
