"""Rewrite the catalogue's formulas and answers from its tables: python encodings/regenerate.py"""

from functools import partial
from itertools import count
from pathlib import Path

import rslogic as rs
from rslogic.blocks.clique_form import clique_form
from rslogic.criteria.criterion import criterion_of
from rslogic.criteria.kinds import KINDS
from rslogic.cuts.fewest import cut_table
from rslogic.logic import dimacs, sets
from rslogic.logic.cliques.listing import normal_form
from rslogic.reducts.approximate.clauses import clauses_of_pairs
from rslogic.reducts.approximate.pseudo_boolean import encoding
from rslogic.relations.relation import relation_of
from rslogic.runtime.run import Run

CATALOGUE = Path(__file__).parent

# A rule method has many formulas. The one kept is for this row (or block), from 1, and conclusion.
SEEDS = {
    "minimal": (6, ("x", "z")),
    "generalized": (6, ("x", "z")),
    "certain": (2, ("z",)),
    "possible": (2, ("z",)),
    "credible": (3, ("x",)),
}

REGION = {"Leeds": "north", "York": "north", "Bath": "south"}
DECLARED = {
    "within": {"within": 5},
    "ordered": {"increasing": "all", "decreasing": ["price"]},
    "alike": {"alike": {"town": lambda u, v: REGION[u] == REGION[v]}},
}
# With each declaration, the conclusion of the first row whose formula is kept.
DECLARED_RULES = {
    "within": (DECLARED["within"], ("well",)),
    "ordered": ({"increasing": "all"}, (0, 1)),
    "alike": (DECLARED["alike"], ("yes",)),
}

Files = dict[str, str]


def table_in(folder: Path) -> rs.DecisionTable:
    return rs.read_table(folder / "table.csv")


def solved(cnf: rs.Cnf) -> Files:
    return {
        "formula.cnf": "".join(cnf.lines()),
        "implicants.txt": "".join(", ".join(each) + "\n" for each in rs.prime_implicants(cnf)),
    }


def reducts(kind: str, folder: Path) -> Files:
    return solved(rs.encode(table_in(folder), kind=kind))


def declared(name: str, folder: Path) -> Files:
    return solved(rs.encode(rs.declare(table_in(folder), **DECLARED[name])))


def pairs(folder: Path) -> Files:
    table = table_in(folder)
    criterion, names = criterion_of(table, "metric", None, Run(), 0.2, "pairs"), table.attributes
    fresh = count(len(names) + 1)
    clauses = list(encoding(*clauses_of_pairs(criterion), criterion.allowed, len(names), fresh))
    found = rs.find_reducts(table, kind="metric", epsilon=0.2, loss="pairs", engine="sat")
    return {
        "formula.cnf": "".join(dimacs.lines(names, next(fresh) - 1, len(clauses), clauses)),
        "implicants.txt": "".join(", ".join(each) + "\n" for each in found),
    }


def rules(method: str, folder: Path) -> Files:
    return rules_of(table_in(folder), method, *SEEDS[method])


def declared_rules(name: str, folder: Path) -> Files:
    declaration, conclusion = DECLARED_RULES[name]
    return rules_of(rs.declare(table_in(folder), **declaration), "generalized", 1, conclusion)


def rules_of(table: rs.DecisionTable, method: str, number: int, conclusion: object) -> Files:
    derivations = rs.explain_rules(table, number - 1, method=method).derivations
    [clauses] = [each.absorbed for each in derivations if each.decisions == conclusion]
    every_rule = sorted(f"{rule}\n" for rule in rs.find_rules(table, method=method))
    cnf = rs.Cnf.from_clauses(clauses, table.attributes)
    return {**solved(cnf), "rules.txt": "".join(every_rule)}


def blocks(folder: Path) -> Files:
    """The formula of the first row. In a table this short, each row is a variable of its own."""
    graph = clique_form(relation_of(table_in(folder)), Run()).graph
    names = [f"row {row + 1}" for row in graph.friends(0)]
    clauses = sets.unpack(normal_form(graph, 0).clauses, names)
    return solved(rs.Cnf.from_clauses(clauses, names))


def coverings(folder: Path) -> Files:
    return solved(rs.encode(rs.read_system(folder / "system.json")))


def cuts(folder: Path) -> Files:
    table = table_in(folder)
    binary, meanings = cut_table(table, table.attributes)
    return solved(rs.encode(binary.select(meanings), kind="metric"))


ENTRIES = {
    **{f"reducts-{kind}": partial(reducts, kind) for kind in KINDS},
    **{f"reducts-{name}": partial(declared, name) for name in DECLARED},
    **{f"rules-{method}": partial(rules, method) for method in SEEDS},
    **{f"rules-{name}": partial(declared_rules, name) for name in DECLARED_RULES},
    "reducts-pairs": pairs,
    "blocks": blocks,
    "coverings": coverings,
    "cuts": cuts,
}


def main() -> None:
    for entry, generate in ENTRIES.items():
        for name, text in generate(CATALOGUE / entry).items():
            (CATALOGUE / entry / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
