"""ROC and precision-recall curves: a two-class score judged at every threshold at once.

A case is called positive when its score is at least the threshold. Lowering the threshold
through the sorted scores adds cases one by one, so running sums give every point.

`scores` has one number a case, or is a frame with a column for each class.
"""

from typing import Any, NamedTuple

import numpy as np

from classics.assessment.measures import Predictions, positive_class
from classics.core.checks import as_numbers, as_vector, encode
from classics.core.labelled import column_labels, positions
from classics.core.metrics import ScoreCounts, score_counts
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
    counts = _counted(truth, scores, positive)
    thresholds, hits, alarms = _from_the_top(counts)
    x, y = np.append(0, alarms / alarms[-1]), np.append(0, hits / hits[-1])
    return ROCCurve(x, y, np.append(np.inf, thresholds), counts.auc)


def auc(truth: Data, scores: Data, positive: Any = None) -> float:
    """The area under the ROC curve: the chance that a positive case outscores a negative one."""
    classes = scores.classes if isinstance(scores, Predictions) else None
    if positive is None and classes is not None and len(classes) == 2:
        positive = classes[1]  # each class has its own scores, and both give the same area
    return _counted(truth, scores, positive).auc


def precision_recall_curve(truth: Data, scores: Data, positive: Any = None) -> PrecisionRecallCurve:
    """The positive predictive value against sensitivity. Its area is the average precision."""
    thresholds, hits, alarms = _from_the_top(_counted(truth, scores, positive))
    recall, precision = hits / hits[-1], hits / (hits + alarms)
    area = np.diff(recall, prepend=0) @ precision
    return PrecisionRecallCurve(recall, precision, thresholds, float(area))


def _from_the_top(counts: ScoreCounts) -> tuple[Array, Array, Array]:
    """Each threshold, and the positive and the negative cases that reach it."""
    return counts.scores[::-1], counts.positives[::-1].cumsum(), counts.negatives[::-1].cumsum()


def _counted(truth: Data, scores: Data, positive: Any) -> ScoreCounts:
    truth = as_vector(truth, name="truth")
    positive = positive_class(encode(truth)[0], positive)
    is_positive = truth == positive
    if is_positive.all() or not is_positive.any():
        raise ValueError("truth has only one class, and a curve needs positives and negatives.")
    if isinstance(scores, Predictions) and scores.classes is not None:
        scores = scores.scores_for(positive)
    elif len(labels := column_labels(scores) or []) > 1:
        scores = np.asarray(scores)[:, positions([positive], labels, "scores")[0]]
    return score_counts(is_positive, as_numbers(scores, len(truth), "scores"))
