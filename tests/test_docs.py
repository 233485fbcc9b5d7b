"""The manual is true: its code runs, its commands print what it shows, and its links resolve.

A page's blocks run in order, in one namespace, in a scratch folder with a copy of examples/.

- `python`: it must run.
- `pycon`: a doctest.
- `console`: each `$ rslogic ...` must succeed and, if output is shown, print that. A line of `...`
  stands for any lines. A refusal is shown as its message, which starts with `rslogic:`. Any
  other exit code is said at the end of the command, as `# exits with 1`.
- An indented line that starts with `rslogic` is such a command too.

To leave a block out, put `<!-- not run: reason -->` on the line before it.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import textwrap
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import pytest

from rslogic.cli import run_command

ROOT = Path(__file__).parents[1]
PATTERNS = ["*.md", "docs/*.md", "examples/*.md", "encodings/**/*.md"]
PAGES = sorted(page for pattern in PATTERNS for page in ROOT.glob(pattern))

FENCE = re.compile(r"^ *(`{3,})(\w*)[^\n]*\n(.*?)^ *\1 *$", re.MULTILINE | re.DOTALL)
NOT_RUN = re.compile(r"<!-- not run: \S.* -->")
INDENTED = re.compile(r"^    (rslogic (?:.*\\\n)*.*\n)", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LINK = re.compile(r"""\]\(<?([^)\s>]+)|^\[[^\]^]+\]: +(\S+)|(?:src|href)="([^"]+)""", re.MULTILINE)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


class Block(NamedTuple):
    language: str
    lines_above: int
    text: str


def blocks_to_run(text):
    prose = FENCE.sub(lambda fence: re.sub(".", "-", fence[0]), text)
    for found in sorted([*FENCE.finditer(text), *INDENTED.finditer(prose)], key=re.Match.start):
        above = text[: found.start()].splitlines()
        if found.re is INDENTED:
            yield Block("console", len(above) + 1, f"$ {found[1]}")
        elif not (above and NOT_RUN.fullmatch(above[-1].strip())):
            yield Block(found[2], len(above) + 1, textwrap.dedent(found[3]))


def shows(shown, printed):
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + r"\n"
        for line in shown.rstrip().splitlines()
    )
    lines = "".join(line.rstrip() + "\n" for line in printed.rstrip().splitlines())
    return re.fullmatch(pattern, lines) is not None


def run_line(line, capsys):
    """The exit code, standard output and standard error. Only a pipe or the like needs a shell."""
    words = shlex.shlex(line.replace("\\\n", ""), posix=True, punctuation_chars=True)
    words.whitespace_split = True
    _, *arguments = words
    if {"|", "<", ">", ">>", ">&", "&&", "||", ";"}.isdisjoint(arguments):
        capsys.readouterr()
        return run_command(arguments), *capsys.readouterr()
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        line, shell=True, capture_output=True, text=True, env={**os.environ, "PATH": path}
    )
    return done.returncode, done.stdout, done.stderr


def run_console(block, place, capsys):
    for line, shown in COMMAND.findall(block.text):
        if line.split()[:1] != ["rslogic"]:
            continue
        code, printed, notes = run_line(line, capsys)
        said = re.search(r"# exits with (\d+)$", line)
        refused = shown.startswith("rslogic:")
        expected = int(said[1]) if said else 2 if refused else 0
        assert code == expected and "Traceback" not in notes, f"{place}: {line}: {code}\n{notes}"
        if refused:
            printed = notes[notes.rfind("rslogic:") :]
        assert not shown.strip() or shows(shown, printed), f"{place}: {line} prints\n{printed}"


def run_page(text, name, capsys):
    namespace = {"__name__": "__main__"}
    for block in blocks_to_run(text):
        if block.language == "python":
            # Padded, so that a traceback gives the line of the page.
            exec(compile("\n" * block.lines_above + block.text, name, "exec"), namespace)
        elif block.language == "pycon":
            parser, report = doctest.DocTestParser(), []
            session = parser.get_doctest(block.text, namespace, name, name, block.lines_above)
            runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
            runner.run(session, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            namespace.update(session.globs)
        elif block.language == "console":
            run_console(block, f"{name}:{block.lines_above}", capsys)


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    found = set()
    for heading in re.findall(r"^#+ +(.*)", FENCE.sub("", page.read_text("utf-8")), re.MULTILINE):
        name = stem = re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
        repeat = 0
        while name in found:
            name = f"{stem}-{(repeat := repeat + 1)}"
        found.add(name)
    return found


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text("utf-8")))
    for link in map("".join, LINK.findall(prose)):
        if re.match(r"[a-z]+:", link):
            continue
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        to_heading = anchor and target.suffix == ".md"
        if not target.exists() or (to_heading and anchor not in anchors(target)):
            yield link


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    for folder in ("examples", "encodings"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@every_page
def test_the_samples_run(page, scratch, capsys):
    run_page(page.read_text("utf-8"), str(page), capsys)


@every_page
def test_the_links_resolve(page):
    assert list(broken_links(page)) == []


@pytest.mark.parametrize(
    "block",
    [
        "```python\nassert 1 == 2\n```\n",
        "```pycon\n>>> 1 + 1\n3\n```\n",
        "```console\n$ rslogic core absent.csv\n```\n",
        "```console\n$ rslogic verify examples/flu.csv --attributes cough\n```\n",
        "```console\n$ rslogic core examples/flu.csv  # exits with 1\n```\n",
        "```console\n$ rslogic reducts examples/flu.csv\n...\nno such reduct\n...\n```\n",
        "```console\n$ rslogic reducts examples/flu.csv\npatient\n```\n",
        "```console\n$ rslogic core absent.csv\nrslogic: another message\n```\n",
    ],
)
def test_a_false_sample_fails_unless_left_out_with_a_reason(block, scratch, capsys):
    run_page("<!-- not run: it is false -->\n" + block, "page", capsys)
    with pytest.raises(AssertionError):
        run_page("<!-- not run -->\n" + block, "page", capsys)


def test_an_indented_command_is_run(scratch, capsys):
    with pytest.raises(AssertionError, match="absent"):
        run_page("Try\n\n    rslogic core absent.csv\n", "page", capsys)


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`\n[1](#a-b) [2](page.md#c) ![3](no.png) [4](https://example.org)")
    assert list(broken_links(page)) == ["page.md#c", "no.png"]
