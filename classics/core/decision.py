"""From priors, densities and losses to a decision.

With posteriors P(i | x), and L[i, j] the cost of calling a case of class i class j, the
decision j has the expected loss Σ_i P(i | x) L[i, j]. The Bayes decision minimises it
for every x, and so minimises its average, the risk. If every mistake costs 1, that is
the most probable class. Ties go to the first class.
"""

from typing import Any

import numpy as np

from classics.core.labelled import column_labels, is_labelled, matrix_by_class, vector_by_class
from classics.core.text import listing
from classics.numerics.arrays import TIE, Array, Data

type Priors = Any  # None (class shares), "equal", a mapping by class, or a sequence
type Loss = Any  # None (every mistake costs 1), a K × K matrix, or a frame or mapping by class


def softmax(scores: Array) -> Array:
    """(..., K) probabilities in proportion to exp(scores).

    Scores that only rounding separates from the best become equal to it, so that a tie
    is seen as one whatever the order of the arithmetic.
    """
    scores = np.asfortranarray(scores)  # only for speed
    gaps = scores - scores.max(axis=-1, keepdims=True)
    gaps[gaps > -TIE] = 0
    odds = np.exp(gaps)
    return odds / odds.sum(axis=-1, keepdims=True)


def normalised(weights: Array) -> Array:
    """(..., K) probabilities in proportion to the weights, with ties kept as in `softmax`."""
    most = weights.max(axis=-1, keepdims=True)
    weights = np.where(weights >= most * (1 - TIE), most + (most == 0), weights)
    return weights / weights.sum(axis=-1, keepdims=True)


def bayes_decision(posteriors: Data, loss: Loss = None, classes: Data = None) -> Array:
    """The column of least expected loss, for each row of posteriors."""
    if loss is None:
        return np.asarray(posteriors).argmax(axis=-1)
    expected = expected_loss(posteriors, loss, classes)
    is_least = expected <= expected.min(axis=-1, keepdims=True) * (1 + TIE)
    return is_least.argmax(axis=-1)


def softmax_decision(scores: Array, loss: Loss = None) -> Array:
    """`bayes_decision(softmax(scores), loss)`. Without a loss no exponential is needed."""
    if loss is not None:
        return bayes_decision(softmax(scores), loss)
    scores = np.asfortranarray(scores)  # only for speed
    is_highest = scores - scores.max(axis=-1, keepdims=True) > -TIE
    return is_highest.argmax(axis=-1)  # the first of them


def expected_loss(posteriors: Data, loss: Loss = None, classes: Data = None) -> Array:
    """(..., K): the expected loss of each possible decision, in the columns of `posteriors`.

    A loss by class is matched to the columns of a frame, or else to `classes`.
    """
    P = np.asarray(posteriors, dtype=float)
    return P @ loss_matrix(loss, P.shape[-1], column_labels(posteriors) or classes)


def bayes_risk(posteriors: Data, loss: Loss = None, classes: Data = None) -> float:
    """The expected loss of the Bayes decision, averaged over the cases."""
    return float(expected_loss(posteriors, loss, classes).min(axis=-1).mean())


def loss_matrix(loss: Loss, K: int, classes: Data = None) -> Array:
    """The K × K loss, in the order of the classes; by default 1 for every mistake."""
    if loss is None:
        return 1.0 - np.eye(K)
    matrix = _numbers(matrix_by_class(loss, classes) if is_labelled(loss) else loss, "loss")
    if matrix.shape != (K, K):
        raise ValueError(f"loss must be {K} × {K} for {K} classes, but has shape {matrix.shape}.")
    return matrix


def checked_loss(loss: Loss, classes: Array) -> Array | None:
    """The loss that a model decides by, as a matrix. None stays None."""
    if loss is None:
        return None
    matrix = loss_matrix(loss, len(classes), classes)
    if not matrix.any():
        raise ValueError("loss is all zero, so no decision is better than another.")
    return matrix


def class_priors(priors: Priors, classes: Array, counts: Array) -> Array:
    """The checked priors, in the order of `classes`. `counts` may have leading axes."""
    K = len(classes)
    if priors is None:
        return counts / counts.sum(axis=-1, keepdims=True)
    if isinstance(priors, str):
        if priors != "equal":
            raise ValueError(f"priors must be None, 'equal' or probabilities, not {priors!r}.")
        return np.full(K, 1 / K)
    values = _numbers(vector_by_class(priors, classes) if is_labelled(priors) else priors, "priors")
    if values.shape != (K,):
        raise ValueError(f"priors needs one value for each of the classes {listing(classes)}.")
    if abs(values.sum() - 1) > 1e-6:
        raise ValueError(f"priors must sum to 1, not {values.sum():.7g}.")
    return values / values.sum()


def _numbers(given: Any, name: str) -> Array:
    try:
        values = np.array(given, dtype=float)
    except TypeError, ValueError:
        raise ValueError(f"{name} must be an array of numbers, not {given!r}.") from None
    if not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError(f"{name} must be finite and not negative.")
    return values
