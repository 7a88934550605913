"""Bagging, forests and their by-products."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.ensembles.proximity import principal_coordinates
from classics.ensembles.resamples import convex, parametric
from tests.definitions import ensembles as definition
from tests.strategies import CATEGORICAL, any_samples, gaussian_samples, mixed_samples, wide_samples

fewer = settings(max_examples=settings().max_examples // 2)
ENSEMBLES = [
    c.RandomForest(6),
    c.Bagging(c.ClassificationTree(prune=0.02), 6),
    c.Bagging(c.DLDA(), 6),
    c.Bagging(None, 12, "convex"),
]
cases = st.one_of(
    st.tuples(st.sampled_from(ENSEMBLES), any_samples()),
    st.tuples(st.just(c.RandomForest(6, 2, categorical=CATEGORICAL)), mixed_samples()),
)


def fitted(ensemble, sample):
    return c.clone(ensemble).set_params(random_state=sample.rng).fit(sample.X, sample.y)


@given(cases)
def test_votes_and_out_of_bag_figures_equal_a_plain_loop_over_the_members(case):
    """One vote a member; out of bag, only from the members that the case had no part in."""
    model, (X, y, new, _), K = fitted(*case), case[1], case[1].K
    members, in_bag = model.estimators_, model.in_bag_
    assert_allclose(model.predict_proba(new), definition.votes(members, new, K) / len(members))
    votes = definition.out_of_bag_votes(members, in_bag, X, K)
    shares = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1)
    assert_allclose(model.oob_votes_, shares)
    margins = [row[k] - np.delete(row, k).max() for row, k in zip(shares, y, strict=True)]
    assert_allclose(model.margins_, margins)
    assert set(model.suspects()) == {i for i, margin in enumerate(margins) if margin < 0}
    curve = [
        definition.out_of_bag_error(members[:b], in_bag[:b], X, y) for b in (1, 3, len(members))
    ]
    assert_allclose([*model.oob_error_curve_[[0, 2]], model.oob_error_], curve)


@given(any_samples())
def test_each_bagged_tree_is_grown_from_n_draws_with_replacement(sample):
    """On one feature there are no ties between features, so it is the very same tree."""
    X, y, new, _ = sample
    model = c.Bagging(c.ClassificationTree(min_leaf=2), 5, random_state=0).fit(X[:, :1], y)
    assert (model.in_bag_.sum(axis=1) == len(y)).all()
    assert (model.in_bag_ == 0).any()
    for member, copies in zip(model.estimators_, model.in_bag_, strict=True):
        rows = np.arange(len(y)).repeat(copies)
        if len(set(y[rows])) > 1:
            alone = c.ClassificationTree(min_leaf=2).fit(X[rows, :1], y[rows])
            assert_array_equal(member.predict(new[:, :1]), alone.predict(new[:, :1]))


@fewer
@given(cases)
def test_permutation_importance_is_the_mean_fall_in_the_members_out_of_bag_accuracy(case):
    """Skipping the features that are not on a case's path changes nothing."""
    model, (X, y, _, _) = fitted(*case), case[1]
    keys, falls, falls_in_0 = np.random.default_rng(5), [], []
    for member, copies in zip(model.estimators_, model.in_bag_, strict=True):
        if len(out := np.flatnonzero(copies == 0)):
            donors = np.argsort(keys.random(len(out)))
            falls.append(definition.falls_in_accuracy(member, X[out], y[out], donors))
            if (y[out] == 0).any():
                truth = np.where(y[out] == 0, 0, -1)
                fall = definition.falls_in_accuracy(member, X[out], truth, donors)
                falls_in_0.append(np.divide(fall, np.mean(y[out] == 0)))
    importance = model.permutation_importance(random_state=5)
    assert_allclose(importance.mean, np.mean(falls, axis=0), atol=1e-12)
    assert_allclose(importance.se, np.std(falls, axis=0) / np.sqrt(len(falls)), atol=1e-7)
    assert_allclose(importance.by_class[0], np.mean(falls_in_0 or [0], axis=0), atol=1e-12)


