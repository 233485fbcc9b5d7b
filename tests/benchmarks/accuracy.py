"""Cross-validated accuracy of the default classifier, beside a tree and a forest.

python -m tests.benchmarks.accuracy [--tuning] [--seed N]
"""

import sys
from argparse import ArgumentParser
from statistics import mean

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

import rslogic as rs
from rslogic.estimators import RuleClassifier
from rslogic.learning.evaluation import evaluate, stratified_folds
from rslogic.learning.recipe import Recipe
from tests.public import DATA

# Both lists were fixed before any result was seen. FIGURE is every second public table in
# alphabetical order, less letter (too slow for ten folds) and student-por (student-mat's twin).
# Choose defaults on TUNING alone.
FIGURE = (
    "arrhythmia autos breast.w credit.g dermatology hepatitis kr.vs.kp lymph nursery soybean "
    "sponge vote"
)
TUNING = (
    "anneal.orig audiology breast.cancer credit.a cylinder.bands flags iris landsat letter "
    "lung-cancer mushroom postoperative.patient.data splice student-mat student-por tic-tac-toe zoo"
)
INCOMPLETE = "postoperative.patient.data hepatitis vote"
IDS = {
    "cylinder.bands": ["timestamp", "cylinder_number", "job_number"],
    "flags": ["name"],
    "splice": ["Instance_name"],
    "sponge": ["Name"],
    "zoo": ["animal"],
}
FOLDS, MARGIN = 10, 2


def read(name):
    [path] = (each for each in DATA.iterdir() if each.stem == name)
    return rs.read_table(path, drop=IDS.get(name, ()))


def one_hot(table):
    """Numbers as they are, a column for each nominal value, and NaN for a gap."""
    blocks = []
    for column in table.conditions:
        codes = column.codes[:, None]
        if column.numeric:
            blocks.append(np.array(column.cells(), float)[:, None])
        else:
            blocks.append(np.where(codes < 0, np.nan, codes == np.arange(len(column.values))))
    return np.hstack(blocks)


def accuracies(table, seed):
    """Of the rules, the tree and the forest, in percent, on the same folds."""
    y, folds = table.target.codes, PredefinedSplit(stratified_folds(table, FOLDS, seed))
    numbers = one_hot(table)
    entrants = [
        (RuleClassifier(random_state=seed), table.to_frame().iloc[:, :-1]),
        (DecisionTreeClassifier(random_state=seed), numbers),
        (RandomForestClassifier(random_state=seed), numbers),
    ]
    return [100 * (cross_val_predict(model, X, y, cv=folds) == y).mean() for model, X in entrants]


def show(name, cells):
    texts = (cell if isinstance(cell, str) else f"{cell:.1f}" for cell in cells)
    print(f"{name:<28}" + "".join(f"{text:>13}" for text in texts), flush=True)


def against_trees(names, seed):
    print(f"\nAccuracy in percent; {FOLDS} stratified folds, seed {seed}")
    show("table", ["rules", "tree", "forest"])
    results = []
    for name in names.split():
        results.append(accuracies(read(name), seed))
        show(name, results[-1])
    rules, tree, forest = map(mean, zip(*results, strict=True))
    show("mean", [rules, tree, forest])
    verdict = "met" if rules - tree >= MARGIN else "MISSED"
    print(f"rules less tree: {rules - tree:+.1f} points; {MARGIN} {verdict}")


def credible_against_mlem2(seed):
    print("\nThe same folds; missing: tolerance, but for mlem2 value")
    recipes = {
        "credible": Recipe(method="credible", seed=seed),
        "mlem2": Recipe(method="mlem2", missing="tolerance", seed=seed),
        "mlem2 upper": Recipe(
            method="mlem2", missing="tolerance", approximation="upper", seed=seed
        ),
        "mlem2 value": Recipe(method="mlem2", missing="value", seed=seed),
    }
    show("table", [*recipes, "majority"])
    for name in INCOMPLETE.split():
        results = [evaluate(read(name), recipe, folds=FOLDS) for recipe in recipes.values()]
        cells = [f"{100 * each.accuracy:.1f}{' (limit)' * bool(each.limited)}" for each in results]
        show(name, [*cells, 100 * results[0].majority])


def main():
    parser = ArgumentParser()
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if not DATA.is_dir():
        sys.exit("this benchmark needs the public tables")
    if given.tuning:
        against_trees(TUNING, given.seed)
    else:
        against_trees(FIGURE, given.seed)
        credible_against_mlem2(given.seed)


if __name__ == "__main__":
    main()
