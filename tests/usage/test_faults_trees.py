"""Loss, weights, groups and pickles in trees and ensembles."""

import pickle
from copy import deepcopy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.trees.response import CRITERIA, gini

R, Tree = np.random.default_rng, c.ClassificationTree
y_rare = 1 * (np.arange(300) < 30)
X_rare = R(0).normal(size=(300, 5)) + np.outer(y_rare, [1.4, 0, 0, 0, 0])
non_events = R(1).normal(size=(2000, 5))
events = non_events + np.array([1.4, 0, 0, 0, 0])
noise = R(0)
X_noise, y_noise = noise.normal(size=(300, 2)), noise.random(300) < 0.2
COSTS = [{"loss": [[0, 1], [9, 0]]}, {"priors": "equal"}]


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize(
    "make",
    [
        lambda **costs: c.RandomForest(200, **costs),
        lambda **costs: c.RandomForest(200, min_leaf=20, **costs),
        lambda **costs: c.Bagging(Tree(**costs)),
        lambda **costs: c.Bagging(Tree(prune="min", folds=3, **costs), 20),
        lambda **costs: c.Bagging(c.LDA(**costs), 20),
        lambda **costs: c.Bagging(c.Pipeline([c.Standardize(), c.LDA(**costs)]), 20),
    ],
)
def test_loss_and_priors_reach_the_decisions_of_an_ensemble(make, costs):
    """The best rule finds 76% of each class. Plain votes find about 10% of the events."""
    model = make(**costs).set_params(random_state=0).fit(X_rare, y_rare)
    assert 0.55 < model.predict(events).mean() < 0.9
    assert model.predict(non_events).mean() < 0.4
    said = c.bayes_decision(model.oob_votes_, model.loss_)
    voted = model.oob_votes_.any(axis=1)
    assert model.oob_error_ == pytest.approx(np.mean((said != y_rare)[voted]))
    assert said[:30].mean() > 0.5
    assert (said != y_rare)[model.suspects()].all()


