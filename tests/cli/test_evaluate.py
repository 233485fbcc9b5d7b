import json
import subprocess
import sys

import pytest

import rslogic as rs
from rslogic.learning.evaluation import evaluate
from rslogic.learning.recipe import Recipe


@pytest.fixture
def numbers(tmp_path):
    path = tmp_path / "numbers.csv"
    path.write_text("x,d\n" + "".join(f"{n},{'ny'[n % 7 > 3]}\n" for n in range(30)))
    return path


def test_text_has_accuracy_matches_and_confusion(command, tmp_path):
    (tmp_path / "t.csv").write_text("a,d\np,n\np,n\np,n\nq,y\nq,y\nr,m\n")
    code, out, _ = command("evaluate", tmp_path / "t.csv", "--folds", 6, "--method", "minimal")
    assert code == 0
    assert out.splitlines() == [
        "accuracy 0.8333 of minimal rules (missing: tolerance), in 6 folds with seed 0",
        "standard deviation over the folds 0.4082; largest class 0.5000; 3 rules a fold, with 3 "
        "conditions",
        "balanced accuracy 0.6667; kappa 0.7000; AUC 0.8333",
        "matched by one rule   83.33% of rows:  83.33% right,   0.00% wrong",
        "matched by several     0.00% of rows:   0.00% right,   0.00% wrong",
        "by none, but in part   0.00% of rows:   0.00% right,   0.00% wrong",
        "by none at all        16.67% of rows:   0.00% right,  16.67% wrong",
        "",
        "actual / predicted  m  n  y  recall  precision     AUC",
        "m                   0  1  0  0.0000          -  0.5000",
        "n                   0  3  0  1.0000     0.7500  1.0000",
        "y                   0  0  2  1.0000     1.0000  1.0000",
    ]


def test_json_is_the_library_result_with_cuts_found_in_each_fold(command, numbers):
    options = "--folds 3 --seed 5 --discretize frequency --bins 9 --missing lost --format json"
    found = json.loads(command("evaluate", numbers, *options.split()).out)
    recipe = Recipe(seed=5, discretize="frequency", bins=9, missing="lost")
    result = evaluate(rs.read_table(numbers), recipe, folds=3)
    assert found["accuracy"] == result.accuracy
    assert found["confusion"] == result.confusion.tolist()
    assert found["rule_counts"] == list(result.rule_counts)
    assert (found["classes"], found["missing"], found["seed"]) == (["n", "y"], "lost", 5)


def test_a_cuts_file_is_read_and_never_replaced(command, numbers, tmp_path):
    cuts = tmp_path / "cuts.json"
    cuts.write_text('{"x": [3.5, 6.5, 10.5, 13.5, 17.5, 20.5, 24.5, 27.5]}')
    assert (
        "accuracy 1.0000"
        in command(
            "evaluate", numbers, "--discretize", cuts, "--folds", 30, "--method", "minimal"
        ).out
    )
    assert command("evaluate", numbers, "--discretize", cuts, "-o", cuts).code == 2


def test_classes_stay_text(command, tmp_path):
    (tmp_path / "t.csv").write_text("a,d\n" + "p,=1+1\nq,a_b & 100%\n" * 2)
    arguments = ["evaluate", tmp_path / "t.csv", "--folds", 2, "--format"]
    cells = command(*arguments, "csv").out.replace("\n", ",").split(",")
    assert not any(cell.startswith("=") for cell in cells)
    assert r"a\_b \& 100\% & 0 & 2" in command(*arguments, "latex").out


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("--folds 11", 2, "use --folds 10 or fewer"),
        ("--seed -1", 2, "seed must be"),
        ("--no-decision", 2, "has a decision"),
        ("--discretize even", 2, "unknown discretisation method"),
        ("--timeout 0", 3, "out of time"),
    ],
)
def test_failures_are_one_line(command, flu, options, code, message):
    ending = command("evaluate", flu, *options.split())
    assert (ending.code, ending.out) == (code, "")
    assert message in ending.err.splitlines()[-1]


def test_only_the_estimators_need_scikit_learn(flu):
    program = (
        "import sys; sys.modules['sklearn'] = sys.modules['pandas'] = None\n"
        "from rslogic.cli import run_command\n"
        "run_command(['evaluate', sys.argv[1]])\n"
        "import rslogic.estimators"
    )
    done = subprocess.run([sys.executable, "-c", program, flu], capture_output=True, text=True)
    assert done.stdout.startswith("accuracy")
    assert done.stderr.splitlines()[-1].startswith("rslogic.errors.MissingExtraError: this needs")


def test_the_scored_classifier_can_be_saved(command, flu, tmp_path):
    saved = tmp_path / "rules.json"
    assert command("rules", flu, "--drop", "patient", "--method", "sampled", "-o", saved).code == 0
    learnt, loaded = rs.learn(rs.read_table(flu, drop="patient")), rs.load_rules(saved)
    assert loaded == learnt and loaded.weights.tolist() == learnt.weights.tolist()


@pytest.mark.parametrize(
    "options",
    [
        "--method mlem2 --discretize auto --cover",
        "--method generalized --discretize auto --cover --class-weight y=3",
        "--method sampled --discretize auto --seed 2 --limit 50",
        "--min-confidence 0.7 --discretize auto --bins 9",
        "--method short --max-rules 3 --class-weight balanced",
    ],
)
def test_the_same_options_save_the_model_that_was_scored(command, numbers, tmp_path, options):
    scored, listed = tmp_path / "scored.json", tmp_path / "listed.json"
    assert command("evaluate", numbers, *options.split(), "--folds", 2, "--save", scored).code == 0
    assert command("rules", numbers, *options.split(), "-o", listed).code == 0
    one, other = rs.load_rules(scored), rs.load_rules(listed)
    assert len(one) > 0 and one == other and one.missing == other.missing
    assert one.weights == pytest.approx(other.weights)


def test_rules_are_listed_with_their_held_out_rows(command, tmp_path):
    (tmp_path / "t.csv").write_text("a,d\n" + "p,n\n" * 4 + "q,y\n" * 2)
    options = "--folds 2 --method minimal --by-rule --format csv"
    assert command("evaluate", tmp_path / "t.csv", *options.split()).out.splitlines() == [
        "if,then,folds,training_confidence,right,matched,confidence",
        "a = p,d = n,2,1.0,4,4,1.0",
        "a = q,d = y,2,1.0,2,2,1.0",
    ]
