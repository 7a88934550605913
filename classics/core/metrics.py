"""Measures of how well predictions agree with the truth. Each takes (truth, prediction)."""

from typing import Any, NamedTuple

import numpy as np

from classics.core.checks import (
    as_numbers,
    as_response,
    as_vector,
    as_weights,
    check_number,
    encode,
    encode_as,
    find_class,
    has_fractions,
)
from classics.core.decision import Loss, loss_matrix
from classics.core.labelled import Predictions, column_labels, positions
from classics.core.text import listing, text_table
from classics.numerics.arrays import Array, Data, log


class ConfusionTable(NamedTuple):
    """`counts[i, j]` cases of class `classes[i]` were called `classes[j]`."""

    counts: Array
    classes: Array

    def __str__(self) -> str:
        rows = ([label, *row] for label, row in zip(self.classes, self.counts, strict=True))
        return text_table(["truth \\ predicted", *self.classes], rows)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.array(self.counts, dtype=dtype)


class PredictiveValues(NamedTuple):
    """The chance that a positive call is right, and that a negative call is."""

    positive: float
    negative: float


def confusion_table(truth: Data, prediction: Data, classes: Data = None) -> ConfusionTable:
    """True classes in rows and predicted ones in columns, sorted unless `classes` is given."""
    truth, prediction = _paired(truth, prediction)
    classes, codes = encode_as(np.concatenate([truth, prediction]), classes)
    K, n = len(classes), len(truth)
    counts = np.bincount(codes[:n] * K + codes[n:], minlength=K * K)
    return ConfusionTable(counts.reshape(K, K), classes)


def error_rate(truth: Data, prediction: Data) -> float:
    """The share of cases that are misclassified."""
    return float(mistakes(truth, prediction).mean())


def mistakes(truth: Data, prediction: Data) -> Array:
    """A mask of the cases that are misclassified."""
    truth, prediction = _paired(truth, prediction)
    return truth != prediction


def accuracy(truth: Data, prediction: Data) -> float:
    """The share of cases that are classified correctly."""
    return 1 - error_rate(truth, prediction)


def balanced_error(truth: Data, prediction: Data) -> float:
    """The mean of the classes' error rates, in which a rare class counts like a common one."""
    truth, prediction = _paired(truth, prediction)
    _, y = encode(truth)
    return float(np.mean(np.bincount(y, truth != prediction) / np.bincount(y)))


def risk(truth: Data, prediction: Data, loss: Loss, classes: Data = None) -> float:
    """The mean of loss[true class, predicted class]."""
    if classes is None and isinstance(prediction, Predictions):
        classes = prediction.classes
    counts, classes = confusion_table(truth, prediction, classes)
    return float((counts * loss_matrix(loss, len(classes), classes)).sum() / counts.sum())


def kappa(truth: Data, prediction: Data) -> float:
    """Cohen's kappa: (agreement − chance agreement) / (1 − chance agreement).

    If truth and prediction are one and the same class throughout, nothing is gained
    over chance, and kappa is 0.
    """
    shares = confusion_table(truth, prediction).counts / len(truth)
    chance = shares.sum(axis=1) @ shares.sum(axis=0)
    return float((np.trace(shares) - chance) / (1 - chance)) if chance < 1 else 0.0


def sensitivity(truth: Data, prediction: Data, positive: Any = None) -> float:
    """The share of the positive cases that are called positive."""
    ill, called = _positives(truth, prediction, positive)
    return _share((ill & called).sum(), ill.sum(), "Sensitivity", "no case is positive")


def specificity(truth: Data, prediction: Data, positive: Any = None) -> float:
    """The share of the negative cases that are called negative."""
    ill, called = _positives(truth, prediction, positive)
    return _share((~ill & ~called).sum(), (~ill).sum(), "Specificity", "no case is negative")


def jaccard(truth: Data, prediction: Data, positive: Any = None) -> float:
    """Of the cases that are positive or called so, the share that are both."""
    ill, called = _positives(truth, prediction, positive)
    return _share((ill & called).sum(), (ill | called).sum(), "Jaccard", "nothing is positive")


def predictive_values(
    truth: Data, prediction: Data, prevalence: float | None = None, positive: Any = None
) -> PredictiveValues:
    """Predictive values by Bayes' theorem, at a prevalence that defaults to the sample's."""
    if prevalence is None:
        prevalence = float(_positives(truth, prediction, positive)[0].mean())
    ill = check_number(prevalence, "prevalence", 0, 1)
    found = ill * sensitivity(truth, prediction, positive)
    cleared = (1 - ill) * specificity(truth, prediction, positive)
    missed, alarmed = ill - found, 1 - ill - cleared
    return PredictiveValues(
        _share(found, found + alarmed, "The predictive value", "no case is called positive"),
        _share(cleared, cleared + missed, "The predictive value", "no case is called negative"),
    )


def log_loss(truth: Data, probabilities: Data, classes: Data = None) -> float:
    """The mean of −log P(true class): infinite if a prediction is certain and wrong.

    `probabilities` has a column for each class, or is the second class's of two. The columns
    of a frame are matched by name.
    """
    if isinstance(probabilities, Predictions) and probabilities.classes is not None:
        probabilities, classes = probabilities.checked_probabilities(), probabilities.classes
    classes, y = encode_as(as_vector(truth, name="truth"), classes)
    P = np.asarray(probabilities, dtype=float)
    if (labels := column_labels(probabilities)) is not None:
        classes, y = np.array(labels), positions(classes, labels, "probabilities")[y]
    elif P.ndim == 1:
        name = getattr(probabilities, "name", None)  # a column of a frame may say whose it is
        is_first = isinstance(name, str) and name == classes[0]
        P = np.column_stack([P, 1 - P] if is_first else [1 - P, P])
    if P.shape != (len(y), len(classes)):
        raise ValueError(
            f"probabilities has shape {P.shape}, for {len(y)} cases of the classes "
            f"{listing(classes)}. If truth lacks a class, pass classes=model.classes_."
        )
    if not ((P >= 0).all() and np.allclose(P.sum(axis=1), 1, atol=1e-5)):
        raise ValueError("probabilities must lie between 0 and 1, and sum to 1 for each case.")
    return float(0.0 - log(P[np.arange(len(y)), y]).mean())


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


def positive_class(classes: Array, positive: Any) -> Any:
    """The class that counts as positive. It may go unnamed only if it is 1 or True."""
    if positive is not None:
        return classes[find_class(positive, classes, "positive")]
    if set(classes.tolist()) <= {0, 1} or set(classes.tolist()) <= {-1, 1}:
        return 1
    raise ValueError(f"Say which of {listing(classes)} is the positive class, with positive=.")


def _paired(truth: Data, prediction: Data) -> tuple[Array, Array]:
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


def _positives(truth: Data, prediction: Data, positive: Any) -> tuple[Array, Array]:
    truth, prediction = _paired(truth, prediction)
    label = positive_class(encode(np.concatenate([truth, prediction]))[0], positive)
    return truth == label, prediction == label


def _share(part: Any, whole: Any, what: str, reason: str) -> float:
    if whole == 0:
        raise ValueError(f"{what} is undefined, because {reason}.")
    return float(part / whole)