def test_a_forests_loss_and_priors_are_applied_to_the_plain_votes():
    plain, costly, even = (
        c.RandomForest(50, random_state=0, **costs).fit(X_rare, y_rare) for costs in [{}, *COSTS]
    )
    votes = plain.predict_proba(events)
    assert_array_equal(costly.predict(events), votes[:, 1] > 0.101)
    weighted = votes / [0.9, 0.1]
    assert_allclose(even.predict_proba(events), weighted / weighted.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("costs", COSTS)
def test_boosting_starts_from_the_weights_that_its_learners_costs_imply(costs):
    model = c.AdaBoost(Tree(max_depth=1, **costs), 10, random_state=0).fit(X_rare, y_rare)
    weighted = c.AdaBoost(None, 10, random_state=0).fit(X_rare, y_rare, 1 + 8 * y_rare)
    assert len(model.weights_) == 10
    assert_allclose(model.weights_, weighted.weights_)


@pytest.mark.parametrize("model", [Tree(), c.AdaBoost(Tree(), random_state=0)])
def test_a_weight_of_two_is_two_cases_for_a_surrogate(model):
    model.fit([[1, 1], [2, 2]], [0, 1], sample_weight=[2, 2])
    assert_array_equal(model.predict([[np.nan, 2], [2, np.nan], [np.nan, 1]]), [1, 1, 0])


@pytest.mark.parametrize("weight", [1e-9, 0.01, 7, 1e6])
def test_equal_weights_prune_as_no_weights_do(weight, diabetes):
    plain, weighted = (
        Tree(prune="1se", random_state=0).fit(diabetes.X, diabetes.y, w)
        for w in (None, np.full(145, weight))
    )
    assert_allclose(weighted.pruning_path_.cv_se, plain.pruning_path_.cv_se)
    assert weighted.n_leaves_ == plain.n_leaves_ > 1


MODELS = [
    Tree(),
    Tree(prune="1se"),
    c.RandomForest(10),
    c.Bagging(None, 5),
    c.Bagging(Tree(prune=0.01), 3),
    c.Bagging(None, 3, "convex"),
    c.AdaBoost(None, 5),
    c.AdaBoost(Tree(prune=0.01, max_depth=2), 3, resample=True),
]


@pytest.mark.parametrize("model", MODELS)
def test_a_pickle_holds_no_learning_cases_and_predicts_the_same(model):
    model = c.clone(model).set_params(random_state=0).fit(X_rare, y_rare)
    stored = pickle.dumps(model)
    assert not any(value.tobytes() in stored for value in X_rare.ravel())
    for column in X_rare.T:
        for order in (column.argsort(), column.argsort().argsort()):
            assert not any(order.astype(kind).tobytes() in stored for kind in ("i2", "i4", "i8"))
    new = events[:200].copy()
    if getattr(model, "resample", None) != "convex":
        new[R(2).random(new.shape) < 0.3] = np.nan
    assert_array_equal(pickle.loads(stored).predict_proba(new), model.predict_proba(new))


@pytest.mark.parametrize("model", [Tree(), c.RandomForest(10), c.AdaBoost(None, 5)])
def test_a_missing_value_grows_nothing_again(model, monkeypatch):
    model = c.clone(model).fit(X_rare, y_rare)
    monkeypatch.delattr("classics.trees.growing.best_splits")
    assert model.predict([[np.nan, 0, 0, 0, 0]]) in (0, 1)


def test_surrogates_found_late_are_those_found_while_growing():
    """A column that is all missing is never used, but makes the trees find theirs at once."""
    new = np.where(R(2).random(events.shape) < 0.3, np.nan, events)
    gap = {"pad_width": ((0, 0), (0, 1)), "constant_values": np.nan}
    late = c.RandomForest(10, 3, random_state=0).fit(X_rare, y_rare)
    early = c.clone(late).fit(np.pad(X_rare, **gap), y_rare)
    assert_array_equal(late.predict_proba(new), early.predict_proba(np.pad(new, **gap)))


def test_an_unpickled_model_keeps_its_out_of_bag_figures_and_asks_for_the_cases():
    forest = c.RandomForest(10, random_state=0).fit(X_rare, y_rare)
    loaded = pickle.loads(pickle.dumps(forest))
    assert loaded.summary() == forest.summary()
    assert_array_equal(loaded.margins_, forest.margins_)
    for ask in (loaded.permutation_importance, loaded.proximities, loaded.outlier_scores):
        with pytest.raises(ValueError, match="X="):
            ask()
    importance = loaded.permutation_importance(X=X_rare)
    assert_array_equal(importance.mean, forest.permutation_importance().mean)
    assert_array_equal(loaded.proximities(X_rare, oob=True), forest.proximities(oob=True))
    with pytest.raises(ValueError, match="300 learning cases"):
        loaded.outlier_scores(X_rare[:9])
    with pytest.raises(AttributeError, match="learning cases"):
        pickle.loads(pickle.dumps(Tree().fit(X_rare, y_rare))).pruning_path_  # noqa: B018


def test_what_is_found_late_does_not_change_with_the_callers_arrays():
    def arrays():
        folds, groups = np.arange(300) // 2 % 5, np.arange(300) // 2
        return X_rare.copy(), np.ones(300), folds, groups, np.array([[0.0, 1], [3, 0]])

    def fitted(X, weights, folds, groups, loss):
        return Tree(folds=folds, loss=loss).fit(X, y_rare, weights, groups)

    mine = arrays()
    tree, expected = fitted(*mine), fitted(*arrays())
    for array in mine:
        array[:] = np.arange(array.size).reshape(array.shape)
    assert repr(tree.pruning_path_) == repr(expected.pruning_path_)
    assert_array_equal(tree.importance_, expected.importance_)


def test_copies_and_groups_leave_together():
    """On noise, a case's copy is all that could make a rule look good."""
    members = c.Bagging(c.KNN([1, 25]), 20, random_state=0).fit(X_noise, y_noise).estimators_
    assert {member.k_ for member in members} == {25}

    X, y, groups = X_noise.repeat(2, axis=0), y_noise.repeat(2), np.arange(600) // 2
    tree = Tree(prune="1se", random_state=0)
    assert tree.fit(X, y).n_leaves_ > 20
    assert tree.fit(X, y, groups=groups).n_leaves_ == 1
    assert c.RandomForest(50, random_state=0).fit(X, y, groups).oob_error_ > 0.18
    assert c.Bagging(None, 50, "convex", random_state=0).fit(X, y, groups).oob_error_ > 0.18
    for ensemble in (c.Bagging(c.KNN([1, 25]), 3), c.AdaBoost(c.KNN([1, 25]), 1, True)):
        ensemble.set_params(random_state=0).fit(X, y, groups=groups)
        assert {member.k_ for member in ensemble.estimators_} == {25}


def test_one_weight_moves_the_standard_error_but_little():
    weights = np.full(300, 2.0)
    before = Tree(max_depth=0).fit(X_rare, y_rare, weights).pruning_path_.cv_se
    weights[-1] = 1
    after = Tree(max_depth=0).fit(X_rare, y_rare, weights).pruning_path_.cv_se
    assert_allclose(after, before, rtol=0.05)


def test_an_impurity_sees_only_proportions_and_is_told_if_it_gives_nan(heart, monkeypatch):
    def checked_gini(p):
        assert p.min() >= 0
        assert_allclose(p.sum(axis=0), 1)
        return gini(p)

    monkeypatch.setitem(CRITERIA, "checked", checked_gini)
    monkeypatch.setitem(CRITERIA, "broken", lambda p: np.where(p[0] == 0, np.nan, gini(p)))
    Tree("checked", min_leaf=2).fit(heart.X, heart.y, R(0).exponential(size=303) ** 9)
    with pytest.raises(ValueError, match="impurity gave NaN"):
        Tree("broken").fit(X_rare, y_rare)


def test_a_plain_list_is_explained_by_its_numbered_categories():
    tree = Tree().fit(c.Table(np.c_[[0, 1, 2]], ["grade"], {0: ("1", "2", "5")}), [0, 1, 0])
    assert "grade = 2 (it is 2)" in tree.explain([2])


def test_a_copy_in_memory_can_do_all_that_its_original_can(diabetes):
    tree = c.ClassificationTree(random_state=0).fit(diabetes.X, diabetes.y)
    forest = c.RandomForest(5, random_state=0).fit(diabetes.X, diabetes.y)
    assert repr(deepcopy(tree).pruning_path_) == repr(tree.pruning_path_)
    assert (deepcopy(forest).proximities() == forest.proximities()).all()
