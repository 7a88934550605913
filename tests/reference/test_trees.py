"""Trees against rpart, forests against randomForest, and AdaBoost against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.core.features import as_table
from tests.reference import values

R = values("trees")
OPTIONS = {
    "diabetes": {"max_depth": 2},
    "heart_loss": {"priors": [0.7, 0.3], "loss": [[0, 1], [4, 0]]},
    "entropy": {"criterion": "entropy"},
}


@pytest.fixture(params=list(R["trees"]))
def case(request, diabetes, heart):
    name = request.param
    if name.startswith(("diabetes", "heart")):
        data = diabetes if name == "diabetes" else heart
        X, y = data.X, data.y
    else:
        *columns, y = (
            made := R["complete" if name in ("complete", "entropy") else "made"]
        ).values()
        X = as_table(np.array(columns, dtype=object).T)
        X = c.Table(X, list(made)[:-1], X.levels)
    options = {"min_split": 30, "min_leaf": 10, "max_depth": 3} | OPTIONS.get(name, {})
    tree = c.ClassificationTree(folds=np.arange(1, len(y) + 1) % 5, **options)
    return name, tree.fit(X, y, R["trees"][name]["weights"]), X, R["trees"][name]


def test_leaves_probabilities_and_classes_equal_rparts(case):
    _, tree, X, theirs = case
    pairs = set(zip(tree.apply(X), theirs["leaf"], strict=True))
    assert len(pairs) == tree.n_leaves_ == len(set(theirs["leaf"]))
    assert_allclose(tree.predict_proba(X), theirs["probabilities"], atol=1e-12)
    assert_array_equal(tree.predict(X), theirs["class"])


def test_splits_surrogates_and_importance_equal_rparts(case):
    """On the heart data rpart lets one surrogate, on `rest ECG`, send a single case one way."""
    _, tree, _, theirs = case
    ours = []
    for _, node in tree.root_.walk():
        for split in [] if node.is_leaf else [node.split, *node.surrogates]:
            ours.append((split.name, round(split.gain, 8), round(split.threshold or 0, 8)))
    expected = [
        (
            s["name"],
            round(s["adj"] or s["improve"], 8),
            round(s["index"], 8) * (abs(s["ncat"]) == 1),
        )
        for s in theirs["splits"]
        if s["name"] != "rest ECG"
    ]
    assert sorted(ours) == sorted(expected)
    importance = [theirs["importance"].get(name, 0) for name in tree.feature_names_]
    others = tree.feature_names_ != "rest ECG"
    assert_allclose(tree.importance_[others], np.array(importance)[others])


def test_the_pruning_table_equals_rparts(case):
    name, tree, _, theirs = case
    path, table = (
        tree.pruning_path_,
        {k: [row[k] for row in theirs["table"]] for k in theirs["table"][0]},
    )
    assert_array_equal(path.n_leaves - 1, table["nsplit"])
    assert_allclose(path.risk / path.risk[0], table["rel error"])
    assert_allclose(path.alpha / path.risk[0], table["CP"], atol=1e-12)
    if name != "heart_loss":  # there rpart cross-validates with the transposed loss
        assert_allclose(path.cv_risk / path.risk[0], table["xerror"])
        assert_allclose(path.cv_se / path.risk[0], table["xstd"])


def test_forests_agree_with_random_forest_within_the_noise_of_the_seed(diabetes):
    """The mean of 10 forests against the mean of 20, within four standard errors."""
    runs = []
    for seed in range(10):
        forest = c.RandomForest(random_state=seed).fit(diabetes.X, diabetes.y)
        fall = forest.permutation_importance()
        importances = [*fall.mean, *fall.by_class[2], *forest.gini_importance_, *fall.se]
        closeness = [forest.proximities().mean(), forest.outlier_scores().max()]
        runs.append([forest.oob_error_, *importances, *closeness])
    se = np.sqrt(np.var(runs, axis=0, ddof=1) / 10 + np.square(R["forest"]["sd"]) / 20)
    assert (np.abs(np.mean(runs, axis=0) - R["forest"]["mean"]) <= 4 * se + 1e-12).all()


@pytest.mark.parametrize("K", [2, 3])
def test_adaboost_equals_scikit_learns_round_by_round(K):
    ensemble = pytest.importorskip("sklearn.ensemble")
    rng = np.random.default_rng(0)
    y = np.arange(300) % K
    X = (rng.normal(size=(300, 4)) + 0.7 * np.eye(4)[y]).astype(np.float32)
    ours, theirs = (
        c.AdaBoost(None, 40).fit(X, y),
        ensemble.AdaBoostClassifier(n_estimators=40).fit(X, y),
    )
    assert_allclose(ours.errors_, theirs.estimator_errors_)
    assert_allclose(ours.weights_, theirs.estimator_weights_)
    assert_array_equal(list(ours.staged_predict(X)), list(theirs.staged_predict(X)))
