"""Splits, cross-validation and comparisons: above all, that nothing leaks."""

from concurrent.futures import ThreadPoolExecutor
from typing import ClassVar

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import classics as c
from tests.definitions import assessment as textbook
from tests.strategies import (
    any_samples,
    gaussian_samples,
    random_loss,
    random_priors,
    tied_samples,
    wide_samples,
)

pytestmark = pytest.mark.filterwarnings("ignore::classics.FitWarning")


class Spy(c.Standardize):
    """A step that records the ids, kept in column 0, of the cases that it learns from and meets."""

    seen: ClassVar = []

    def fit(self, X, y=None):
        self.learned = set(X[:, 0])
        return super().fit(X, y)

    def transform(self, X):
        if set(X[:, 0]) != self.learned:
            Spy.seen.append((self.learned, set(X[:, 0])))
        return super().transform(X)


def splits_used(assess, ids, y, **options):
    Spy.seen.clear()
    assess(c.Pipeline([Spy(), c.Majority()]), ids[:, None], y, **options)
    return list(Spy.seen)


def compare_one(estimator, X, y, **options):
    return c.compare({"only": estimator}, X, y, n_splits=5, **options)


@pytest.mark.parametrize("assess", [c.cross_validate, c.holdout_error, compare_one])
@given(gaussian_samples(), st.booleans())
def test_no_held_out_case_or_group_reaches_any_fit(assess, sample, grouped):
    """Every step is fitted again to each learning set, and the two sides make up the whole."""
    _, y, _, rng = sample
    ids = np.arange(len(y)) // (3 if grouped else 1)
    used = splits_used(assess, ids, y, groups=ids if grouped else None, random_state=rng)
    assert used
    for learning, test in used:
        assert not learning & test
        assert learning | test == set(ids)


@given(any_samples(), st.integers(2, 30))
def test_folds_hold_every_case_once_and_their_share_of_each_class(sample, V):
    """Cases are dealt out like cards, class by class."""
    X, y, _, rng = sample
    folds = c.cross_validate(c.Majority(), X, y, V, random_state=rng).folds
    V = min(V, len(y))
    assert set(folds) == set(range(V))
    for part in [folds, *(folds[y == k] for k in range(sample.K))]:
        assert np.ptp(np.bincount(part, minlength=V)) <= 1


@given(gaussian_samples())
def test_cross_validation_is_the_plain_loop(sample):
    """Its error weighs each case alike, and its standard error is that of the folds' mean."""
    X, y, _, rng = sample
    model, folds = c.Pipeline([c.SelectFeatures(2), c.DLDA()]), rng.permutation(len(y)) % 4
    result = c.cross_validate(model, X, y, folds)
    wrong = textbook.held_out(model, X, y, folds) != y
    assert_array_equal(result.predictions != y, wrong)
    assert result.error == approx(wrong.mean())
    by_fold = np.array([wrong[folds == v].mean() for v in folds])
    assert result.se == approx(np.sqrt(by_fold.var() / 3))


def test_repeats_draw_new_folds_and_average(diabetes):
    """Repeating removes the luck of the folds."""
    result = c.cross_validate(c.LDA(), diabetes.X, diabetes.y, 5, repeats=3, random_state=0)
    assert len({tuple(folds) for folds in result.folds}) == 3
    assert result.error == approx(np.mean(result.predictions != diabetes.y))


@pytest.mark.parametrize("Model", [c.LDA, c.QDA, c.DLDA, c.DQDA, c.FisherLDA, c.KNN])
@given(st.one_of(gaussian_samples(), tied_samples(), wide_samples()), st.booleans())
def test_the_leave_one_out_shortcut_equals_refitting(Model, sample, with_options):
    """It is an identity where the covariance stays regular, and gives way to refitting elsewhere.

    A pipeline has no shortcut, so one of a single step refits.
    """
    X, y, _, rng = sample
    if Model is c.KNN:
        model = c.KNN([1, 2] if with_options else 3)
    elif Model is c.FisherLDA:
        model = c.FisherLDA(1 if with_options else None)
    else:
        model = (
            Model(random_priors(rng, sample.K), random_loss(rng, sample.K))
            if with_options
            else Model()
        )
    try:
        refitted = c.cross_validate(c.Pipeline([model]), X, y, "loo")
    except ValueError:
        with pytest.raises(ValueError, match="QDA cannot"):
            c.cross_validate(model, X, y, "loo")
        return
    shortcut = c.cross_validate(model, X, y, "loo")
    assert_array_equal(shortcut.predictions, refitted.predictions)
    if Model is c.FisherLDA:  # with three classes, a case's scores may share an offset
        gaps = [run.scores - run.scores.max(axis=1, keepdims=True) for run in (shortcut, refitted)]
        assert_allclose(*gaps, rtol=1e-6, atol=1e-7)
    else:
        assert_allclose(shortcut.probabilities, refitted.probabilities, atol=1e-7)


