"""One split: fit to the learning set, and predict the test set. All resampling is made of this."""

from typing import Any, NamedTuple

import numpy as np

from classics.core.arrays import Array, Data
from classics.core.checks import as_classes, as_numbers
from classics.core.estimator import is_estimator
from classics.core.features import as_table
from classics.core.models import is_classifier
from classics.core.refit import all_probabilities, learning_and_test, predicted_codes, refit
from classics.core.table import Table


class Problem(NamedTuple):
    """Checked data. With `classes`, y holds positions in it; in regression it is None."""

    X: Table
    y: Array
    classes: Array | None

    @property
    def strata(self) -> Array:
        """What a split keeps in proportion."""
        return np.zeros(len(self.y), dtype=int) if self.classes is None else self.y

    def losses(self, y: Array, predictions: Array) -> Array:
        """Case by case: 1 for a wrong class, or the squared error."""
        return (predictions - y) ** 2 if self.classes is None else 1.0 * (predictions != y)

    def labelled(self, y: Array) -> Array:
        """Responses as the user wrote them."""
        return y if self.classes is None else self.classes[y]


class Split(NamedTuple):
    """A mask of the test cases, and the seed for the fit."""

    test: Array
    seed: int


class HeldOut(NamedTuple):
    """What a fit said of the test cases."""

    predictions: Array
    probabilities: Array | None


def as_problem(estimators: list[Any], X: Data, y: Data) -> Problem:
    """The data, as a classification or a regression according to the estimators."""
    for estimator in estimators:
        if not (is_estimator(estimator) and hasattr(estimator, "predict")):
            raise ValueError(f"A model that predicts, such as LDA(), is needed, not {estimator!r}.")
    kinds = {is_classifier(estimator) for estimator in estimators}
    if len(kinds) > 1:
        raise ValueError("Classifiers and regressors cannot be compared with each other.")
    table = as_table(X)
    if kinds == {False}:
        return Problem(table, as_numbers(y, len(table)), None)
    classes, codes = as_classes(y, len(table))
    return Problem(table, codes, classes)


def hold_out(estimator: Any, problem: Problem, split: Split) -> HeldOut:
    """The estimator sees the test cases only after it is fitted, and never their responses."""
    X, y, classes = problem
    learning, test = learning_and_test(estimator, X, split.test)
    model = refit(estimator, learning, y[~split.test], classes, split.seed)
    if classes is None:
        return HeldOut(model.predict(test), None)
    has_probabilities = hasattr(estimator, "predict_proba")
    probabilities = all_probabilities(model, test, classes) if has_probabilities else None
    return HeldOut(predicted_codes(model, test, classes), probabilities)
