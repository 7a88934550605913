"""Choosing the best method, and the permutation test."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import classics as c
from classics.assessment.nesting import shuffled
from tests.strategies import gaussian_samples, generators


@given(gaussian_samples(spare=(8, 12)))
def test_the_choice_sees_only_the_learning_set_and_is_tested_on_the_rest(sample):
    """With leave-one-out inside, it is the method of least such error; the first, in a tie."""
    X, y, _, _ = sample
    methods = {"kNN": c.KNN(1), "DLDA": c.DLDA(), "never": c.KNN(999)}
    nested = c.nested_choice(methods, X, y, 2, folds=len(y), random_state=0)
    plain = c.compare(methods, X, y, 2, random_state=0)
    for test, chosen in zip(plain.test_sets, nested.chosen, strict=True):
        inside = {
            name: c.cross_validate(methods[name], X[~test], y[~test], "loo").error for name in plain
        }
        assert chosen == min(inside, key=lambda name: round(inside[name], 9))
    assert nested.error == pytest.approx(
        np.mean([plain[name][s] for s, name in enumerate(nested.chosen)])
    )


@given(gaussian_samples(features=(3, 5)))
def test_pipelines_that_share_steps_predict_as_if_each_were_fitted_alone(sample):
    """A step's result depends only on the split and on the steps before it."""
    X, y, _, _ = sample
    select, scale = c.SelectFeatures(2), c.Standardize()
    steps = {
        "a": [select, c.KNN(1)],
        "b": [select, scale, c.KNN(1)],
        "c": [scale, c.KNN(1)],
        "d": [c.ApplyFunction(), select, c.KNN(1)],
    }
    result = c.compare(
        {name: c.Pipeline(each) for name, each in steps.items()}, X, y, 1, random_state=0
    )
    test = result.test_sets[0]
    for name, each in steps.items():
        assert_array_equal(
            result.held_out(name)[1], c.Pipeline(each).fit(X[~test], y[~test]).predict(X[test])
        )


def test_p_values_are_uniform_on_noise_and_least_on_a_signal(diabetes):
    """Under the null the real labels are one shuffle among the others. The mean is about 0.6."""
    rng, y = np.random.default_rng(0), np.arange(20) % 2
    p = [
        c.permutation_test(c.DLDA(), X, y, 4, 5, random_state=rng).p_value
        for X in rng.normal(size=(60, 20, 3))
    ]
    assert np.mean(p) == pytest.approx(0.6, abs=4 * np.sqrt(0.08 / 60))
    assert (
        c.permutation_test({"a": c.LDA(), "b": c.DLDA()}, diabetes.X, diabetes.y, 9, 2).p_value
        == 0.1
    )


@given(generators, st.booleans())
def test_shuffling_keeps_the_structure_of_the_groups(rng, one_label_each):
    """Otherwise replicates that share a label would look like evidence."""
    groups = rng.permutation(np.arange(30).repeat(rng.integers(1, 4, 30)))
    y = groups % 2 if one_label_each else rng.integers(2, size=len(groups))
    new = shuffled(y, groups, rng)

    def kinds(labels):
        found = [sorted(labels[groups == g]) for g in range(30)]
        return sorted(sorted(set(each)) if one_label_each else each for each in found)

    assert kinds(new) == kinds(y)
    assert (new != y).any()


@given(gaussian_samples(spare=(8, 12)))
def test_the_metric_that_measures_the_choice_also_makes_it(sample):
    """With most of the first class dropped, the balanced error can prefer another method."""
    X, y, _, _ = sample
    kept = (y > 0) | (np.cumsum(y == 0) <= 5)
    X, y = X[kept], y[kept]
    methods = {"none": c.Majority(), "kNN": c.KNN(1), "DLDA": c.DLDA(priors="equal")}
    shared = {"random_state": 0, "metric": "balanced_error"}
    nested = c.nested_choice(methods, X, y, 2, folds=len(y), **shared)
    plain = c.compare(methods, X, y, 2, **shared)
    for test, chosen in zip(plain.test_sets, nested.chosen, strict=True):
        runs = {name: c.cross_validate(methods[name], X[~test], y[~test], "loo") for name in plain}
        inside = {name: c.balanced_error(y[~test], run.predictions) for name, run in runs.items()}
        assert chosen == min(inside, key=lambda name: round(inside[name], 9))
    assert nested.error == pytest.approx(
        np.mean([plain[name][s] for s, name in enumerate(nested.chosen)])
    )
    ranks = [plain.balanced_error(name) for name in plain.ranked()]
    assert ranks == pytest.approx(sorted(ranks))


def test_with_two_groups_the_choice_is_made_within_one_and_tested_on_the_other(diabetes):
    """A single group cannot be divided by group, but the test set is still new."""
    site = np.arange(145) % 2
    rivals = {"none": c.Majority(), "LDA": c.LDA()}
    nested = c.nested_choice(rivals, diabetes.X, diabetes.y, 3, groups=site, random_state=0)
    assert nested.chosen == ["LDA"] * 3
    assert all(np.ptp(site[test]) == 0 for test in nested.comparison.test_sets)


@pytest.mark.parametrize("tunes_itself", [False, True])
def test_groups_hold_in_the_cross_validation_that_a_model_does_for_itself(tunes_itself):
    """The labels are noise. A tree tested on copies of its own cases would keep every leaf."""
    rng, patient = np.random.default_rng(0), np.arange(40).repeat(4)
    X, y = rng.normal(size=(40, 3))[patient], (np.arange(40) % 4 == 0)[patient]
    model = c.ClassificationTree(prune="1se")
    if tunes_itself:
        model = c.Tuned(c.ClassificationTree(), {"max_depth": [0, None]}, 4, rule="1se")
    model = c.Pipeline([c.Standardize(), model])
    for groups, overfits in ((None, True), (patient, False)):
        held_out = c.cross_validate(model, X, y, patient % 2, groups=groups, random_state=0)
        assert np.isin(held_out.probabilities, [0, 1]).all() == overfits


def test_the_seed_fixes_the_inner_folds_too():
    """On noise the winner is a matter of luck, so other folds would choose differently."""
    X, y = np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) % 2
    rivals = {f"k = {k}": c.KNN(k) for k in (1, 3, 5, 7)}
    first, second = (c.nested_choice(rivals, X, y, 12, random_state=0).chosen for _ in range(2))
    assert first == second
    assert len(set(first)) > 1
