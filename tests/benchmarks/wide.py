"""Every command and public call at three sizes, with time and peak memory.

It shows what grows faster than its job: the last column is the time at the largest size over that
at the middle one, where the input is ten times larger. Name some jobs to run only those.
"""

import pickle
import sys
import tracemalloc
from collections import deque
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import rslogic as rs
from tests.benchmarks.harness import duration, run_child, timed
from tests.benchmarks.reducts import RSLOGIC
from tests.benchmarks.workloads import as_table, uniform, write_csv

SEED = 7
ROWS = (200, 2_000, 20_000)
PROBABLE = {"min_support": 0.01, "min_confidence": 0.8}
FAMILIES = (10_000, 200_000, 2_000_000)


class Inputs:
    """A table with gaps and a learnable decision; and a wide one, cut to a number of reducts."""

    def __init__(self, rows, answers, folder):
        cells = uniform(rows, 12, 5, missing=0.02, seed=SEED)
        cells[:, -1] = (
            (cells[:, 0] > 1)
            + (cells[:, 1] + cells[:, 2] > 4)
            + (cells[:, -1] & (cells[:, 3] == 0))
        )
        self.table, self.answers, self.folder = as_table(cells), answers, folder
        self.file = write_csv(cells, folder / "table.csv")
        self.complete = as_table(abs(cells))
        self.complete_file = write_csv(abs(cells), folder / "complete.csv")
        wide = uniform(80, 44, 3, seed=SEED)
        self.wide, self.wide_file = as_table(wide), write_csv(wide, folder / "wide.csv")
        self.names, self.numbers = (
            self.table.attributes,
            as_table(uniform(rows, 12, 1000, seed=SEED)),
        )
        self.frame, self.rows = self.table.to_frame(), self.table.rows()
        self.cnf = rs.encode(self.wide)
        self.cnf.write_dimacs(folder / "wide.cnf")

    @cached_property
    def tolerant(self):
        return rs.declare(self.table, within=1)

    @cached_property
    def ordered(self):
        return rs.declare(self.table, increasing="all")

    @cached_property
    def reducts(self):
        return rs.find_reducts(self.wide, limit=self.answers)

    @cached_property
    def rules(self):
        return rs.find_rules(self.table, min_support=2 / len(self.table))

    @cached_property
    def rules_file(self):
        self.rules.save(self.folder / "rules.json")
        return self.folder / "rules.json"

    @cached_property
    def blocks(self):
        return rs.find_blocks(self.table)

    @cached_property
    def system(self):
        return rs.system_from_table(self.complete)


def drain(items):
    deque(items, maxlen=0)


CALLS = {
    "read_table": lambda i: rs.read_table(i.file),
    "from_rows": lambda i: rs.DecisionTable.from_rows(i.rows, [*i.names, "class"]),
    "from_frame": lambda i: rs.DecisionTable.from_frame(i.frame),
    "describe": lambda i: rs.describe(i.table),
    "discretize mdl": lambda i: rs.discretize(i.numbers, "mdl"),
    "discretize discernibility": lambda i: rs.discretize(i.numbers, "discernibility"),
    "approximate": lambda i: rs.approximate(i.table, range(0, len(i.table), 2), i.names[:6]),
    "measure": lambda i: rs.measure(i.table, i.names[:6]),
    "encode": lambda i: rs.encode(i.table),
    "find_core": lambda i: rs.find_core(i.table),
    "find_reducts": lambda i: rs.find_reducts(i.table),
    "find_reducts distribution": lambda i: rs.find_reducts(i.table, kind="distribution"),
    "find_reducts where": lambda i: rs.find_reducts(i.table, where="a4 ^ a5"),
    "shortest_reducts": lambda i: rs.shortest_reducts(i.table, costs={"a4": 0.5}),
    "verify_reduct": lambda i: rs.verify_reduct(i.table, i.names),
    "certify_shortest": lambda i: rs.certify_shortest(i.table, 3, i.folder / "proof"),
    "greedy_reduct": lambda i: rs.greedy_reduct(i.table, "eiqbar"),
    "compare_heuristics": lambda i: rs.compare_heuristics(i.table),
    "system_from_table": lambda i: rs.system_from_table(i.complete),
    "find_reducts of a system": lambda i: rs.find_reducts(i.system),
    "many: find_reducts": lambda i: rs.find_reducts(i.wide, limit=i.answers)[0],
    "many: iter_reducts": lambda i: drain(rs.iter_reducts(i.wide, limit=i.answers)),
    "many: count_reducts": lambda i: rs.count_reducts(i.wide, limit=i.answers),
    "many: tuples": lambda i: list(i.reducts),
    "many: frame": lambda i: i.reducts.to_frame(),
    "many: pickle": lambda i: pickle.dumps(i.reducts),
    "find_blocks": lambda i: rs.find_blocks(i.table),
    "blocks: objects": lambda i: drain((b.rows, b.description, b.distribution) for b in i.blocks),
    "find_rules": lambda i: rs.find_rules(i.table),
    "find_rules min_support": lambda i: rs.find_rules(i.table, min_support=0.01),
    "find_rules credible": lambda i: rs.find_rules(i.table, method="credible"),
    "find_rules mlem2": lambda i: rs.find_rules(i.table, method="mlem2"),
    "rules: objects": lambda i: drain(i.rules),
    "rules: frame": lambda i: i.rules.to_frame(),
    "rules: text": lambda i: drain(i.rules.lines("text")),
    "rules: csv": lambda i: drain(i.rules.lines("csv")),
    "rules: save": lambda i: i.rules.save(i.folder / "saved.json"),
    "rules: load": lambda i: rs.load_rules(i.rules_file),
    "rules: cover": lambda i: i.rules.cover(),
    "predict": lambda i: rs.predict(i.rules, i.table),
    "evaluate": lambda i: rs.evaluate(i.table, folds=3),
    "declare": lambda i: rs.declare(i.numbers, within="10%"),
    "within: find_reducts": lambda i: rs.find_reducts(i.tolerant),
    "within: find_rules": lambda i: rs.find_rules(i.tolerant, max_size=3),
    "ordered: find_reducts": lambda i: rs.find_reducts(i.ordered),
    "ordered: approximate_unions": lambda i: rs.approximate_unions(i.ordered),
    "ordered: find_rules": lambda i: rs.find_rules(i.ordered),
    "ordered: short": lambda i: rs.find_rules(i.ordered, method="short"),
    "epsilon: errors": lambda i: rs.find_reducts(i.table, epsilon=0.05),
    "epsilon: rows": lambda i: rs.find_reducts(i.table, epsilon=0.05, loss="rows"),
    "epsilon: pairs": lambda i: rs.find_reducts(i.table, epsilon=0.001, loss="pairs"),
    "epsilon: verify_reduct": lambda i: rs.verify_reduct(i.table, i.names[:4], epsilon=0.2),
    "estimate_reducts": lambda i: rs.estimate_reducts(i.table),
    "rank_attributes": lambda i: rs.rank_attributes(i.table),
    "best_subsets": lambda i: rs.best_subsets(i.table, 4),
    "stability": lambda i: rs.stability(i.table),
    "find_rules probable": lambda i: rs.find_rules(i.table, **PROBABLE).p_values,
    "find_rules short": lambda i: rs.find_rules(i.table, method="short"),
    "strongest_rules per_class": lambda i: rs.strongest_rules(i.table, 10, per_class=True),
    "evaluate short": lambda i: rs.evaluate(i.table, rs.Recipe(method="short"), folds=3),
    "compare_heuristics folds": lambda i: rs.compare_heuristics(i.table, ["entropy"], folds=3),
}

