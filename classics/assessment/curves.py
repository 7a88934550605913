"""ROC and precision-recall curves: a two-class score judged at every threshold at once.

A case is called positive when its score is at least the threshold. Lowering the threshold
through the sorted scores adds cases one by one, so positions in them give every point.
"""

from typing import Any, NamedTuple

import numpy as np

from classics.core.checks import as_numbers, as_vector, encode
from classics.core.metrics import positive_class
from classics.numerics.arrays import Array, Data


class ROCCurve(NamedTuple):
    """From (0, 0) at an infinite threshold to (1, 1). The area joins the points by lines."""

    false_positive_rate: Array
    true_positive_rate: Array
    thresholds: Array
    area: float


class PrecisionRecallCurve(NamedTuple):
    """One point a threshold. The area is by steps, since lines between the points overstate it."""

    recall: Array
    precision: Array
    thresholds: Array
    area: float


def roc_curve(truth: Data, scores: Data, positive: Any = None) -> ROCCurve:
    """Sensitivity against 1 − specificity. Higher scores must point to `positive`."""
    thresholds, hits, alarms = _counts_by_threshold(truth, scores, positive)
    x, y = np.append(0, alarms / alarms[-1]), np.append(0, hits / hits[-1])
    return ROCCurve(x, y, np.append(np.inf, thresholds), float(np.trapezoid(y, x)))


def auc(truth: Data, scores: Data, positive: Any = None) -> float:
    """The area under the ROC curve: the chance that a positive case outscores a negative one."""
    return roc_curve(truth, scores, positive).area


def precision_recall_curve(truth: Data, scores: Data, positive: Any = None) -> PrecisionRecallCurve:
    """The positive predictive value against sensitivity. Its area is the average precision."""
    thresholds, hits, alarms = _counts_by_threshold(truth, scores, positive)
    recall, precision = hits / hits[-1], hits / (hits + alarms)
    area = np.diff(recall, prepend=0) @ precision
    return PrecisionRecallCurve(recall, precision, thresholds, float(area))


def _counts_by_threshold(truth: Data, scores: Data, positive: Any) -> tuple[Array, Array, Array]:
    truth = as_vector(truth, name="truth")
    scores = as_numbers(scores, len(truth), "scores")
    is_positive = truth == positive_class(encode(truth)[0], positive)
    if is_positive.all() or not is_positive.any():
        raise ValueError("truth has only one class, and a curve needs positives and negatives.")
    ordered = np.sort(scores)
    first_of_tie = np.flatnonzero(np.append(True, ordered[1:] > ordered[:-1]))
    thresholds = ordered[first_of_tie]
    hits = is_positive.sum() - np.searchsorted(np.sort(scores[is_positive]), thresholds)
    alarms = len(scores) - first_of_tie - hits
    return thresholds[::-1], hits[::-1], alarms[::-1]
