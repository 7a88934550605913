"""Every estimator that the package exports, found by looking, with arguments that keep it quick."""

import classics as c
from classics.core.estimator import Estimator

ARGUMENTS = {
    "AdaBoost": {"n_estimators": 8},
    "Bagging": {"n_estimators": 9},
    "RandomForest": {"n_estimators": 15},
    "KNN": {"k": 3},
    "ComponentwiseBoosting": {"n_estimators": 30},
    "LocalRegression": {"span": 0.9, "degree": 1},
    "NeuralNetwork": {"size": 2, "decay": 0.5},
    "PenalizedLDA": {"lam": 0.1},
    "Tuned": {"estimator": c.DLDA(), "grid": {"priors": [None, "equal"]}, "folds": 3},
    "LinearRegressionCV": {"folds": 3, "lambdas": [0.3, 0.1, 0.01]},
    "LogisticRegression": {"lam": 0.01, "l1_ratio": 0.5},
    "LogisticRegressionCV": {"folds": 3, "lambdas": [0.1, 0.01], "l1_ratio": 0.5},
    "Pipeline": {"steps": [c.Standardize(), c.SelectFeatures(2), c.DLDA()]},
}
NOT_FITTED = {"GaussianRule"}  # it is given its parameters


def _make(name):
    estimator = getattr(c, name)(**ARGUMENTS.get(name, {}))
    return (
        estimator.set_params(random_state=0)
        if "random_state" in estimator.get_params()
        else estimator
    )


ESTIMATORS = [
    _make(name)
    for name in c.__all__
    if isinstance(getattr(c, name), type)
    and issubclass(getattr(c, name), Estimator)
    and name not in NOT_FITTED
]
CLASSIFIERS = [e for e in ESTIMATORS if getattr(e, "_estimator_type", None) == "classifier"]


def name_of(estimator):
    return type(estimator).__name__


def is_random(estimator):
    return any(key.endswith("random_state") for key in estimator.get_params())


def answer(model, X):
    """The most detailed thing that a fitted estimator says about cases."""
    methods = ("predict_proba", "decision_function", "predict", "transform")
    return getattr(model, next(name for name in methods if hasattr(model, name)))(X)