COMMANDS = {
    **{
        name: lambda i, name=name: [name, i.file]
        for name in ("describe", "core", "encode", "reducts", "measures", "compare", "blocks")
    },
    **{
        f"reducts, many, {format}": lambda i, format=format: [
            *("reducts", i.wide_file, "--limit", i.answers, "--format", format)
        ]
        for format in ("text", "json", "csv")
    },
    **{name: lambda i, name=name: [name, i.file] for name in ("rank", "subsets", "stability")},
    "reducts --epsilon": lambda i: ["reducts", i.file, "--epsilon", 0.05],
    "reducts --increasing": lambda i: ["reducts", i.file, "--increasing", "all"],
    "rules --min-confidence": lambda i: [
        *("rules", i.file, "--min-support", 0.01, "--min-confidence", 0.8)
    ],
    "rules --method short": lambda i: ["rules", i.file, "--method", "short"],
    "covering": lambda i: ["covering", i.complete_file],
    "implicants": lambda i: ["implicants", i.folder / "wide.cnf", "--limit", i.answers],
    "verify": lambda i: ["verify", i.file, "--attributes", ",".join(rs.find_reducts(i.table)[0])],
    "rules": lambda i: ["rules", i.file, "--min-support", 2 / len(i.table)],
    "predict": lambda i: ["predict", i.rules_file, i.file],
    "evaluate": lambda i: ["evaluate", i.file, "--folds", 3],
    "report": lambda i: ["report", i.file, "-o", i.folder / "report.html", "--timeout", 600],
}


def in_process(call, inputs):
    """Memory is traced in a run of its own, which also does any set-up, since tracing is slow."""
    call(inputs)
    tracemalloc.start()
    call(inputs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return timed(lambda: call(inputs)).seconds, peak / 1e6


def as_command(arguments, inputs):
    command = [*RSLOGIC, *arguments(inputs)]
    if len(inputs.table) == ROWS[0]:
        run_child(command)
    return run_child(command)


def main(*wanted):
    with TemporaryDirectory() as top:
        sizes = []
        for rows, answers in zip(ROWS, FAMILIES, strict=True):
            (folder := Path(top, str(rows))).mkdir()
            sizes.append(Inputs(rows, answers, folder))
        print(f"{'rows':<32}", *(f"{rows:>19,}" for rows in ROWS))
        print(f"{'reducts (many)':<32}", *(f"{count:>19,}" for count in FAMILIES))
        print(f"{'rules':<32}", *(f"{len(each.rules):>19,}" for each in sizes))
        for prefix, measure, jobs in ("", in_process, CALLS), ("rslogic ", as_command, COMMANDS):
            for name, job in jobs.items():
                if not wanted or any(each in prefix + name for each in wanted):
                    usages = [measure(job, inputs) for inputs in sizes]
                    cells = (f"{duration(seconds):>10} {size:5.0f} MB" for seconds, size in usages)
                    growth = usages[2][0] / usages[1][0]
                    print(f"{prefix + name:<32}", *cells, f"{growth:7.1f}x", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
