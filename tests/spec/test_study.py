"""The parts of a study: the verdict's z score, calibration, and deciding by the criterion."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.core.decision import softmax
from classics.study.calibration import Calibrated, fit_calibration
from classics.study.design import Design
from classics.study.methods import METHODS, build
from classics.study.verdict import z_score
from tests import verdicts
from tests.strategies import generators

METHOD_NAMES = [name for name in METHODS if name != "Majority"]


@given(generators, st.integers(2, 3))
def test_the_z_score_is_standard_over_all_the_ways_to_deal_the_labels_to_the_units(rng, K):
    """Units of any size, each of one class, with the predictions held fixed."""
    units, worth = np.arange(5).repeat(rng.integers(1, 4, 5)), rng.uniform(0.5, 2, K)
    predictions = rng.permutation(np.arange(len(units)) % K)
    shares = np.array([np.bincount(predictions[units == u], minlength=K) for u in range(5)])
    shares = shares / shares.sum(axis=1, keepdims=True)
    y = (np.arange(5) % K)[units]
    labels = np.array([np.bincount(y[units == u], minlength=K) * worth for u in range(5)])
    gains = np.array([np.sum(labels[list(order)] * shares) for order in permutations(range(5))])
    expected = (gains[0] - gains.mean()) / gains.std() if gains.std() > 1e-9 else 0
    assert z_score(y, predictions, units, worth) == pytest.approx(expected, abs=1e-9)


@given(generators, st.integers(2, 20))
def test_copies_of_a_unit_add_no_evidence(rng, copies):
    """Unless they are passed off as units of their own."""
    y, predictions, units = np.arange(12) % 2, rng.integers(2, size=12), np.arange(12)
    once = z_score(y, predictions, units, np.ones(2))
    copied = [each.repeat(copies) for each in (y, predictions, units)]
    assert z_score(*copied, np.ones(2)) == pytest.approx(once, abs=1e-9)


@given(st.integers(1, 30), st.integers(1, 10))
def test_pairs_that_are_all_told_apart_score_the_root_of_their_number(pairs, copies):
    """As in a sign test: each could as well have been the wrong way round."""
    y, units = np.tile([0, 1], pairs * copies), np.arange(pairs).repeat(2 * copies)
    assert z_score(y, y, units, np.ones(2)) == pytest.approx(np.sqrt(pairs))
    assert z_score(y, 1 - y, units, np.ones(2)) == pytest.approx(-np.sqrt(pairs))


@pytest.mark.parametrize("design", ["Small, 20 × 2", "5 events in 100 × 5", "10 groups of 20"])
def test_the_verdict_claims_a_signal_on_at_most_one_noise_table_in_twenty(design):
    """docs/checks.md gives more designs, tables and methods."""
    draw, settings = verdicts.NOISE[design], Design(splits=10)
    assert sum(verdicts.claims(draw, ["LDA"], settings, seed) for seed in range(100)) <= 5


def test_the_verdict_finds_a_rare_outcome_with_an_auc_of_084_in_nine_tables_of_ten():
    """Through the nested choice."""
    draw, settings = verdicts.SIGNAL["30 events in 300 × 5, AUC 0.84"], Design(splits=10)
    found = [verdicts.claims(draw, ["LDA", "kNN"], settings, seed) for seed in range(20)]
    assert sum(found) >= 18


@given(generators, st.integers(2, 4), st.floats(0, 5))
def test_calibrated_risks_average_to_the_shares_of_the_classes(rng, K, signal):
    """Whether the method is of no use, or separates the classes."""
    y = np.append(np.arange(K), rng.choice(K, 60, p=rng.dirichlet(np.ones(K))))
    logs = rng.normal(size=(len(y), K)) + signal * np.eye(K)[y] + rng.normal(size=K)
    slope, intercepts = fit_calibration(logs, y)
    assert slope >= 0
    assert_allclose(softmax(slope * logs + intercepts).mean(0), np.bincount(y) / len(y), atol=1e-5)


def test_calibration_undoes_overconfidence_and_wrong_priors():
    """With 20,000 cases the slope has a standard error of about 0.005."""
    rng = np.random.default_rng(0)
    true_logs = rng.normal(size=(20_000, 3)) + np.array([0, 1, 2])
    y = (true_logs + rng.gumbel(size=true_logs.shape)).argmax(axis=1)
    logs = 3 * true_logs - [0, 3, 6]
    slope, intercepts = fit_calibration(logs, y)
    assert slope == pytest.approx(1 / 3, abs=0.02)
    assert_allclose(intercepts - intercepts[0], [0, 1, 2], atol=0.1)


@pytest.fixture(scope="module")
def rare():
    """One event in ten, with a least balanced error of 24%; and many more such cases."""
    X, y, _ = verdicts.gaussian(300, 5, 30, shift=1.4)(np.random.default_rng(0))
    new, truth, _ = verdicts.gaussian(5000, 5, 500, shift=1.4)(np.random.default_rng(1))
    return c.Dataset(c.Table(X), y, "rare"), new, truth


@pytest.mark.filterwarnings("ignore::classics.FitWarning")
@pytest.mark.parametrize("name", METHOD_NAMES)
def test_every_method_decides_by_the_criterion(name, rare):
    """Each of the two settings beats the other by its own criterion."""
    data, new, truth = rare
    said = {}
    for metric in ("error", "balanced_error"):
        method = build([name], data, Design(metric))[name]
        seeded = {key: 0 for key in method.get_params() if key.endswith("random_state")}
        said[metric] = method.set_params(**seeded).fit(data.X, data.y).predict(new)
    plain, balanced = said.values()
    assert c.error_rate(truth, plain) < c.error_rate(truth, balanced)
    assert c.balanced_error(truth, balanced) < min(c.balanced_error(truth, plain), 0.36)


@pytest.mark.filterwarnings("ignore::classics.FitWarning")
@pytest.mark.parametrize("name", METHOD_NAMES)
def test_every_method_gives_risks_that_average_to_the_prevalence(name, rare):
    """Within two standard errors of a prevalence that is estimated from 300 cases."""
    data, new, _ = rare
    model = Calibrated(build([name], data, Design())[name], "balanced_error", random_state=0)
    risks = model.fit(data.X, data.y).predict_proba(new)[:, 1]
    assert risks.mean() == pytest.approx(0.1, abs=2 * np.sqrt(0.09 / 300))
    assert_array_equal(model.predict(new), risks > 0.1)