@pytest.mark.parametrize("Model", [c.LDA, c.QDA, c.DLDA, c.DQDA, c.FisherLDA, c.KNN])
def test_on_regular_data_leave_one_out_takes_one_fit_and_a_check(Model, diabetes, monkeypatch):
    """Otherwise the property above would compare refitting with itself."""
    fits, learn = [], Model._learn
    monkeypatch.setattr(Model, "_learn", lambda *given: fits.append(learn(*given)))
    c.cross_validate(Model(), diabetes.X, diabetes.y, "loo")
    assert len(fits) == (1 if Model is c.KNN else 2)


@given(gaussian_samples())
def test_precomputed_distances_are_split_by_row_and_by_column(sample):
    """A held-out case must not be anyone's neighbour."""
    X, y, _, _ = sample
    given_distances = c.cross_validate(
        c.KNN(3, "precomputed"), c.pairwise_distances(X), y, 4, random_state=0
    )
    assert_array_equal(
        given_distances.predictions, c.cross_validate(c.KNN(3), X, y, 4, random_state=0).predictions
    )


def test_selection_inside_the_folds_finds_nothing_in_noise():
    """Selected before the split, the same features look excellent."""
    rng, y, inside, before = np.random.default_rng(0), np.arange(40) % 2, [], []
    for _ in range(20):
        X = rng.normal(size=(40, 1000))
        model = c.Pipeline([c.SelectFeatures(20), c.DLDA()])
        inside.append(c.cross_validate(model, X, y, 5, random_state=rng).error)
        leaked = c.SelectFeatures(20).fit_transform(X, y)
        before.append(c.cross_validate(c.DLDA(), leaked, y, 5, random_state=rng).error)
    assert np.mean(inside) == approx(0.5, abs=4 * np.std(inside) / 20**0.5)
    assert np.mean(before) < 0.1


@given(gaussian_samples())
def test_resubstitution_rewards_memory(sample):
    """Each case is its own nearest neighbour."""
    X, y, _, _ = sample
    assert c.resubstitution_error(c.KNN(1), X, y) == 0
    assert c.resubstitution_error(c.Majority(), X, y) == approx(1 - np.bincount(y).max() / len(y))


@given(gaussian_samples())
def test_methods_are_compared_on_the_same_stratified_splits(sample):
    """Each error is that of a fit to the other cases."""
    X, y, _, rng = sample
    methods = {"DLDA": c.DLDA(), "kNN": c.KNN(3)}
    result = c.compare(methods, X, y, n_splits=3, random_state=rng)
    for split, test in enumerate(result.test_sets):
        assert_array_equal(np.bincount(y[test]), np.round(np.bincount(y) / 3))
        for name, model in methods.items():
            assert result[name][split] == approx(
                1 - model.fit(X[~test], y[~test]).score(X[test], y[test])
            )
    cases, predictions = result.held_out("kNN")
    assert result.balanced_error("kNN") == approx(c.balanced_error(y[cases], predictions))


def test_a_class_of_one_is_tested_as_often_as_any_case():
    """Leaving it always in the learning set would hide its certain error."""
    y = np.append(np.arange(12) % 2, 2)
    tested = c.compare({"": c.Majority()}, y[:, None], y, 600, random_state=0).test_sets[:, -1]
    assert tested.mean() == approx(1 / 3, abs=4 * (2 / 9 / 600) ** 0.5)


def test_a_method_that_fails_is_reported_while_the_others_go_on(leukemia):
    """It gets no error rate, not even from the splits on which it worked."""
    result = c.compare({"QDA": c.QDA(), "DLDA": c.DLDA()}, leukemia.X[:, :10], leukemia.y, 3)
    assert list(result) == ["DLDA"]
    assert "T-ALL" in result.failures["QDA"]
    assert result.failures["QDA"] in result.summary()


def test_an_executor_changes_nothing(diabetes):
    """Every task has its seed before any runs."""
    X, y = diabetes.X, diabetes.y
    with ThreadPoolExecutor(2) as pool:
        here, there = (
            (
                c.compare({"LDA": c.LDA()}, X, y, 70, random_state=1, executor=executor)["LDA"],
                c.cross_validate(c.KNN(), X, y, random_state=1, executor=executor).predictions,
            )
            for executor in (None, pool)
        )
    np.testing.assert_equal(here, there)
