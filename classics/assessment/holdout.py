"""One split: fit to the learning set, and predict the test set. All resampling is made of this."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from classics.core.checks import (
    as_classes,
    as_numbers,
    as_vector,
    check_count,
    collected_warnings,
    encode,
    warn,
)
from classics.core.decision import bayes_decision
from classics.core.estimator import is_estimator
from classics.core.features import as_table
from classics.core.models import (
    LogOddsClassifier,
    ProbabilisticClassifier,
    ScoringClassifier,
    is_classifier,
)
from classics.core.refit import all_probabilities, predicted_codes, refit
from classics.core.splits import generator, random_test_set, seeds
from classics.core.table import Table
from classics.numerics.arrays import Array, Data, Seed
from classics.preprocessing.pipeline import Pipeline
from classics.preprocessing.wrapper import input_for


class Cases(NamedTuple):
    """Checked data. With `classes`, y holds positions in it; in regression it is None."""

    X: Table
    y: Array
    classes: Array | None
    groups: Array | None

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

    def fitted(self, estimator: Any, seed: int) -> Any:
        """A copy of the estimator, fitted to these cases."""
        return refit(
            estimator, input_for(estimator, self.X), self.y, self.classes, seed, self.groups
        )

    def divided(self, test: Array, is_pairwise: bool) -> tuple[Cases, Table]:
        """The cases outside a mask, and the features of those inside it.

        If X holds distances or a kernel, the columns of the test cases are dropped from both.
        """
        X = self.X
        if is_pairwise:
            if X.shape[0] != X.shape[1]:
                raise ValueError(f"A precomputed X must be square, but has shape {X.shape}.")
            X = X[:, ~test]
        groups = None if self.groups is None else self.groups[~test]
        return Cases(X[~test], self.y[~test], self.classes, groups), X[test]


class Partition(NamedTuple):
    """A mask of the test cases, and the seed for the fit."""

    test: Array
    seed: int


class HeldOut(NamedTuple):
    """What a fit said of the test cases."""

    predictions: Array
    probabilities: Array | None  # (n, K)
    features: Array | None = None  # the names of those that reached a pipeline's last step
    scores: Array | None = None  # (n, K) decision values, of a classifier without probabilities


def as_cases(estimators: list[Any], X: Data, y: Data, groups: Data = None) -> Cases:
    """The data, as a classification or a regression according to the estimators."""
    for estimator in estimators:
        if not (is_estimator(estimator) and hasattr(estimator, "predict")):
            raise ValueError(f"A model that predicts, such as LDA(), is needed, not {estimator!r}.")
    kinds = {is_classifier(estimator) for estimator in estimators}
    if len(kinds) > 1:
        raise ValueError("Classifiers and regressors cannot be compared with each other.")
    table = as_table(X)
    if groups is not None:
        groups = encode(as_vector(groups, len(table), "groups"))[1]
    if kinds == {False}:
        return Cases(table, as_numbers(y, len(table)), None, groups)
    classes, codes = as_classes(y, len(table))
    return Cases(table, codes, classes, groups)


def hold_out(estimator: Any, learning: Cases, test: Table, seed: int) -> HeldOut:
    """The estimator sees the test cases only after it is fitted, and never their responses."""
    model, classes = learning.fitted(estimator, seed), learning.classes
    test = input_for(model, test)
    if classes is None:
        return HeldOut(model.predict(test), None)

    probabilities = scores = None
    if hasattr(estimator, "predict_proba"):
        probabilities = all_probabilities(model, test, classes)
    elif hasattr(estimator, "decision_function"):
        scores = all_scores(model, test, classes)

    is_known = _keeps_the_usual_decision(model) and len(model.classes_) == len(classes)
    if is_known and probabilities is not None:
        predictions = bayes_decision(probabilities, model.loss_)
    elif is_known and scores is not None:
        predictions = scores.argmax(axis=1)
    else:
        predictions = predicted_codes(model, test, classes)
    return HeldOut(predictions, probabilities, scores=scores)


def all_scores(model: Any, X: Table, classes: Array) -> Array | None:
    """(n, K) decision values, with −∞ in the column of a class that the model never saw.

    Of two classes, each has its lead over the other. Values for pairs of classes give None.
    """
    values = np.asarray(model.decision_function(X))
    if values.ndim == 1:
        values = np.column_stack([-values, values])
    if values.shape[1] != len(model.classes_):
        return None
    scores = np.full((len(X), len(classes)), -np.inf)
    scores[:, np.searchsorted(classes, model.classes_)] = values
    return scores


def _keeps_the_usual_decision(model: Any) -> bool:
    """Whether its predictions follow from its probabilities or scores, without being asked for."""
    for base in LogOddsClassifier, ProbabilisticClassifier, ScoringClassifier:
        if isinstance(model, base):
            methods = ("predict", "_decide", "predict_proba", "decision_function")
            return all(
                getattr(type(model), m) is getattr(base, m) for m in methods if hasattr(base, m)
            )
    return False


class Trial:
    """One split, on which several estimators are run.

    Pipelines that start with the very same step objects share the work of those steps.
    """

    def __init__(self, data: Cases, split: Partition) -> None:
        self.data, self.split = data, split
        self._prepared: dict[tuple[int, ...], tuple[Cases, Table]] = {}

    def run(self, estimator: Any) -> HeldOut:
        """Fit to the learning set, and predict the test set."""
        *steps, last = estimator._checked_steps() if type(estimator) is Pipeline else [estimator]
        learning, test = self._after(steps, getattr(estimator, "_is_pairwise", False))
        result = hold_out(last, learning, test, self.split.seed)
        is_named = steps and isinstance(learning.X, Table)
        return result._replace(features=learning.X.names) if is_named else result

    def _after(self, steps: list[Any], is_pairwise: bool) -> tuple[Cases, Table]:
        """The learning and test sets after these steps, each fitted to the learning set alone."""
        key = (is_pairwise, *map(id, steps))
        if key in self._prepared:
            return self._prepared[key]
        if not steps:
            learning, test = self.data.divided(self.split.test, is_pairwise)
        else:
            learning, test = self._after(steps[:-1], is_pairwise)
            if learning.classes is None or np.ptp(learning.y) > 0:  # one class needs no step
                step = learning.fitted(steps[-1], self.split.seed)
                learning = learning._replace(X=step.transform(input_for(step, learning.X)))
                test = step.transform(input_for(step, test))
        self._prepared[key] = learning, test
        return learning, test

    def attempt(self, estimators: Mapping[str, Any]) -> dict[str, HeldOut | str]:
        """Each estimator's predictions, or the reason that it gave for refusing."""
        outcomes: dict[str, HeldOut | str] = {}
        for name, estimator in estimators.items():
            try:
                with collected_warnings() as messages:
                    outcomes[name] = self.run(estimator)
            except ValueError as error:
                outcomes[name] = str(error)
            for message in messages:
                warn(f"{name}: {message}")
        return outcomes


def random_splits(
    data: Cases, count: int, test_fraction: float, random_state: Seed
) -> list[Partition]:
    """Stratified splits. With the same seed, a longer list starts with a shorter one."""
    rng = generator(random_state)
    return [
        Partition(random_test_set(data.strata, test_fraction, rng, data.groups), seeds(rng, 1)[0])
        for _ in range(check_count(count, "n_splits"))
    ]
