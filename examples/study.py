"""A whole study: from a noisy table with measurements to the tables and figure of a paper.

    python examples/study.py [FOLDER]

Who has diabetes? The data is made up; README.md beside it has the true answer.
"""

import sys
from pathlib import Path

import rslogic as rs

DATA = Path(__file__).with_name("clinic.csv")


def what_matters(table, folder):
    ranking, subsets = rs.rank_attributes(table), rs.best_subsets(table)
    print("more than chance:", ", ".join(ranking.significant))
    print("suggested:", ", ".join(subsets.suggested.attributes))
    ranking.write(folder / "ranking.tex")
    subsets.write(folder / "subsets.tex")
    rs.plot_subsets(subsets).figure.savefig(folder / "subsets.pdf")
    return subsets.suggested


def reducts(table, suggested):
    print("on raw measurements,", rs.stability(table).chance)
    binned = rs.discretize(table, "auto", bins=4)
    # A little more than the suggested set gets wrong, which is our measure of the noise.
    epsilon = round(suggested.errors / len(table) + 0.02, 2)
    print(f"binned and with epsilon {epsilon},", rs.stability(binned, epsilon=epsilon).chance)
    print(rs.verify_reduct(binned, suggested.attributes, epsilon=epsilon))


def rules(table, folder):
    binned = rs.discretize(table, "auto")
    every = rs.find_rules(binned, min_support=0.15, min_confidence=0.85, target="yes")
    for rule in every:
        print(f"{rule}  ({rule.right}/{rule.matched}, p = {rule.p_value:.0e})")
    every.write(folder / "rules.tex")
    # Each fold learns its own cuts from the raw numbers. Cuts or attributes chosen on all the rows
    # would have seen the rows held out, and flatter the result.
    recipe = rs.Recipe(method="short")
    print(rs.evaluate(table, recipe, folds=5))
    rs.learn(table, recipe).save(folder / "classifier.json")


def main(folder="study"):
    folder = Path(folder)
    folder.mkdir(exist_ok=True)
    table = rs.read_table(DATA, decision="diabetes", drop=["patient"])
    print("read as", table.source.summary())
    suggested = what_matters(table, folder)
    reducts(table, suggested)
    rules(table, folder)
    rs.make_report(table, title="Diabetes at the clinic").save(folder / "report.html")
    print(f"wrote {len(list(folder.iterdir()))} files to {folder}")


if __name__ == "__main__":
    main(*sys.argv[1:])
