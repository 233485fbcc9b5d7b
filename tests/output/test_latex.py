"""LaTeX compiles under the documented preamble and stays on the page; text columns line up."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import rslogic as rs
from rslogic.cli import run_command
from rslogic.output import latex
from rslogic.output.grids import Grid, text_lines
from tests.cli.test_names_stay_text import ALL, LINES, folder  # noqa: F401
from tests.report.samples import random_table

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")

LONG = " & ".join(f"a_rather_long_name_{at} >= -{at}.5" for at in range(12))


def typeset(tables, where):
    body = "\n\n".join(tables)
    page = rf"\documentclass{{article}}{latex.PREAMBLE}\begin{{document}}"
    (where / "paper.tex").write_text(f"{page}\n{body}\\end{{document}}\n", "utf-8")
    line = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "paper"]
    done = subprocess.run(line, cwd=where, capture_output=True)
    log = (where / "paper.log").read_text("latin-1")
    assert done.returncode == 0, log[-1500:]
    assert re.findall("Overfull.*|Missing character.*", log) == []


def test_the_manual_gives_the_preamble():
    assert latex.PREAMBLE in (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")


@needs_tex
def test_every_command(folder, monkeypatch, capsys, tmp_path):  # noqa: F811
    monkeypatch.chdir(folder)
    tables = []
    for line in LINES:
        run_command([*(ALL if w == "ALL" else w for w in line.split()), "--format", "latex"])
        tables.append(capsys.readouterr().out)
        assert r"\toprule" in tables[-1], line
    typeset(tables, tmp_path)


@needs_tex
def test_any_letter_and_long_lists(tmp_path):
    letters = [chr(at) for at in [*range(1, 0x500), *range(0x2000, 0x2300), 0x4E2D, 0x1F600]]
    words = ["".join(letters[at : at + 8]) for at in range(0, len(letters), 8)]
    rules = [(LONG, "class in {≥65, β, ą}", 1e-9)] * 12
    grids = Grid(["value"], zip(words)), Grid(["if", "then", "p_value"], rules)
    lists = rs.find_reducts(random_table(25, 14)), rs.find_reducts(random_table(25, 14), limit=3)
    typeset(["".join(each.lines("latex")) for each in (*grids, *lists)], tmp_path)


def test_real_symbols_and_readable_headings():
    rows = [("age >= 55 & t in (-inf, -1)", "ill = β", 3e-7)]
    text = "".join(Grid(["if", "then", "p_value"], rows).lines("latex"))
    assert r"If & Then & p-value \\" in text
    assert (
        r"age~$\geq$~55 $\wedge$ t~$\in$~($-\infty$,~$-$1) & ill~$=$~{\ensuremath{\beta}}" in text
    )
    assert r"$3.0\times10^{-7}$" in text


@pytest.mark.parametrize(("length", "left"), [(5, "A & B & C"), (45, "A & B"), (90, "A")])
def test_spare_columns_make_way_for_legible_print(length, left):
    grid = Grid([*"abc"], [("x" * length, 10**20, 10**20)], spare=["c", "b"])
    assert f"\n{left} \\\\\n" in "".join(grid.lines("latex"))


@pytest.mark.parametrize("width", [None, 80])
def test_a_long_rule_leaves_the_columns_in_line(width):
    rows = [("a = 1", "yes", 1), (LONG, "yes", 2), ("b = 2", "yes", 3)]
    lines = list(text_lines(Grid(["if", "then", "rows"], rows), width))
    assert {line.index("yes") for line in lines if "yes" in line} == {lines[0].index("then")}
    assert max(map(len, lines)) <= (width or 220) + 1
    assert " ".join(line[: lines[0].index("then")].strip() for line in lines[2:-1]) == LONG


def test_a_narrow_terminal_gives_up_spare_columns_and_says_so():
    rules = rs.find_rules(random_table(25, 8))
    narrow, wide = (list(rules.preview(width)) for width in (90, 200))
    assert "no room here for lift" in narrow[1] and "lift" in wide[1]
    assert max(map(len, narrow[3:])) <= 91 and narrow[-1] == wide[-1]
