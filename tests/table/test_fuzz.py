"""Damaged files give a table or a clear error, and the short cuts change no answer."""

import random
import subprocess
import sys

import pytest

from rslogic.errors import RslogicError
from rslogic.table import read_table
from rslogic.table.readers import bulk, coded
from tests.public import DATA, needs_public_tables
from tests.table.files import read, refusal
from tests.table.test_formats import ARFF, KEEL, LERS, RSES
from tests.table.test_shapes import CLEAN

SEEDS = {
    "csv": CLEAN,
    "quoted": 'Title\na;b;d\n"x;""y";1,5;n\n"p\nq";2,25;y\nz;-3,125;y\n',
    "characters": "a,b,d\n1,2,y\n?,3,n\n2,2,y\n",
    "measurements": "a,b,d\n1.25,-10,y\n?,3e2,n\n0.5,77,y\n10.75,0,n\n-0.125,5,n\n",
    "spaces": "a b d\n1 x y\n2 z n\n",
    "arff": ARFF + "1,wet,y\n2.5,'?',n\n?,Wet,y\n",
    "sparse": ARFF + "{0 1, 1 'dry, sandy'}\n3,wet,y,{1}\n",
    "keel": KEEL,
    "lers": LERS,
    "rses": RSES,
}
NOISE = [*"\n\n\r\t ,,;|\"\"''\\{}[]<>%!@?*.-+e0019aé\xa0\0\x0c²", "", "", "NA", "inf", "9" * 20]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(NOISE) + text[at + rng.choice([0, 0, 1, 1, 2, 9]) :]
    return text


def outcome(text, **options):
    try:
        table = read(text, encoding="utf-8", **options)
    except RslogicError as error:
        return type(error)
    return table, repr(table.rows()), table.source


def check_damaged(name, seed, monkeypatch):
    rng = random.Random(f"{name} {seed}")
    text = damaged(SEEDS[name], rng)
    options = rng.choice([{}, {}, {"header": False}, {"decision": None}, {"na": ["-10", "?"]}])
    monkeypatch.setattr(bulk, "is_worthwhile", lambda data: False)
    expected = outcome(text, **options)
    with monkeypatch.context() as patch:
        patch.setattr(bulk, "is_worthwhile", lambda data: True)
        patch.setattr(bulk, "BLOCK", rng.choice([1, 30, 1000]))
        patch.setattr(bulk, "BLOCK_PER_COLUMN", 1)
        patch.setattr(coded, "SLOTS", rng.choice([[2], [4, 256]]))  # 2 leaves it to Arrow
        assert outcome(text, **options) == expected, (text, options)


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(name, monkeypatch):
    for seed in range(150):
        check_damaged(name, seed, monkeypatch)


def test_random_bytes_give_an_error_or_a_table():
    rng = random.Random(0)
    for format in ("csv", "arff", "lers", "rses", "xlsx"):
        for size in (1, 10, 1000):
            assert refusal(b"\xff" + rng.randbytes(size), format=format)


def test_many_measurements_in_bulk(monkeypatch):
    rng = random.Random(0)
    rows = [(rng.random(), rng.choice([None, rng.randrange(10**9)]), "y") for _ in range(6000)]
    text = "a,b,d\n" + "".join(f"{a},{'' if b is None else b},{d}\n" for a, b, d in rows)
    monkeypatch.setattr(bulk, "BLOCK", 30_000)
    table = read(text)
    assert repr(table.rows()) == repr(rows)
    assert list(table.conditions[0].values) == sorted(row[0] for row in rows)
    assert read(text + "0.5,007,y\n").conditions[1].cell(-1) == "007"


@pytest.mark.parametrize("slots", [coded.SLOTS, [64]])
def test_many_words_in_bulk(slots, monkeypatch):
    rng = random.Random(0)
    words = ["".join(rng.choices("aaaaaaaab-é", k=rng.randint(1, 26))) + "a" for _ in range(400)]
    monkeypatch.setattr(coded, "SLOTS", slots)
    monkeypatch.setattr(bulk, "is_worthwhile", lambda data: True)
    rows = [tuple(rng.choices(words, k=3)) for _ in range(9000)]
    monkeypatch.setattr(bulk, "BLOCK", 30_000)
    text = "x,y,d\r\n" + "".join(",".join(row) + "\r\n" for row in rows)
    assert read(text).rows() == rows


def test_coded_text_splits_as_strings_do():
    rng = random.Random(1)
    for _ in range(2000):
        text = "".join(rng.choices(["a", "-", "\v", "é", "abcdefg", ",", ",", "\n", "\r"], k=9))
        rows = [line.split(",") for line in text.replace("\r", "\n").split("\n") if line]
        width = len(rows[0]) if rows else 1
        columns = coded.split(memoryview(text.encode()), ",", width)
        if any(len(row) != width for row in rows):
            assert columns is None
        else:
            cells = [[each.texts[at] for at in each.index] for each in columns]
            assert list(map(list, zip(*cells, strict=True))) == rows
            assert [each.texts for each in columns] == [list(dict.fromkeys(c)) for c in cells]


@needs_public_tables
def test_every_public_table_opens_alike_either_way(monkeypatch):
    paths = [path for path in DATA.rglob("*.*") if path.suffix != ".md" and path.name != "toy.arff"]
    tables = [read_table(path) for path in paths]
    assert len(tables) > 30
    monkeypatch.setattr(bulk, "is_worthwhile", lambda data: False)
    assert tables == [read_table(path) for path in paths]
    assert "weight" in refusal((DATA / "formats/toy.arff").read_bytes())


def test_reading_imports_nothing_heavy():
    script = f"""
import io, sys
from rslogic.table import read_table
read_table(io.BytesIO({SEEDS["measurements"].encode()}))
print(sorted({{"numba", "pandas", "pyarrow", "chardet", "clevercsv"}} & set(sys.modules)))
rows = "".join(f"{{i / 7 if i % 9 else ''}},yes\\n" for i in range(250_000))
read_table(io.BytesIO(("a,d\\n" + rows).encode()))
print(sorted({{"numba", "pandas"}} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["[]", "[]"]
