"""Cross-validation as a plain loop, and the curves threshold by threshold."""

import numpy as np

from classics import clone


def held_out(estimator, X, y, folds, method="predict"):
    answers = [None] * len(y)
    for fold in set(folds):
        model = clone(estimator).fit(X[folds != fold], y[folds != fold])
        for i in np.flatnonzero(folds == fold):
            answers[i] = getattr(model, method)(X[[i]])[0]
    return np.array(answers)


def rank_statistic(is_positive, scores):
    """The share of (positive, negative) pairs that are in the right order; a tie counts half."""
    pairs = [(a > b) + (a == b) / 2 for a in scores[is_positive] for b in scores[~is_positive]]
    return np.mean(pairs)


def average_precision(is_positive, scores):
    """The precision at the score of each positive case, averaged."""
    return np.mean([is_positive[scores >= score].mean() for score in scores[is_positive]])
