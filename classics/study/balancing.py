"""Deciding by the balanced error, for a method that has no `priors` argument."""

from typing import Any, Self

import numpy as np

from classics.core.decision import normalised
from classics.core.estimator import clone, takes
from classics.core.models import ProbabilisticClassifier
from classics.numerics.arrays import Array, Data


class Balanced(ProbabilisticClassifier):
    """A classifier that acts as if the classes were equally common.

    If it takes case weights, each class gets the same total weight. If not, its probabilities
    are divided by the classes' shares, which moves its threshold.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Data, y: Data = None, groups: Data = None) -> Self:
        """Cases that share a value of `groups` stay together if the estimator resamples."""
        return self._fit(X, y, groups)

    def _learn(self, X: Array, y: Array, groups: Data) -> None:
        rarity = len(y) / (len(self.classes_) * np.bincount(y))  # (K,), 1 if they are balanced
        options = {"groups": groups} if takes(self.estimator, "groups") else {}
        if takes(self.estimator, "sample_weight"):
            options["sample_weight"], self.factors_ = rarity[y], np.ones(len(rarity))
        else:
            self.factors_ = rarity
        self.model_ = clone(self.estimator).fit(X, y, **options)

    def _probabilities(self, X: Array) -> Array:
        return normalised(self.model_.predict_proba(X) * self.factors_)