@given(gaussian_samples(), st.sampled_from(ENSEMBLES[:2]))
def test_proximity_is_the_share_of_trees_in_which_two_cases_share_a_leaf(sample, ensemble):
    """Outlier scores and Gini importance are likewise sums over the trees."""
    model, (X, y, new, _) = fitted(ensemble, sample), sample
    same, out = definition.same_leaf(model.estimators_, X), model.in_bag_ == 0
    assert_allclose(model.proximities(), same.mean(axis=0))
    assert_allclose(model.proximities(new), definition.same_leaf(model.estimators_, new).mean(0))
    both = out[:, :, None] & out[:, None, :]
    expected = (same & both).sum(axis=0) / np.maximum(both.sum(axis=0), 1)
    assert_allclose(model.proximities(oob=True), np.maximum(expected, np.eye(len(y))))

    raw = len(y) / (same.mean(axis=0)[y == 0][:, y == 0] ** 2).sum(axis=1)
    if (mad := 1.4826 * np.median(np.abs(raw - np.median(raw)))) > 1e-9:
        assert_allclose(model.outlier_scores()[y == 0], (raw - np.median(raw)) / mad, atol=1e-9)
    splits = [n.split for m in model.estimators_ for _, n in m.root_.walk() if not n.is_leaf]
    gains = np.bincount([s.feature for s in splits], [s.gain for s in splits], X.shape[1])
    assert_allclose(model.gini_importance_, gains / 6)


def test_the_map_puts_cases_that_never_share_a_leaf_one_apart():
    """Three tight groups are the corners of a triangle, which a plane holds exactly."""
    y = np.arange(60) % 3
    points = c.RandomForest(20, random_state=0).fit(y[:, None], y).proximity_map()
    assert_allclose(c.pairwise_distances(points), y[:, None] != y, atol=1e-7)


