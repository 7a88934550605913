"""Scaling, coding, selection, imputation and pipelines."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.definitions import preprocessing as textbook
from tests.strategies import gaussian_samples, other_units, tied_samples, wide_samples


def with_holes(X, rng, share=0.25):
    """Some cells made missing; the first three rows stay whole."""
    holes = rng.random(X.shape) < share
    holes[:3] = False
    return np.where(holes, np.nan, X)


@given(gaussian_samples())
def test_standardising_uses_the_learning_sets_mean_and_sd(sample):
    """New cases must go through the very transformation that the model was fitted after."""
    X, _, new, rng = sample
    X, convert = with_holes(X, rng), other_units(rng, X.shape[1])
    expected = (new - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0, ddof=1)
    assert_allclose(c.Standardize().fit(convert(X)).transform(convert(new)), expected, atol=1e-8)


def test_a_constant_feature_is_standardised_to_zero():
    """It has no scale in which to express a new value, and rounding must not supply one."""
    X = [[0.1, 0.3], [0.1, 0.1 + 0.2], [0.1, 0.3]]
    assert_array_equal(c.Standardize().fit(X).transform([[7.0, 7.0]]), 0)


def test_a_function_step_changes_numbers_and_leaves_categories(heart):
    """Codes are names, not amounts."""
    changed, numeric = c.ApplyFunction("asinh").fit_transform(heart.X), ["age", "cholesterol"]
    assert_allclose(changed[:, numeric], np.asinh(heart.X[:, numeric]))
    assert_array_equal(changed[:, "thal"], heart.X[:, "thal"])
    assert_array_equal(c.Standardize().fit_transform(heart.X)[:, "thal"], heart.X[:, "thal"])
    assert_array_equal(c.ApplyFunction(np.square).fit_transform([[3.0]]), 9)


def test_indicators_mark_each_cases_category():
    """Two categories need one column. One that is missing or new marks nothing known."""
    step = c.Indicators().fit([["b", 1.5, "no"], ["a", 2.5, "yes"], ["c", 3.5, "no"]])
    coded = step.transform([["c", 0.5, "yes"], ["d", 1.0, None]])
    assert coded.names.tolist() == ["x0=a", "x0=b", "x0=c", "x1", "x2=yes"]
    assert_array_equal(coded, [[0, 0, 1, 0.5, 1], [np.nan, np.nan, np.nan, 1, np.nan]])
    as_in_r = c.Indicators([0], drop_first=True).fit_transform([[7], [8], [9]])
    assert_array_equal(as_in_r, [[0, 0], [1, 0], [0, 1]])


@given(st.one_of(gaussian_samples(), wide_samples()), st.integers(1, 6))
def test_selection_keeps_the_largest_ratios_of_the_definition_in_any_units(sample, k):
    """Both sums of squares scale alike, and neither sees an offset."""
    X, y, _, rng = sample
    expected = np.array([textbook.bss_wss(x, y) for x in X.T])
    converted = other_units(rng, X.shape[1])(X)
    step = c.SelectFeatures(k).fit(converted, y)
    assert_allclose(step.scores_, expected, rtol=1e-6, atol=1e-12)
    assert_array_equal(step.transform(converted), converted[:, np.argsort(-expected)[:k]])


@given(gaussian_samples())
def test_one_class_against_the_rest_ranks_features_as_the_t_test_does(sample):
    """With two groups, t² = (n − 2) BSS / WSS."""
    X, y, _, _ = sample
    tests = c.t_tests(X, y, positive=0)
    assert_allclose(tests.statistic, [textbook.t_statistic(x[y == 0], x[y != 0]) for x in X.T])
    assert_allclose(
        tests.statistic**2, (len(y) - 2) * c.SelectFeatures(positive=0).fit(X, y).scores_
    )


def test_perfect_features_rank_first_constant_ones_last_and_ties_by_position():
    """The ratio is ∞ and 0. A column and its multiple tie, whatever rounding says."""
    x, y = np.array([1.0, 2, 4, 3, 7, 8]), np.array([0, 0, 0, 1, 1, 1])
    X = np.column_stack([np.full(6, 0.1), 0.7 * x, x, 1.3 * x, 0.1 * y])
    assert c.SelectFeatures(5).fit(X, y).selected_.tolist() == [4, 1, 2, 3, 0]
    assert c.t_tests(X, y).p_value[[0, 4]].tolist() == [1, 0]


@pytest.mark.parametrize("equal_variance", [True, False])
def test_p_values_are_uniform_when_no_feature_differs(equal_variance):
    """That is what a p-value is. The bound is Kolmogorov's, at the level 1e-4."""
    X = np.random.default_rng(0).normal(size=(24, 20_000))
    p = np.sort(c.t_tests(X, np.arange(24) % 2, equal_variance=equal_variance).p_value)
    assert np.abs(p - np.linspace(0, 1, 20_000)).max() < 2.23 / 20_000**0.5


@given(tied_samples())
def test_imputation_fills_the_holes_from_the_learning_set_and_nothing_else(sample):
    """An observed value is never changed."""
    X, _, new, rng = sample
    X, new = with_holes(X, rng), with_holes(new, rng, 0.6)
    for strategy, centre in [("median", np.nanmedian), ("mean", np.nanmean)]:
        expected = np.where(np.isnan(new), centre(X, axis=0), new)
        assert_allclose(c.Impute(strategy).fit(X).transform(new), expected, atol=1e-12)


@pytest.mark.parametrize("Step", [c.Impute, c.KNNImpute])
def test_a_missing_category_becomes_the_commonest(Step):
    """The median of the codes would be 'b'."""
    X = [[word, 1.0 * i] for i, word in enumerate(["a", "a", "b", "c", "d", None])]
    assert Step().fit_transform(X)[-1, 0] == 0


@given(wide_samples(), st.integers(1, 3), st.sampled_from([0.2, 0.9]))
def test_knn_imputation_is_its_definition_in_any_units(sample, k, share):
    """Neighbours are chosen cell by cell, and speak on the standardised scale."""
    X, _, new, rng = sample
    X, new, convert = with_holes(X, rng), with_holes(new, rng, share), other_units(rng, X.shape[1])
    expected = new.copy()
    for i, j in np.argwhere(np.isnan(new)):
        expected[i, j] = textbook.knn_imputed(X, new[i], j, k)
    assert_allclose(
        c.KNNImpute(k).fit(convert(X)).transform(convert(new)), convert(expected), rtol=1e-7
    )


@given(gaussian_samples(features=(3, 5)))
def test_a_pipeline_is_its_steps_one_after_another(sample):
    """It fits copies, so the steps that it was given stay unfitted."""
    X, y, new, _ = sample
    steps = [c.Standardize(), c.SelectFeatures(1), c.KNN(3)]
    pipeline = c.Pipeline(steps).set_params(selectfeatures__k=2).fit(X, y)
    assert not hasattr(steps[0], "means_")
    for step in steps[:-1]:
        X, new = step.fit_transform(X, y), step.transform(new)
    assert X.shape[1] == 2
    assert_allclose(pipeline.predict_proba(sample.new), steps[-1].fit(X, y).predict_proba(new))


def test_a_pipeline_has_just_the_methods_of_its_last_step():
    """Callers look for `predict_proba` to see whether there are probabilities."""
    pipeline = c.Pipeline([c.Standardize(), ("model", c.FisherLDA())])
    assert hasattr(pipeline, "decision_function")
    assert not hasattr(pipeline, "predict_proba")
    assert hasattr(pipeline.set_params(model=c.KNN(), model__k=3), "predict_proba")
    assert pipeline.get_params()["model__k"] == 3
