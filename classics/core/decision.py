"""From priors, densities and losses to a decision.

With posteriors P(i | x), and L[i, j] the cost of calling a case of class i class j, the
decision j has the expected loss Σ_i P(i | x) L[i, j]. The Bayes decision minimises it
for every x, and so minimises its average, the risk. If every mistake costs 1, that is
the most probable class. Ties go to the first class.
"""

from typing import Any

import numpy as np

from classics.core.text import listing
from classics.numerics.arrays import TIE, Array

type Priors = Any  # None (class shares), "equal", a mapping by class, or a sequence
type Loss = Any  # None (every mistake costs 1), or a K × K matrix


def softmax(scores: Array) -> Array:
    """(..., K) probabilities in proportion to exp(scores).

    Scores that only rounding separates from the best become equal to it, so that a tie
    is seen as one whatever the order of the arithmetic.
    """
    behind = scores - scores.max(axis=-1, keepdims=True)
    behind *= behind <= -TIE
    odds = np.exp(behind, out=behind)
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def normalised(weights: Array) -> Array:
    """(..., K) probabilities in proportion to the weights, with ties kept as in `softmax`."""
    most = weights.max(axis=-1, keepdims=True)
    weights = np.where(weights >= most * (1 - TIE), most + (most == 0), weights)
    return weights / weights.sum(axis=-1, keepdims=True)


def bayes_decision(posteriors: Array, loss: Loss = None) -> Array:
    """The position of the class of least expected loss, for each row of posteriors."""
    if loss is None:
        posteriors = np.asarray(posteriors)
        if posteriors.shape[-1] == 2:  # a comparison is far quicker than argmax over short rows
            return (posteriors[..., 1] > posteriors[..., 0]).astype(int)
        return posteriors.argmax(axis=-1)
    expected = expected_loss(posteriors, loss)
    return np.argmax(expected <= expected.min(axis=-1, keepdims=True) * (1 + TIE), axis=-1)


def softmax_decision(scores: Array, loss: Loss = None) -> Array:
    """`bayes_decision(softmax(scores), loss)`. Without a loss no exponential is needed."""
    if loss is not None:
        return bayes_decision(softmax(scores), loss)
    if scores.shape[-1] == 2:
        return (scores[..., 1] - scores[..., 0] >= TIE).astype(int)
    return (scores - scores.max(axis=-1, keepdims=True) > -TIE).argmax(axis=-1)


def expected_loss(posteriors: Array, loss: Loss = None) -> Array:
    """(..., K): the expected loss of each possible decision."""
    posteriors = np.asarray(posteriors, dtype=float)
    return posteriors @ loss_matrix(loss, posteriors.shape[-1])


def bayes_risk(posteriors: Array, loss: Loss = None) -> float:
    """The expected loss of the Bayes decision, averaged over the cases."""
    return float(expected_loss(posteriors, loss).min(axis=-1).mean())


def loss_matrix(loss: Loss, K: int) -> Array:
    """The checked K × K loss; by default 1 for every mistake."""
    if loss is None:
        return 1.0 - np.eye(K)
    matrix = _numbers(loss, "loss")
    if matrix.shape != (K, K):
        raise ValueError(f"loss must be {K} × {K} for {K} classes, but has shape {matrix.shape}.")
    if not matrix.any():
        raise ValueError("loss is all zero, so no decision is better than another.")
    return matrix


def checked_loss(loss: Loss, classes: Array) -> Array | None:
    """As `loss_matrix`, but None stays None, for which decisions are quicker."""
    return None if loss is None else loss_matrix(loss, len(classes))


def class_priors(priors: Priors, classes: Array, counts: Array) -> Array:
    """The checked priors, in the order of `classes`. `counts` may have leading axes."""
    K = len(classes)
    if priors is None:
        return counts / counts.sum(axis=-1, keepdims=True)
    if isinstance(priors, str):
        if priors != "equal":
            raise ValueError(f"priors must be None, 'equal' or probabilities, not {priors!r}.")
        return np.full(K, 1 / K)
    if is_by_class(priors):
        by_class = dict(priors.items())
        if set(by_class) != set(classes.tolist()):
            raise ValueError(
                f"priors names {listing(list(by_class))}, but the classes are {listing(classes)}."
            )
        priors = [by_class[label] for label in classes.tolist()]
    values = _numbers(priors, "priors")
    if values.shape != (K,):
        raise ValueError(f"priors needs one value for each of the classes {listing(classes)}.")
    if abs(values.sum() - 1) > 1e-6:
        raise ValueError(f"priors must sum to 1, not {values.sum():.7g}.")
    return values / values.sum()


def is_by_class(priors: Priors) -> bool:
    """Whether the priors are keyed by class: a mapping, or a pandas Series."""
    return hasattr(priors, "items")


def _numbers(given: Any, name: str) -> Array:
    try:
        values = np.array(given, dtype=float)
    except TypeError, ValueError:
        raise ValueError(f"{name} must be an array of numbers, not {given!r}.") from None
    if not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError(f"{name} must be finite and not negative.")
    return values
