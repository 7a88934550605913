"""The claims of the simulations. A mean is allowed four of its standard errors."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from classics.cli.lessons import Lesson

pytestmark = pytest.mark.parametrize("seed", [1, 2, 3])


def compute(name, seed, **sizes):
    return Lesson.named(name).compute(seed=seed, **sizes)


def z(values, expected=0.0):
    """How many standard errors the mean over the last axis lies above what is expected."""
    values = np.asarray(values)
    return (
        (values.mean(axis=-1) - expected) / values.std(axis=-1, ddof=1) * np.sqrt(values.shape[-1])
    )


def test_smoothing(seed):
    """A mean of n squared errors has a relative standard error of about √(2 / n)."""
    table = compute("smoothing", seed, n=150)["table"]
    best = np.argmin(table["leave_one_out"])
    assert (np.diff(table["training"]) < 0).all()
    assert 0 < best < len(table["df"]) - 1
    assert table["leave_one_out"][best] == pytest.approx(
        table["expected"][best], rel=4 * np.sqrt(2 / 150)
    )


def test_rote_learning(seed):
    errors = (results := compute("rote_learning", seed, replicates=60))["errors"]
    p = results["table"]["p"].tolist()
    first, limit, last = errors[0, 0], errors[p.index(18), 0], errors[-1, 0]
    assert limit.mean() < 0.02
    assert min(z(first - limit), z(last - limit)) > 4
    assert np.abs(z(errors[:, 1], 0.5)).max() < 4


def test_curse_of_dimensionality(seed):
    results = compute("curse_of_dimensionality", seed, features=17, replicates=50)
    two, six, many = results["held_out"][[0, 4, -1]]
    assert min(z(two - six), z(many - six)) > 2
    assert z(many - results["simpler"][-1]).min() > 4
    assert (results["simpler"] > results["table"]["bayes"][:, None, None]).all()
    assert abs(z(six, results["table"]["lda_in_theory"][4])) < 4


def test_bias_variance(seed):
    table = (results := compute("bias_variance", seed, n=16))["table"]
    total = table["squared_bias"] + table["variance"] + table["noise"]
    for expected in (total, table["in_theory"]):
        assert np.abs(z(results["losses"], expected)).max() < 4
    assert (np.diff(table["variance"]) > 0).all()
    assert table["squared_bias"][0] > table["variance"][0]
    assert table["squared_bias"][-1] < table["variance"][-1]


def test_scale_dependence(seed):
    """The effect has a standard error of at most √(2 / 500)."""
    table = compute("scale_dependence", seed)["table"]
    assert np.ptp([table["no_penalty"], table["standardised_lasso"]], axis=1).max() < 1e-6
    assert table["raw_lasso"][0] == 0
    assert_allclose(table["raw_lasso"], table["raw_in_theory"], atol=4 * np.sqrt(2 / 500))


def test_error_estimates(seed):
    table = compute("error_estimates", seed, replicates=50)["table"]
    assert z(table["resubstitution"]) < -4
    assert z(table["2-fold"] - table["leave-one-out"]) > 2
    assert abs(z(table["leave-one-out"])) < 4
    assert table["test set of 1/3"].std() > table["10-fold"].std()


def test_selection_bias(seed):
    before, inside = compute("selection_bias", seed, replicates=12)["errors"]
    assert before[-1].mean() < 0.05
    assert abs(z(inside.mean(axis=0), 0.5)) < 4


def test_method_hacking(seed):
    best, nested, fresh = compute("method_hacking", seed, replicates=8)["estimates"].values()
    assert z(best, 0.5) < -2
    assert max(abs(z(nested, 0.5)), abs(z(fresh, 0.5))) < 4


def test_neighbourhood_size(seed):
    """The volume that holds 10 points varies as a gamma variable: its log has an SD of 0.32."""
    table = compute("neighbourhood_size", seed, points=50_000, features=60)["table"]
    assert np.abs(table["p"] * np.log(table["side"] / table["in_theory"])).max() < 5 * 0.32


def test_cube_shell(seed):
    table = compute("cube_shell", seed)["table"]
    assert_allclose(table["share"], table["in_theory"], atol=4 * np.sqrt(0.25 / 2000))


def test_distance_concentration(seed):
    """An SD from n points has a relative standard error of 1 / √(2n)."""
    table = compute("distance_concentration", seed, features=2000)["table"]
    assert_allclose(table["variation"][-8:], table["limit"][-8:], rtol=4 / np.sqrt(1000))
    assert table["knn"][-1] == pytest.approx(0.5, abs=4 * np.sqrt(0.25 / 500))
    assert max(table["knn"][0], table["knn_after_selection"][-1]) < 0.06


def test_boosting_margins(seed):
    """Each test error has a standard error of about √(0.1 × 0.9 / 3000)."""
    results = compute("boosting_margins", seed)
    table, margins = results["table"], list(results["margins"].values())
    first = table["training"].argmin()
    assert (table["training"] <= table["bound"]).all()
    assert table["training"][first] == 0
    assert margins[-1][0] > margins[-2][0] > 0
    assert table["test"][-1] < table["test"][first] + 2 * np.sqrt(0.09 / 3000)
    assert table["test"][-1] < results["bagged"]["bootstrap"] - 4 * np.sqrt(0.09 / 3000)
    assert results["bagged"]["parametric"] == min(results["bagged"].values())