def test_features_are_drawn_afresh_at_every_node():
    """With one feature a node, each is as likely at the root, and a tree uses several."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 4))
    trees = c.RandomForest(400, 1, random_state=0).fit(X, X[:, 0] > 0).estimators_
    roots = np.bincount([tree.root_.split.feature for tree in trees])
    assert np.abs(roots - 100).max() < 4 * np.sqrt(400 * 3 / 16)
    assert len({n.split.feature for t in trees[:9] for _, n in t.root_.walk() if n.split}) == 4
    assert max(len({n.split.feature for _, n in t.root_.walk() if n.split}) for t in trees) > 1


@pytest.mark.parametrize("model", [c.RandomForest(200, None), c.Bagging(None, 200, "convex")])
def test_identical_columns_share_their_importance(model):
    """Ties between features are broken at random, not by position."""
    X = np.tile(np.arange(20.0)[:, None], 2)
    trees = model.set_params(random_state=0).fit(X, X[:, 0] > 9).estimators_
    assert abs(sum(tree.root_.split.feature for tree in trees) - 100) < 4 * np.sqrt(50)


@fewer
@given(gaussian_samples())
def test_constant_columns_and_late_surrogates_change_no_forest(sample):
    """Constants are never drawn. Surrogates are added to the trees as they stand."""
    X, y, new, _ = sample
    forest = c.RandomForest(8, random_state=0)
    expected = forest.fit(X, y).predict_proba(new)
    assert_array_equal(forest.predict_proba([*new, new[0] * np.nan])[:-1], expected)
    padding = ((0, 0), (0, 30))
    assert_array_equal(
        forest.fit(np.pad(X, padding), y).predict_proba(np.pad(new, padding)), expected
    )


@fewer
@given(st.one_of(gaussian_samples(), wide_samples()))
def test_parametric_samples_have_the_mean_and_covariance_of_their_class(sample):
    """Also when that covariance is singular. Each entry is within five standard errors."""
    X, y, _, rng = sample
    drawn = np.vstack([each.made_up_X()[y == 0] for each in parametric(X, y, 300, rng)])
    sds = X[y == 0].std(axis=0, ddof=1)
    assert (np.abs(drawn.mean(0) - X[y == 0].mean(0)) < 5 * sds / np.sqrt(len(drawn))).all()
    gap = np.cov(drawn.T) - np.cov(X[y == 0].T)
    assert (np.abs(gap) < 5 * np.outer(sds, sds) * np.sqrt(2 / len(drawn))).all()


def test_convex_pseudo_cases_lie_between_two_cases_and_keep_the_class_of_the_first():
    """On the corners of a simplex, the coordinates give the parents away."""
    sample = convex(np.eye(200), 0.4, np.random.default_rng(0))
    X, y, copies = sample.made_up_X(), sample.rows, sample.copies(200)
    assert_allclose(X.sum(axis=1), 1)
    assert 0.6 <= X[np.arange(200), y].min() < 0.62
    assert_array_equal(copies > 0, X.any(axis=0))


def test_a_member_that_cross_validates_never_tests_on_copies_of_its_learning_cases():
    """So on noise its folds show no skill, and it prunes to the root or near it."""
    X, y = np.random.default_rng(0).normal(size=(200, 3)), np.arange(200) % 2
    tree = c.ClassificationTree(prune="1se", folds=5)
    for model in (c.Bagging(tree, 9, random_state=0), c.AdaBoost(tree, 3, True, random_state=0)):
        risks = [member.pruning_path_.cv_risk[-1] for member in model.fit(X, y).estimators_]
        assert np.mean(risks) > 0.4


def test_the_parametric_bootstrap_has_no_out_of_bag_cases_and_says_so(diabetes):
    """Every case shapes the Gaussian of its class."""
    model = c.Bagging(c.LDA(), 5, "parametric", random_state=0).fit(diabetes.X, diabetes.y)
    assert "No case is out of the bag" in model.summary()
    with pytest.raises(ValueError, match="Every case influenced every member"):
        model.permutation_importance()
    assert not hasattr(model, "oob_error_")


@pytest.mark.parametrize("model", [c.RandomForest(300), c.Bagging(c.KNN(1), 40)])
def test_an_executor_changes_nothing(model, diabetes):
    """Each member has its own seed."""
    X, y = diabetes.X, diabetes.y
    expected = model.set_params(random_state=3).fit(X, y).oob_votes_
    with ThreadPoolExecutor(2) as pool:
        assert_array_equal(c.clone(model).set_params(executor=pool).fit(X, y).oob_votes_, expected)


@given(gaussian_samples(features=(2, 2)))
def test_classical_scaling_recovers_points_of_a_plane_about_their_mean(sample):
    """Centring the squared distances on both sides leaves the inner products of centred points."""
    distances = c.pairwise_distances(sample.X)
    points = principal_coordinates(distances.copy())
    assert_allclose(c.pairwise_distances(points), distances, atol=1e-5)
    assert_allclose(points.mean(axis=0), 0, atol=1e-5)


@pytest.mark.parametrize(
    "model",
    [
        c.RandomForest(),
        c.Bagging(),
        c.Bagging(c.ClassificationTree(prune="min", folds=3)),
        c.Bagging(resample="convex"),
        c.AdaBoost(c.ClassificationTree(max_depth=2, max_features=1)),
        c.AdaBoost(resample=True),
    ],
)
def test_a_member_depends_on_the_seed_and_its_place_alone(model, diabetes, monkeypatch):
    """So a larger ensemble starts with the members of a smaller one, in batches of any size."""
    X, y = diabetes.X, diabetes.y

    def first_members(size):
        ensemble = c.clone(model).set_params(n_estimators=size, random_state=7).fit(X, y)
        return [(m.rules(), m.apply(X).tolist()) for m in ensemble.estimators_[:4]]

    expected = first_members(4)
    assert len({rules for rules, _ in expected}) > 1
    assert first_members(11) == expected
    monkeypatch.setattr("classics.trees.cases.BATCH", 1)
    assert first_members(6) == expected


@given(gaussian_samples())
def test_an_ensemble_predicts_from_the_members_that_it_shows(sample):
    """Drop some, and they stop voting."""
    model = fitted(c.RandomForest(6), sample)
    model.estimators_ = model.estimators_[4:1:-1]
    votes = definition.votes(model.estimators_, sample.new, sample.K)
    assert_allclose(model.predict_proba(sample.new), votes / 3)
