"""Rules with exceptions against pyfim's association rules, filtered for minimality.

pyfim is told the size of the longest minimal rule, which it could not know. Without that it lists
millions of rules on some tables. Its baskets are made beforehand; our time includes encoding.

python -m tests.benchmarks.probable
"""

from functools import partial
from importlib.util import find_spec
from math import ceil

import rslogic as rs
from tests.benchmarks.harness import NOT_RUN, Comparison, Run, best_of, timed
from tests.public import DATA, expected, read_public

SUPPORTS = (0.05, 0.01)
TARGET = 3
CUT_TABLES = ("heart.c.arff", "diabetes.arff", "credit.a.arff", "breast.w.arff", "hepatitis.arff")


def workloads():
    """The tables of expected.json at their confidences, and some with measurements at 0.9."""
    for row in expected("probable"):
        yield row["file"], read_public(row["file"]), row["min_confidence"]
    for name in CUT_TABLES:
        yield name, rs.discretize(read_public(name), "frequency"), 0.9


def as_baskets(table):
    """Each row as a list of numbers, and the (name, value) that each number stands for."""
    names, numbers = [*table.attributes, table.decision], {}
    cells = (
        [each for each in zip(names, row, strict=True) if each[1] is not None]
        for row in table.rows()
    )
    baskets = [[numbers.setdefault(each, len(numbers)) for each in row] for row in cells]
    return baskets, list(numbers)


def pyfim_rules(baskets, classes, support, confidence, longest):
    """Shortest first, each rule is kept unless one of those kept for its class is a subset."""
    import fim

    found = fim.arules(
        baskets,
        supp=-ceil(round(support * len(baskets), 9)),
        conf=100 * confidence - 1e-9,
        zmin=1,
        zmax=longest + 1,
        report="",
        mode="o",
        appear={None: "a", **dict.fromkeys(classes, "c")},
    )
    kept = {each: {} for each in classes}  # by their least item
    minimal = []
    for head, body, *_ in sorted(found, key=lambda rule: len(rule[1])):
        items, others = frozenset(body), kept[head]
        if not any(other <= items for item in (None, *body) for other in others.get(item, ())):
            others.setdefault(min(body, default=None), []).append(items)
            minimal.append((head, items))
    return minimal


def peer_run(table, support, confidence, longest):
    if not find_spec("fim"):
        return NOT_RUN
    baskets, items = as_baskets(table)
    classes = [at for at, (name, _) in enumerate(items) if name == table.decision]
    job = partial(pyfim_rules, baskets, classes, support, confidence, longest)
    run = timed(job)
    run = best_of(job, warm_up=False) if run.seconds < 0.3 else run
    rules = {(items[head][1], frozenset(items[at] for at in body)) for head, body in run.answer}
    return Run(run.seconds, rules)


def our_run(table, support, confidence):
    run = best_of(
        partial(rs.find_rules, table, min_support=support, min_confidence=confidence, jobs=1)
    )
    rules = {(*rule.decisions, frozenset(rule.conditions.items())) for rule in run.answer}
    return Run(run.seconds, rules)


def main():
    tables = list(workloads()) if DATA.is_dir() else []
    for support in SUPPORTS:
        title = f"Minimal rules at support {support}, from a table in memory; warm, one thread"
        comparison = Comparison(title, "pyfim")
        for name, table, confidence in tables:
            ours = our_run(table, support, confidence)
            longest = max(len(premise) for _, premise in ours.answer)
            runs = ours, peer_run(table, support, confidence, longest)
            comparison.add(f"{name.removesuffix('.arff')} at {confidence}", *runs)
        comparison.mean(TARGET)


if __name__ == "__main__":
    main()
