"""Priors π and a loss matrix L in a tree.

Priors rescale the weight of each class to its prior. A leaf takes the class of least expected
loss. Impurity has no place for a loss, so the search for a split uses Breiman's altered priors,
in proportion to π_i Σ_j L[i, j].
"""

from typing import Any

import numpy as np

from classics.core.decision import bayes_decision, normalised
from classics.numerics.arrays import Array, indicators, ratio
from classics.trees.response import Classes, Impurity


def prior_factors(priors: Array | None, counts: Array) -> Array:
    """(..., K): what to multiply each class by, so that its share of the counts is its prior."""
    return (
        np.ones(counts.shape) if priors is None else _keeping_total(ratio(priors, counts), counts)
    )


def loss_factors(loss: Array, counts: Array) -> Array:
    """(K,): what to multiply each class by, so that it weighs as much as its mistakes cost."""
    return _keeping_total(loss.sum(axis=1), counts)


def _keeping_total(factors: Array, counts: Array) -> Array:
    return factors * ratio(counts.sum(axis=-1), (factors * counts).sum(axis=-1))[..., None]


class ClassesWithCosts(Classes):
    """Classes under priors and a loss. `counts` is the weight of each in the whole learning set."""

    def __init__(self, impurity: Impurity, counts: Array, priors: Array | None, L: Any) -> None:
        super().__init__(len(counts), impurity)
        self.priors, self.L = priors, 1 - np.eye(self.K) if L is None else L
        self.for_priors = prior_factors(priors, counts)
        self.for_loss = loss_factors(self.L, counts * self.for_priors)

    def under_priors(self, y: Array, weights: Array) -> Array:
        counts = weights @ indicators(y, self.K).T  # (trees, K)
        return weights * prior_factors(self.priors, counts)[:, y]

    def for_splitting(self, statistics: Array) -> Array:
        return statistics * np.maximum(self.for_loss, 1e-100)[:, None]  # no case may vanish

    def prediction(self, sums: Array) -> Array:
        return bayes_decision(normalised(sums.T), self.L)

    def risk(self, sums: Array) -> Array:
        return (sums.T @ self.L).min(axis=1)

    def loss(self, y: Array, prediction: Array) -> Array:
        return self.L[y, prediction] * self.for_priors[y]
