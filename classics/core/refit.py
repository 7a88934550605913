"""Fit a fresh copy of an estimator to part of the data, as every resampling method must."""

from typing import Any

import numpy as np

from classics.core.decision import class_priors, loss_matrix
from classics.core.estimator import clone, takes
from classics.core.table import Table
from classics.numerics.arrays import Array


class OnlyClass:
    """Stands in for a classifier whose learning set held a single class."""

    def __init__(self, label: Array) -> None:
        self.classes_ = label

    def predict(self, X: Array) -> Array:
        return self.classes_.repeat(len(X))

    def predict_proba(self, X: Array) -> Array:
        return np.ones((len(X), 1))

    def decision_function(self, X: Array) -> Array:
        return np.zeros((len(X), 1))


def refit(
    estimator: Any,
    X: Table,
    y: Array,
    classes: Array | None,
    seed: int,
    groups: Array | None = None,
    **options: Any,
) -> Any:
    """A copy of the estimator, fitted to these cases. With `classes`, y holds positions in it.

    The copy gets the seed wherever its own `random_state` is None. If the cases lack a
    class, its priors and loss are cut down to the classes that they have. A `fit` that takes
    `groups` gets them: tested on replicates of what it had learned, it would choose to overfit.
    """
    model = clone(estimator)
    params = model.get_params()
    changes: dict[str, Any] = {
        key: seed for key, value in params.items() if _is(key, "random_state") and value is None
    }
    if groups is not None and 1 < len(np.unique(groups)) < len(groups) and takes(model, "groups"):
        options["groups"] = groups
    if classes is not None:
        present = np.bincount(y, minlength=len(classes)) > 0
        if present.sum() == 1:
            return OnlyClass(classes[present])
        if not present.all():
            changes |= _for_present_classes(params, classes, present)
        y = classes[y]
    if changes:
        model.set_params(**changes)
    return model.fit(X, y, **options)


def own_folds(estimator: Any) -> dict[str, Any]:
    """The `folds` of an estimator or its steps, but not of an estimator that it resamples."""
    params = estimator.get_params().items()
    return {key: folds for key, folds in params if _is(key, "folds") and "estimator__" not in key}


def _for_present_classes(params: dict[str, Any], classes: Array, present: Array) -> dict[str, Any]:
    changes = {}
    for key, value in params.items():
        if value is None or isinstance(value, str):
            continue
        if _is(key, "priors"):
            kept = class_priors(value, classes, present)[present]
            changes[key] = kept / kept.sum()
        elif _is(key, "loss"):
            changes[key] = loss_matrix(value, len(classes), classes)[np.ix_(present, present)]
    return changes


def _is(key: str, name: str) -> bool:
    return key.rpartition("__")[2] == name


def predicted_codes(model: Any, X: Table, classes: Array) -> Array:
    """A model's predictions, as positions in `classes`."""
    return np.searchsorted(classes, model.predict(X))


def all_probabilities(model: Any, X: Table, classes: Array) -> Array:
    """(n, K) probabilities, with 0 in the column of a class that the model never saw."""
    probabilities = np.zeros((len(X), len(classes)))
    probabilities[:, np.searchsorted(classes, model.classes_)] = model.predict_proba(X)
    return probabilities
