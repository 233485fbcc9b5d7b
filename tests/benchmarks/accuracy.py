"""Cross-validated accuracy: short rules beside JRip, or the default beside a tree and a forest.

python -m tests.benchmarks.accuracy [jrip | trees | tuning | gaps] [--seed N]
"""

import sys
from argparse import ArgumentParser
from functools import partial
from statistics import mean

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

import rslogic as rs
from rslogic.estimators import RuleClassifier
from rslogic.learning.evaluation import evaluate
from rslogic.learning.folds import stratified_folds
from rslogic.learning.recipe import Recipe
from tests.benchmarks import jrip
from tests.benchmarks.harness import NOT_RUN, best_of, duration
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
# No constant of `short` was chosen on any of these.
SHORT = "vote breast.w credit.a credit.g hepatitis lymph tic-tac-toe kr.vs.kp"
NUMERIC = "diabetes ecoli glass iris wine landsat"
INCOMPLETE = "postoperative.patient.data hepatitis vote"
IDS = {
    "cylinder.bands": ["timestamp", "cylinder_number", "job_number"],
    "flags": ["name"],
    "splice": ["Instance_name"],
    "sponge": ["Name"],
    "zoo": ["animal"],
}
DECISIONS = {"wine": {"decision": "class"}}
FOLDS, SHORT_FOLDS, MARGIN = 10, 5, 2


def read(name):
    [path] = (each for each in DATA.iterdir() if each.stem == name)
    return rs.read_table(path, drop=IDS.get(name, ()), **DECISIONS.get(name, {}))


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


def short_rules(table, fold, seed):
    """The accuracy in percent, the mean number of conditions, and how many choices were proven.

    An interval with two ends counts twice, as it does for JRip.
    """
    right = conditions = proven = 0
    for at in range(SHORT_FOLDS):
        rules = rs.learn(table.take(fold != at), Recipe(method="short", seed=seed))
        right += rs.predict(rules, table.take(fold == at)).accuracy * (fold == at).sum()
        values = [value for rule in rules for value in rule.conditions.values()]
        intervals = (each for each in values if isinstance(each, rs.Interval))
        conditions += len(values) + sum(np.isfinite(each.high - each.low) for each in intervals)
        proven += rules.choice["proven"]
    return 100 * right / len(table), conditions / SHORT_FOLDS, proven


def against_jrip(names, seed):
    print(f"\nAccuracy in percent; {SHORT_FOLDS} stratified folds, seed {seed}")
    show("table", ["short", "conditions", "proven", "JRip", "conditions"])
    results = []
    for name in names.split():
        table = read(name)
        fold = stratified_folds(table, SHORT_FOLDS, seed)
        theirs = jrip.cross_validate(table, fold) if jrip.is_installed() else ()
        results.append([*short_rules(table, fold, seed), *theirs])
        show(name, [*results[-1], NOT_RUN][:5])
    means = np.mean(results, axis=0)
    show("mean", means)
    if jrip.is_installed():
        print(f"short less JRip: {means[0] - means[3]:+.2f} points")


def time_of_a_fit():
    print("\nOne fit of short rules on 1,000 rows of 20 numbers, on one thread")
    random = np.random.default_rng(0)
    cells, noise = random.random((1000, 20)), random.random(1000)
    sums = cells[:, :6].sum(axis=1)
    kinds = {"a sum": sums > 3, "five classes": (2 * sums).clip(4, 8) // 1, "noise": noise > 0.5}
    for name, labels in kinds.items():
        table = rs.DecisionTable.from_rows(np.column_stack([cells, labels]), range(21))
        run = best_of(partial(rs.learn, table, Recipe(method="short"), jobs=1), 1, warm_up=False)
        show(name, [duration(run.seconds)])


def credible_against_mlem2(seed):
    print(f"\nAccuracy in percent; {FOLDS} stratified folds, seed {seed}")
    recipes = {
        "credible": Recipe(method="credible", seed=seed),
        "mlem2": Recipe(method="mlem2", seed=seed),
        "mlem2 upper": Recipe(method="mlem2", approximation="upper", seed=seed),
        "mlem2 toler.": Recipe(method="mlem2", missing="tolerance", seed=seed),
        "short": Recipe(method="short", seed=seed),
    }
    show("table", [*recipes, "majority"])
    for name in INCOMPLETE.split():
        results = [evaluate(read(name), recipe, folds=FOLDS) for recipe in recipes.values()]
        cells = [f"{100 * each.accuracy:.1f}{' (limit)' * bool(each.limited)}" for each in results]
        show(name, [*cells, 100 * results[0].majority])


def main():
    parser = ArgumentParser()
    parser.add_argument(
        "part", nargs="?", default="jrip", choices=["jrip", "trees", "tuning", "gaps"]
    )
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if not DATA.is_dir():
        sys.exit("this benchmark needs the public tables")
    if given.part == "jrip":
        against_jrip(SHORT, given.seed)
        against_jrip(NUMERIC, given.seed)
        time_of_a_fit()
    elif given.part == "gaps":
        credible_against_mlem2(given.seed)
    else:
        against_trees(FIGURE if given.part == "trees" else TUNING, given.seed)


if __name__ == "__main__":
    main()
