"""Small inputs on which other libraries' trees and ensembles have gone wrong."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c

x = np.arange(1.0, 5)[:, None]


@pytest.mark.parametrize("X", [x * 1e-8, x + 1e9, x * 1e-300, 1 + x * 2.0**-52, x * 1e149])
def test_units_and_offsets(X):
    assert_array_equal(c.ClassificationTree().fit(X, [0, 0, 1, 1]).predict(X), [0, 0, 1, 1])


@pytest.mark.parametrize("X", [np.ones((3, 1)), np.full((3, 2), np.nan), [["a"]] * 3])
def test_no_possible_split(X):
    tree = c.ClassificationTree(prune="1se").fit(X, [0, 1, 1])
    assert_allclose(tree.predict_proba(X), [[1 / 3, 2 / 3]] * 3)
    forest = c.RandomForest(random_state=0).fit(X, [0, 1, 1])
    assert_array_equal(forest.predict(X), [1, 1, 1])
    assert not forest.permutation_importance().mean.any()
    assert not forest.outlier_scores().any()


def test_cases_that_are_never_out_of_the_bag_are_left_out():
    X, y = np.r_[0:10, 100:110][:, None], np.repeat([0, 1], 10)
    forest = c.RandomForest(2, random_state=0).fit(X, y)
    assert forest.in_bag_.all(axis=0).any()
    assert forest.oob_error_ == 0
    assert "never out of the bag" in forest.summary()


def test_asymmetric_loss():
    tree = c.ClassificationTree(prune="min", loss=[[0, 1], [5, 0]])
    tree.fit(np.ones((40, 1)), np.repeat([0, 1], [30, 10]))
    assert tree.predict([[1]]) == [1]
    assert_allclose([tree.pruning_path_.risk, tree.pruning_path_.cv_risk], 0.75)


def test_a_very_deep_tree_fits_predicts_prunes_prints_and_pickles(pyplot):
    X, y = np.arange(2400)[:, None], np.arange(2400) % 2
    tree = pickle.loads(pickle.dumps(c.ClassificationTree().fit(X, y)))
    assert tree.depth_ == 2399
    assert_array_equal(tree.predict(X), y)
    assert len(tree.rules().splitlines()) == 2 * 2400 - 1
    assert "2400 leaves" in tree.summary()
    assert c.ClassificationTree(prune=0.01).fit(X, y).n_leaves_ == 1
    assert len(c.plots.plot_tree(tree).texts) < 50


def test_categories_may_be_words_or_declared_numbers_and_new_ones_count_as_missing():
    y, numbers = [0, 0, 1, 1, 1, 0, 0], [3, 3, 6, 6, 6, 70, 70]
    for X, new, categorical in [
        (np.c_[numbers], [[6], [70], [5], [np.nan]], [0]),
        (np.c_[numbers], [[6], [70], [5], [np.nan]], [True]),
        ([[f"v{value}"] for value in numbers], [["v6"], ["v70"], ["v5"], [None]], None),
    ]:
        tree = c.ClassificationTree(categorical=categorical).fit(X, y)
        assert tree.n_leaves_ == 2
        assert_array_equal(tree.predict(new), [1, 0, 0, 0])


def test_thresholds_are_printed_to_enough_digits():
    assert "x0 < 1000000002.5" in c.ClassificationTree().fit(x + 1e9, [0, 0, 1, 1]).rules()


def test_ensembles_take_what_a_tree_takes(heart):
    for model in (
        c.RandomForest(40),
        c.AdaBoost(None, 20),
        c.Bagging(c.ClassificationTree(prune=0.01), 9),
    ):
        fitted = model.set_params(random_state=0).fit(heart.X, heart.y)
        assert pickle.loads(pickle.dumps(fitted)).score(heart.X[:, ::-1], heart.y) > 0.8
        assert fitted.estimators_[0].root_.split.name in heart.feature_names


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (c.ClassificationTree("gin"), "criterion"),
        (c.ClassificationTree(prune="best"), "prune"),
        (c.ClassificationTree(prune=-1), "prune"),
        (c.ClassificationTree(min_leaf=0), "min_leaf"),
        (c.ClassificationTree(categorical=["x1"]), "no column 'x1'"),
        (c.ClassificationTree(categorical=[0]), "300 categories"),
        (c.RandomForest(0), "n_estimators"),
        (c.RandomForest(5, 1.5), "max_features"),
        (c.Bagging(c.Standardize()), "must be a classifier"),
        (c.Bagging(c.KNN(1, "precomputed")), "Precomputed"),
        (c.Bagging(resample="smooth"), "resample"),
    ],
)
def test_a_bad_argument_is_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(np.arange(300)[:, None], np.arange(300) % 2)


def test_proximities_that_cannot_fit_are_refused_at_once():
    with pytest.raises(ValueError, match="8,000 GB"):
        c.RandomForest(2).fit(x, [0, 0, 1, 1]).proximities(np.zeros((1_000_000, 1)))


def test_the_plots_show_the_models_own_numbers(diabetes, pyplot):
    X, y, plots = diabetes.X, diabetes.y, c.plots
    tree = c.ClassificationTree(prune="min", random_state=0).fit(X, y)
    assert len(plots.plot_tree(tree).texts) == 4 * tree.n_leaves_ - 3
    assert_allclose(plots.plot_pruning(tree).lines[0].get_ydata(), tree.pruning_path_.risk)
    forest = c.RandomForest(30, random_state=0).fit(X, y)
    assert plots.plot_oob_error(forest).lines[0].get_ydata()[-1] == forest.oob_error_
    for source in (tree, forest, forest.permutation_importance()):
        assert plots.plot_importance(source).get_yticklabels()[-1].get_text() == "glucose"
    assert plots.plot_importance(source, of_class="overt").get_yticklabels()[-1].get_text() == "fpg"
    for plot in (plots.plot_margins, plots.plot_outliers, plots.plot_proximities):
        assert sum(len(points.get_offsets()) for points in plot(forest).collections) == len(y)
    assert len(plots.plot_votes(forest).patches) == 3
    boosted = c.AdaBoost(None, 9).fit(X, y)
    assert plots.plot_boosting(boosted, X, y).lines[1].get_ydata()[-1] == pytest.approx(
        1 - boosted.score(X, y)
    )
