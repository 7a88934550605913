"""Tables on which a study could give a confident wrong answer, each with the right one."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.random import default_rng

from classics.cli import report
from classics.cli.main import main

pytestmark = pytest.mark.usefixtures("elsewhere")
SIX_ROWS = "u,v,y\n1,5,a\n2,7,a\n3,6,a\n7,6,b\n9,5,b\n8,7,b\n"


@pytest.fixture(autouse=True)
def without_figures(monkeypatch):
    monkeypatch.setattr(report, "_figure", lambda *_: b"")


def save(name, X, **more):
    columns = {f"x{j}": column for j, column in enumerate(X.T)} | more
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


@pytest.fixture
def compare(capsys):
    def run(options="", as_json=True):
        line = f"compare t.csv --label y --splits 10 --methods LDA {options}"
        assert main([*line.split(), *["--json"] * as_json]) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if as_json else " ".join(printed.split())

    return run


@pytest.fixture
def predict(capsys):
    def run(options="--method LDA"):
        assert main(f"predict t.csv n.csv --label y {options}".split()) == 0
        out, err = capsys.readouterr()
        return list(csv.DictReader(io.StringIO(out))), err

    return run


def rare(seed=0, n=300):
    X, y = default_rng(seed).normal(size=(n, 5)), 1 * (np.arange(n) < n // 10)
    X[:, 0] += 1.4 * y
    return X, y


def test_a_rare_outcome_is_found_and_its_cases_are_not_called_mislabelled(compare):
    X, y = rare()
    save("t.csv", X, y=y)
    result = compare("--methods LDA SVM --permutations 19")
    assert (result["predictable"], result["p_value"]) == (True, 0.05)
    assert result["nested"]["balanced_error"] == pytest.approx(0.26, abs=0.05)
    assert result["baseline"] == {"error": pytest.approx(0.1), "balanced_error": 0.5}
    for metric in ("balanced_error", "error"):
        compare(f"--methods LDA SVM --metric {metric}")
        assert "worth checking" not in Path("classics-results/report.html").read_text()


def test_the_metric_chooses_the_method_and_how_it_decides(compare):
    X, y = rare()
    save("t.csv", X, y=y)
    for metric in ("balanced_error", "error"):
        result = compare(f"--methods LDA SVM kNN --metric {metric}")
        methods = {name: each[metric] for name, each in result["methods"].items()}
        del methods["Majority"]
        assert result["best"] == min(methods, key=methods.get)
        assert (result["nested"]["error"] < 0.12) == (metric == "error")


def test_predictions_of_a_rare_outcome_are_risks_with_a_stated_rule(predict):
    (X, y), (new, truth) = rare(), rare(1, 3000)
    save("t.csv", X, y=y)
    save("n.csv", new)
    rows, said = predict("--methods LDA SVM")
    risks, called = (np.array([float(row[key]) for row in rows]) for key in ("P(1)", "predicted"))
    assert risks.mean() == pytest.approx(0.1, abs=0.02)
    assert "predict 1 where P(1) is above the threshold 0.1," in said
    assert ((risks > 0.1) == called).all()
    assert called[truth == 1].mean() > 0.6


def test_a_feature_that_says_nothing_gives_the_prevalence(predict):
    Path("t.csv").write_text("x,y\n" + "1,no\n3,no\n" * 9 + "1,yes\n3,yes\n")
    Path("n.csv").write_text("id,x\np,2\n")
    assert float(predict()[0][0]["P(yes)"]) == pytest.approx(0.1, abs=0.005)


def test_noise_in_groups_is_seldom_called_predictable(compare):
    claims, g = 0, np.arange(200) // 20
    for rng in map(default_rng, range(100)):
        save("t.csv", rng.normal(size=(10, 5))[g] + 0.3 * rng.normal(size=(200, 5)), g=g, y=g % 2)
        claims += compare("--group g")["predictable"]
    assert claims <= 5


def test_two_groups_are_too_few_to_tell(compare):
    Path("t.csv").write_text("g,x,y\np,1,a\np,3,a\np,2,a\nq,7,b\nq,9,b\nq,8,b\n")
    assert "too few groups to tell" in compare("--group g", as_json=False)
    assert compare("--group g --permutations 19")["predictable"] is False


def test_doing_worse_than_a_coin_is_no_claim(compare):
    g = np.arange(30) // 10
    save("t.csv", default_rng(0).normal(size=(30, 1)), g=g, y=1 * (g > 0))
    assert compare("--group g")["predictable"] is False


def test_a_winner_that_was_not_nested_must_do_better_to_count(compare):
    """The best of many on noise is lucky by design."""
    claims = 0
    for rng in map(default_rng, range(40)):
        save("t.csv", rng.normal(size=(30, 3)), y=np.arange(30) % 2)
        claims += compare("--methods LDA QDA DQDA kNN SVM --nested 0 --splits 3")["predictable"]
    assert claims <= 2


def test_categories_that_are_equal_by_chance_are_not_joined(compare):
    rng = default_rng(0)
    X, y = rng.choice(["a", "b"], (300, 3)).astype(object), rng.integers(2, size=300)
    X[[0, 1, 2], [0, 1, 2]] = None
    save("t.csv", X, y=y)
    assert compare()["units"] == 300


def test_sparse_flags_that_are_equal_by_chance_are_not_joined(compare):
    rng = default_rng(0)
    X = 1 * (rng.random((300, 8)) < 0.05)
    save("t.csv", X, y=1 * (rng.random(300) < 0.1 + 0.6 * X.any(1)))
    result = compare()
    assert (result["units"], result["predictable"]) == (300, True)
    assert result["baseline"]["error"] == pytest.approx(0.33, abs=0.01)


def test_named_groups_are_never_chained(compare):
    rng = default_rng(0)
    X, y = 1 * (rng.random((300, 8)) < 0.3), rng.integers(2, size=300)
    save("t.csv", X, g=np.arange(300) // 2, y=y)
    assert compare("--group g")["units"] == 150
    save("t.csv", rng.normal(size=(100, 4)).repeat(3, axis=0), g=np.arange(300) // 2, y=y)
    assert compare("--group g")["units"] == 150


@pytest.mark.parametrize("evidence", ["equal rows", "patient"])
def test_an_automatic_grouping_comes_first_and_can_be_turned_off(evidence, compare):
    X, who = default_rng(0).normal(size=(60, 4)), np.arange(60) // 2
    if evidence == "patient":
        save("t.csv", X, patient=[f"p{i}" for i in who], y=who % 2)
    else:
        save("t.csv", X[who], y=who % 2)
    assert compare(as_json=False).startswith("Grouped automatically.")
    assert (compare()["units"], compare("--independent")["units"]) == (30, 60)


def test_a_category_that_settles_the_class_makes_no_mistake(compare):
    Path("t.csv").write_text("s,y\n" + "p,a\nq,a\nr,b\ns,b\n" * 25)
    result = compare("--methods FLDA LDA DLDA kNN CART")
    assert [name for name, each in result["methods"].items() if each["error"]] == ["Majority"]
    assert (result["units"], result["predictable"]) == (100, True)


@pytest.mark.parametrize(
    ("row", "is_far"), [("1000,6000", True), ("0.002,6", True), ("-40,6", True), ("10,4", False)]
)
def test_values_in_other_units_are_pointed_out(row, is_far, predict):
    Path("t.csv").write_text(SIX_ROWS)
    Path("n.csv").write_text(f"u,v\n{row}\n")
    assert ("far outside the training range" in predict()[1]) == is_far


@pytest.mark.parametrize(
    ("table", "method", "note"),
    [
        (SIX_ROWS, "QDA", "Only the level of the risks"),
        ("u,v,y\n-9,6,a\n2,7,b\n3,6,b\n4,6,b\n3,5,b\n2,5,b\n", "LDA", "risk is untested"),
    ],
)
def test_what_cannot_be_cross_validated_still_predicts(table, method, note, predict):
    """A fold leaves QDA too few cases, or the only case of a class is held out."""
    Path("t.csv").write_text(table)
    first, last = table.splitlines()[1], table.splitlines()[-1]
    Path("n.csv").write_text(f"u,v,y\n{first}\n{last}\n")
    rows, said = predict(f"--method {method}")
    assert [row["predicted"] for row in rows] == ["a", "b"]
    assert note in said
