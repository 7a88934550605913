"""The kinds of estimator: classifiers, regressors and preprocessing steps.

Inside a classifier the classes are the numbers 0, …, K − 1; `classes_` holds their names.
"""

from typing import Any

import numpy as np

from classics.core.checks import as_classes, as_response, as_weights
from classics.core.decision import bayes_decision, softmax, softmax_decision
from classics.core.estimator import Estimator
from classics.core.features import as_table
from classics.core.metrics import mistakes, r_squared
from classics.core.table import Table
from classics.core.text import named_numbers
from classics.numerics.arrays import Array, Data, blocks


class Classifier(Estimator):
    """A rule that assigns each case to one of K classes."""

    _estimator_type = "classifier"
    classes_: Array

    def _read_response(self, y: Data, n: int) -> Array:
        self.classes_, codes = as_classes(y, n)
        return codes

    def predict(self, X: Data) -> Array:
        """The class of each case."""
        decisions = self._decide(self._new_cases(X))
        return self.classes_.take(decisions)

    def _decide(self, X: Array) -> Array:
        raise NotImplementedError

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """The share of cases that are classified correctly."""
        is_wrong = mistakes(y, self.predict(X))
        return 1 - float(np.average(is_wrong, weights=as_weights(sample_weight, len(is_wrong))))


class ProbabilisticClassifier(Classifier):
    """A classifier that estimates probabilities or counts votes, then takes the Bayes decision."""

    loss_: Array | None = None

    def predict_proba(self, X: Data) -> Array:
        """(n, K): the probability of each class, in the order of `classes_`."""
        return self._probabilities(self._new_cases(X))

    def _probabilities(self, X: Array) -> Array:
        raise NotImplementedError

    def _decide(self, X: Array) -> Array:
        return bayes_decision(self._probabilities(X), self.loss_)


class LogOddsClassifier(ProbabilisticClassifier):
    """A classifier whose probabilities are the softmax of its scores."""

    def _log_odds(self, X: Array) -> Array:
        """(n, K): the log of each probability, plus any term that the classes share."""
        raise NotImplementedError

    def _probabilities(self, X: Array) -> Array:
        return np.concatenate([softmax(self._log_odds(part)) for part in _in_parts(X)])

    def _decide(self, X: Array) -> Array:
        decisions = [softmax_decision(self._log_odds(part), self.loss_) for part in _in_parts(X)]
        return np.concatenate(decisions)


class ScoringClassifier(Classifier):
    """A classifier that scores the classes, without probabilities, and takes the highest."""

    def decision_function(self, X: Data) -> Array:
        """(n, K) scores; with two classes, (n,): the second's lead over the first."""
        scores = self._scores(self._new_cases(X))
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def _scores(self, X: Array) -> Array:
        raise NotImplementedError

    def _decide(self, X: Array) -> Array:
        return self._scores(X).argmax(axis=1)


class Majority(ProbabilisticClassifier):
    """The baseline: always the commonest class of the learning set."""

    _accepts_missing = _accepts_categories = _scores_poorly = True

    def _learn(self, X: Array, y: Array) -> None:
        self.priors_ = np.bincount(y) / len(y)

    def _probabilities(self, X: Array) -> Array:
        return np.tile(self.priors_, (len(X), 1))

    def _describe(self) -> str:
        return "Shares of the classes:\n" + named_numbers(self.priors_, self.classes_)


class Regressor(Estimator):
    """A rule that predicts a number."""

    _estimator_type = "regressor"

    def _read_response(self, y: Data, n: int) -> Array:
        return as_response(y, n)

    def predict(self, X: Data) -> Array:
        """The predicted response of each case."""
        return self._predict(self._new_cases(X))

    def _predict(self, X: Array) -> Array:
        raise NotImplementedError

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """R²: the share of the variance of y that the predictions explain."""
        return r_squared(y, self.predict(X), sample_weight)


class Transformer(Estimator):
    """A step that is learned from one set of cases and applied, unchanged, to others."""

    def transform(self, X: Data) -> Array:
        """The transformed cases, with their names if they had any."""
        table = as_table(self._transform(self._new_table(X)))
        return table if table.names is not None or table.levels else np.asarray(table)

    def _transform(self, X: Table) -> Array:
        raise NotImplementedError

    def fit_transform(self, X: Data, y: Data = None) -> Array:
        """Learn from the cases, then transform them."""
        return self.fit(X, y).transform(X)

    def _names_out(self, names: Array) -> Data:
        no_values = Table(np.full((1, len(names)), np.nan), names, self.levels_)
        return self._names_of(self._transform(no_values))


def _in_parts(X: Array) -> list[Array]:
    """A few rows at a time, so that the work stays in the processor's cache."""
    return [X[rows] for rows in blocks(len(X), X.shape[1], at_least=32)]


def is_classifier(estimator: Any) -> bool:
    """Whether an estimator, ours or scikit-learn's, predicts classes."""
    if isinstance(estimator, Estimator) or not hasattr(estimator, "__sklearn_tags__"):
        return getattr(estimator, "_estimator_type", "classifier") == "classifier"
    return estimator.__sklearn_tags__().estimator_type != "regressor"
