"""Measures of a classifier, beyond the error rates in core/metrics.py.

Each takes (truth, prediction).
"""

from typing import Any, NamedTuple

import numpy as np

from classics.core.checks import as_vector, check_number, encode, encode_as, find_class
from classics.core.decision import Loss, loss_matrix
from classics.core.features import LARGEST
from classics.core.labelled import column_labels, positions
from classics.core.metrics import confusion_table, paired_labels
from classics.core.text import listing
from classics.numerics.arrays import Array, Data, log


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


class PredictiveValues(NamedTuple):
    """The chance that a positive call is right, and that a negative call is."""

    positive: float
    negative: float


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


def positive_class(classes: Array, positive: Any) -> Any:
    """The class that counts as positive. It may go unnamed only if it is 1 or True."""
    if positive is not None:
        return classes[find_class(positive, classes, "positive")]
    if set(classes.tolist()) <= {0, 1} or set(classes.tolist()) <= {-1, 1}:
        return 1
    raise ValueError(f"Say which of {listing(classes)} is the positive class, with positive=.")


def _positives(truth: Data, prediction: Data, positive: Any) -> tuple[Array, Array]:
    truth, prediction = paired_labels(truth, prediction)
    label = positive_class(encode(np.concatenate([truth, prediction]))[0], positive)
    return truth == label, prediction == label


def _share(part: Any, whole: Any, what: str, reason: str) -> float:
    if whole == 0:
        raise ValueError(f"{what} is undefined, because {reason}.")
    return float(part / whole)


class Predictions(np.ndarray[Any, Any]):
    """Predicted classes, with the scores behind them for a measure that needs those instead.

    `Tuned` hands these to its metric, so `auc` gets scores even from inside a lambda.
    """

    classes: Array | None = None
    probabilities: Array | None = None  # (n, K)
    scores: Array | None = None  # (n, K): the probabilities, or else the decision values

    def scores_for(self, label: Any) -> Array:
        """(n,): the scores of one class. A class that a fit never saw has the lowest."""
        if self.scores is None:
            raise ValueError("The metric needs predict_proba or decision_function.")
        return self.scores[:, positions([label], self.classes, "scores")[0]].clip(min=-LARGEST)

    def checked_probabilities(self) -> Array:
        """(n, K), if the estimator gave any."""
        if self.probabilities is None:
            raise ValueError("The metric needs an estimator with predict_proba.")
        return self.probabilities
