"""One split: fit to the learning set, and predict the test set. All resampling is made of this."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from classics.core.arrays import Array, Data, Seed
from classics.core.checks import as_classes, as_numbers, check_count, collected_warnings, warn
from classics.core.estimator import is_estimator
from classics.core.features import as_table
from classics.core.models import is_classifier
from classics.core.refit import all_probabilities, learning_and_test, predicted_codes, refit
from classics.core.splits import generator, random_test_set, seeds
from classics.core.table import Table
from classics.preprocessing.pipeline import Pipeline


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
    features: Array | None = None  # the names of those that reached a pipeline's last step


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
    return Trial(problem, split).run(estimator)


class Trial:
    """One split, on which several estimators are run.

    Pipelines that start with the very same step objects share the work of those steps.
    """

    def __init__(self, problem: Problem, split: Split) -> None:
        self.problem, self.split = problem, split
        self._prepared: dict[tuple[Any, ...], tuple[Any, Any]] = {}

    def run(self, estimator: Any) -> HeldOut:
        """Fit to the learning set, and predict the test set."""
        X, y, classes = self.problem
        y, seed = y[~self.split.test], self.split.seed
        key: tuple[Any, ...] = (getattr(estimator, "_is_pairwise", False),)
        if key not in self._prepared:
            self._prepared[key] = learning_and_test(estimator, X, self.split.test)
        *steps, last = estimator._checked_steps() if type(estimator) is Pipeline else [estimator]
        learning, test = self._prepared[key]
        for step in steps if classes is None or np.ptp(y) else []:
            if (key := (*key, id(step))) not in self._prepared:
                fitted = refit(step, learning, y, classes, seed)
                self._prepared[key] = fitted.transform(learning), fitted.transform(test)
            learning, test = self._prepared[key]

        model = refit(last, learning, y, classes, seed)
        features = getattr(learning, "names", None) if steps else None
        if classes is None:
            return HeldOut(model.predict(test), None, features)
        probabilities = (
            all_probabilities(model, test, classes) if hasattr(last, "predict_proba") else None
        )
        return HeldOut(predicted_codes(model, test, classes), probabilities, features)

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
    problem: Problem, count: int, test_fraction: float, groups: Data, random_state: Seed
) -> list[Split]:
    """Stratified splits. With the same seed, a longer list starts with a shorter one."""
    rng = generator(random_state)
    return [
        Split(random_test_set(problem.strata, test_fraction, rng, groups), seeds(rng, 1)[0])
        for _ in range(check_count(count, "n_splits"))
    ]
