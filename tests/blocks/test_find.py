from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import rslogic as rs
from rslogic.blocks import blocks_of, family
from rslogic.blocks import clique_form as encoding
from rslogic.logic.cliques import engines as graph_engines
from rslogic.output import outcome
from rslogic.relations.relation import SEMANTICS
from rslogic.runtime import tasks
from rslogic.runtime.run import Run
from tests import forcing, public, reference
from tests.benchmarks.peers import networkx_blocks
from tests.benchmarks.workloads import as_table, uniform
from tests.strategies import ZHANG, ZHANG_NAMES, build, parse, tables

ENGINES = [*forcing.ENGINES, "networkx"]


@contextmanager
def tiny_steps():
    """Merging rows, a node a task, threads at once, and one block at a time."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"WORK": 0, "MOST_LEVELS": 0, "MOST_SETS": 1, "MOST_MEMBERS": 0}.items():
            patch.setattr(graph_engines, name, value)
        patch.setattr(encoding, "SHORT", 0)
        patch.setattr(tasks, "ALONE_SECONDS", -1)
        patch.setattr(family, "AT_ONCE", 1)
        yield


def doubling(attributes):
    """Two rows an attribute, with 0 and 1 there and gaps elsewhere: 2 ** attributes blocks."""
    cells = np.full((2 * attributes, attributes + 1), -1)
    cells[np.arange(len(cells)), np.arange(len(cells)) // 2] = cells[:, -1] = [0, 1] * attributes
    return as_table(cells)


def check_against_reference(naive, missing, **options):
    table = build(naive)
    if missing == "drop" and not reference.tolerance_classes(naive, None, missing):
        with pytest.raises(rs.InputError, match="leaves none"):
            rs.find_blocks(table, missing=missing, **options)
        return
    blocks = rs.find_blocks(table, missing=missing, **options)
    wanted = sorted(tuple(sorted(rows)) for rows in reference.blocks(naive, None, missing))
    assert blocks.complete
    assert [block.rows for block in blocks] == list(blocks.rows()) == wanted
    assert blocks.sizes.tolist() == list(map(len, wanted))
    for block, codes, counts in zip(blocks, blocks.descriptions, blocks.class_counts, strict=True):
        description = reference.description(naive, frozenset(block.rows))
        assert block.description == dict(zip(table.attributes, description, strict=True))
        coded = zip(table.conditions, codes, strict=True)
        assert tuple(None if at < 0 else column.values[at] for column, at in coded) == description
        classes = Counter(naive.decisions[x] for x in block.rows)
        assert block.distribution == {c: Fraction(n, len(block)) for c, n in classes.items()}
        assert counts.tolist() == [classes[value] for value in table.target.values]


@pytest.mark.parametrize("steps", [nullcontext, tiny_steps])
@pytest.mark.parametrize("missing", SEMANTICS)
@given(naive=tables(max_rows=9))
def test_the_search_equals_the_reference(naive, missing, steps):
    with steps():
        check_against_reference(naive, missing)


@pytest.mark.parametrize("engine", ENGINES[1:])
@pytest.mark.parametrize(
    ("missing", "steps"), [("tolerance", nullcontext), ("characteristic", tiny_steps)]
)
@given(naive=tables())
def test_the_other_engines_equal_the_reference(naive, missing, steps, engine):
    with steps():
        check_against_reference(naive, missing, engine=engine)


@pytest.mark.parametrize(
    "shape",
    [
        (63, 5, 2, 0.5),
        (64, 6, 3, 0.6),
        (65, 12, 2, 0.75),
        (40, 70, 2, 0.92),
        (129, 129, 2, 0.8),
        (120, 4, 40, 0.6),
        (700, 8, 3, 0.3),
        (1100, 12, 2, 0.002),
    ],
)
def test_larger_tables_equal_networkx(shape, monkeypatch):
    cells = uniform(*shape)
    for complete_columns, short in [(0, encoding.SHORT), (1, 0)]:
        monkeypatch.setattr(encoding, "SHORT", short)
        cells[:, :complete_columns] = cells[:, :complete_columns] > 0
        table = as_table(cells)
        wanted = sorted(tuple(sorted(rows)) for rows in networkx_blocks(table).answer)
        assert list(rs.find_blocks(table).rows()) == wanted


@pytest.mark.parametrize("complete_columns", [0, 1])
def test_a_tall_table_skips_no_friend(complete_columns, monkeypatch):
    cells = uniform(3000, 9, 3, 0.02)
    cells[:, :complete_columns] = cells[:, :complete_columns] > 0
    monkeypatch.setattr(encoding, "TALL", 0)
    table = as_table(cells)
    assert set(map(frozenset, rs.find_blocks(table).rows())) == networkx_blocks(table).answer


@public.needs_public_tables
@pytest.mark.parametrize("engine", ["search", "sat", "networkx"])
@pytest.mark.parametrize("row", public.expected("blocks"), ids=lambda row: row["file"])
def test_public_tables(row, engine):
    blocks = rs.find_blocks(public.read_public(row["file"]), engine=engine)
    assert (len(blocks), public.digest(blocks.rows())) == (row["count"], row["digest"])


@pytest.mark.parametrize("engine", ENGINES)
def test_worked_examples(engine):
    blocks = rs.find_blocks(build(ZHANG, ZHANG_NAMES), engine=engine)
    assert list(blocks.rows()) == [(0,), (1,), (2, 3), (2, 4), (3, 5)]
    assert blocks[2].description == dict(zip("cmhwp", "HBSLL", strict=True))
    assert blocks[2].distribution == {"best": Fraction(1, 2), "good": Fraction(1, 2)}
    assert list(rs.find_blocks(build(parse("0*>0 *0>0")), engine=engine).rows()) == [(0, 1)]
    assert len(rs.find_blocks(doubling(5), engine=engine)) == 32


def test_blocks_are_a_sequence():
    blocks = rs.find_blocks(build(ZHANG))
    listed = list(blocks)
    assert repr(blocks) == "5 maximal consistent blocks (missing: tolerance), complete"
    assert (blocks[-1], blocks[::-2], blocks[5:]) == (listed[-1], listed[::-2], [])
    assert blocks == listed and listed[1] in blocks and len(set(blocks)) == 5
    with pytest.raises(IndexError):
        blocks[5]
    frame = blocks.to_frame()
    assert list(frame["rows"]) == list(blocks.rows()) and frame.attrs["status"] == "complete"


def test_tables_without_a_decision_or_attributes():
    blocks = rs.find_blocks(build(parse("0* *1 11")))
    assert [(each.rows, each.distribution) for each in blocks] == [((0, 1), {}), ((1, 2), {})]
    assert blocks.class_counts.shape == (2, 0)
    [block] = rs.find_blocks(rs.DecisionTable.from_rows([["y"], ["n"]], ["class"]))
    assert (block.rows, block.description) == ((0, 1), {})


@pytest.mark.parametrize("engine", ENGINES)
def test_limit_and_size(engine, monkeypatch):
    monkeypatch.setattr(encoding, "SHORT", 0)
    table = doubling(4)
    everything = set(rs.find_blocks(table).rows())
    for limit, status in [(0, "limit"), (15, "limit"), (16, "complete")]:
        blocks = rs.find_blocks(table, limit=limit, engine=engine)
        assert (len(blocks), blocks.status) == (limit, status)
        assert len(everything.intersection(blocks.rows())) == len(blocks.descriptions) == limit
    repeats = build(parse("0>n 0>y 0>y 1>n *>n"))
    assert list(rs.find_blocks(repeats, max_size=3, engine=engine).rows()) == [(3, 4)]
    assert rs.find_blocks(repeats, max_size=0, engine=engine) == []


@pytest.mark.parametrize("engine", ["search", "sat", "networkx"])
def test_an_endless_search_stops(engine):
    table = doubling(70)  # deeper than the stack
    assert rs.find_blocks(table, timeout=0.02, engine=engine).status == "timeout"
    assert rs.find_blocks(table, limit=3, engine=engine).sizes.tolist() == [70] * 3


def test_an_interrupt_keeps_what_was_found():
    def interrupt(progress):
        if progress.found:
            raise KeyboardInterrupt

    blocks = rs.find_blocks(doubling(40), progress=interrupt, jobs=1)
    assert blocks.status == "interrupted" and len(blocks) > 0


def test_too_many_blocks_are_refused(monkeypatch):
    monkeypatch.setattr(outcome, "MAX_ANSWER_BYTES", 1 << 20)
    with pytest.raises(rs.TooLargeError, match="set a limit"):
        rs.find_blocks(doubling(40))
    monkeypatch.setattr(graph_engines, "MAX_EDGES", 10)
    with pytest.raises(rs.TooLargeError, match="use the engine 'search'"):
        rs.find_blocks(doubling(4), engine="networkx")


def test_an_executor_gives_the_same():
    table = as_table(uniform(60, 5, 3, 0.4))
    wanted = rs.find_blocks(table)
    with tiny_steps(), ThreadPoolExecutor(2) as executor:
        assert rs.find_blocks(table, executor=executor) == wanted
        with pytest.raises(rs.OptionError, match="executor"):
            rs.find_blocks(table, executor=executor, engine="networkx")


def test_a_callers_run_keeps_its_limit():
    run = Run.searching(limit=1, max_size=1)
    assert len(blocks_of(doubling(3), "tolerance", run)) == 8
    assert (run.found, run.status) == (0, "complete")


def test_bad_options():
    with pytest.raises(rs.OptionError, match="'networkx'"):
        rs.find_blocks(doubling(2), engine="cliques")
    with pytest.raises(rs.OptionError, match="expected a DecisionTable"):
        rs.find_blocks([[0, 1]])
