"""The measures of agreement that methods use themselves. Each takes (truth, prediction).

The others are in assessment/measures.py.
"""

from typing import Any, NamedTuple

import numpy as np

from classics.core.checks import (
    as_numbers,
    as_response,
    as_vector,
    as_weights,
    encode,
    encode_as,
    has_fractions,
)
from classics.core.text import listing, text_table
from classics.numerics.arrays import Array, Data


class ConfusionTable(NamedTuple):
    """`counts[i, j]` cases of class `classes[i]` were called `classes[j]`."""

    counts: Array
    classes: Array

    def __str__(self) -> str:
        rows = ([label, *row] for label, row in zip(self.classes, self.counts, strict=True))
        return text_table(["truth \\ predicted", *self.classes], rows)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.array(self.counts, dtype=dtype)


def confusion_table(truth: Data, prediction: Data, classes: Data = None) -> ConfusionTable:
    """True classes in rows and predicted ones in columns, sorted unless `classes` is given."""
    truth, prediction = paired_labels(truth, prediction)
    classes, codes = encode_as(np.concatenate([truth, prediction]), classes)
    K, n = len(classes), len(truth)
    counts = np.bincount(codes[:n] * K + codes[n:], minlength=K * K)
    return ConfusionTable(counts.reshape(K, K), classes)


def error_rate(truth: Data, prediction: Data) -> float:
    """The share of cases that are misclassified."""
    return float(mistakes(truth, prediction).mean())


def mistakes(truth: Data, prediction: Data) -> Array:
    """A mask of the cases that are misclassified."""
    truth, prediction = paired_labels(truth, prediction)
    return truth != prediction


def accuracy(truth: Data, prediction: Data) -> float:
    """The share of cases that are classified correctly."""
    return 1 - error_rate(truth, prediction)


def balanced_error(truth: Data, prediction: Data) -> float:
    """The mean of the classes' error rates, in which a rare class counts like a common one."""
    truth, prediction = paired_labels(truth, prediction)
    _, y = encode(truth)
    return float(np.mean(np.bincount(y, truth != prediction) / np.bincount(y)))


class ScoreCounts(NamedTuple):
    """The distinct scores from the lowest up, and the positive and negative cases at each."""

    scores: Array
    positives: Array
    negatives: Array

    @property
    def auc(self) -> float:
        """The chance that a positive case outscores a negative one, a tie counting half."""
        beaten = self.negatives.cumsum() - self.negatives / 2
        return float(self.positives @ beaten / (self.positives.sum() * self.negatives.sum()))


def score_counts(is_positive: Array, scores: Array, weights: Array | None = None) -> ScoreCounts:
    """Count the cases at each score, or sum their weights."""
    if weights is None:  # then sorting will do, which is quicker than tracing each case
        distinct, totals = np.unique(scores, return_counts=True)
        place = np.searchsorted(distinct, np.sort(scores[is_positive]))
        hits = np.bincount(place, minlength=len(distinct))
        return ScoreCounts(distinct, hits, totals - hits)
    distinct, place = np.unique(scores, return_inverse=True)
    positives = np.bincount(place, weights * is_positive)
    return ScoreCounts(distinct, positives, np.bincount(place, weights * ~is_positive))


def rank_statistic(is_positive: Array, scores: Array, weights: Array) -> float:
    """The AUC with case weights."""
    return score_counts(is_positive, scores, weights).auc


def mean_squared_error(truth: Data, prediction: Data) -> float:
    """The mean of (prediction − truth)²."""
    truth = as_numbers(truth, name="truth")
    return float(np.mean((as_numbers(prediction, len(truth), "prediction") - truth) ** 2))


def r_squared(truth: Data, prediction: Data, sample_weight: Data = None) -> float:
    """1 − MSE / variance of the truth. For a constant truth: 1 if it is met, else 0."""
    truth = as_response(truth, name="truth")
    prediction = as_numbers(prediction, len(truth), "prediction")
    weights = as_weights(sample_weight, len(truth))
    shares = weights / weights.sum()
    shifted = truth - truth[shares.argmax()]  # exactly 0 if it is constant
    error, variance = shares @ (prediction - truth) ** 2, shares @ (shifted - shares @ shifted) ** 2
    return float(1 - error / variance) if variance > 0 else float(error == 0)


def paired_labels(truth: Data, prediction: Data) -> tuple[Array, Array]:
    """Both as checked vectors of classes."""
    truth = as_vector(truth, name="truth")
    prediction = as_vector(prediction, len(truth), "prediction")
    for name, labels in ("prediction", prediction), ("truth", truth):
        if has_fractions(labels):
            raise ValueError(
                f"{name} looks like scores ({listing(labels, 3)}), but this measure needs classes. "
                "auc and log_loss take scores."
            )
    if isinstance(truth[0], str) != isinstance(prediction[0], str):
        raise ValueError(
            f"truth and prediction name the classes differently: {listing(truth[:1])} "
            f"against {listing(prediction[:1])}."
        )
    return truth, prediction
