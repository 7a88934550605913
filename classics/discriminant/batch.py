"""LDA's errors on many small datasets at once, for simulations.

The functions behind LDA accept leading axes, so one call serves all the datasets that have
the same class sizes. Properties: tests/spec/test_discriminants.py.
"""

import numpy as np

from classics.core.decision import bayes_decision
from classics.discriminant import leave_one_out
from classics.discriminant.lda import distances_to_centres
from classics.discriminant.rule import gaussian_posteriors
from classics.discriminant.sphering import Sphering, sphere_within_classes
from classics.numerics.arrays import Array, Data, blocks, indicators
from classics.numerics.moments import Moments, class_moments


def lda_errors(X: Data, y: Data) -> tuple[Array, Array]:
    """The training and leave-one-out errors of `LDA()` on each dataset.

    X is (datasets, n, p), of continuous features. y is (datasets, n), of classes from 0 to K − 1
    with at least two cases each.
    """
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if X.ndim != 3 or y.shape != X.shape[:2] or not np.isfinite(X).all():
        raise ValueError("X must be finite and (datasets, n, p), and y must be (datasets, n).")
    if y.dtype.kind not in "biu":
        raise ValueError("y must hold whole numbers, from 0 to K − 1.")
    y = y.astype(int)
    sizes = indicators(y, y.max() + 1).sum(axis=-1).astype(int)
    if y.min() < 0 or sizes.min() < 2:
        raise ValueError("Every class from 0 to K − 1 needs two cases in every dataset.")
    X = X[np.arange(len(X))[:, None], y.argsort(axis=1, kind="stable")]
    errors = np.empty((2, len(X)))
    for counts in np.unique(sizes, axis=0):
        alike = np.flatnonzero((sizes == counts).all(axis=1))
        for some in blocks(len(alike), X[0].size, 2**18):
            errors[:, alike[some]] = _errors(X[alike[some]], np.arange(len(counts)).repeat(counts))
    return errors[0], errors[1]


def _errors(X: Array, y: Array) -> Array:
    moments, within = _fit(X, y)
    distances, exact = leave_one_out.lda(X, y, moments, within)
    priors = (moments.counts - indicators(y, len(moments.counts)).T) / (len(y) - 1)
    held_out = bayes_decision(gaussian_posteriors(distances, 0.0, priors))
    for i in np.flatnonzero(~exact.all(axis=0)):  # singular without the case, so refit
        some, others = X[~exact[:, i]], np.arange(len(y)) != i
        held_out[~exact[:, i], i] = _decide(some[:, [i]], *_fit(some[:, others], y[others]))[:, 0]
    return np.mean([_decide(X, moments, within) != y, held_out != y], axis=-1)


def _fit(X: Array, y: Array) -> tuple[Moments, Sphering]:
    moments = class_moments(X, y, y.max() + 1, matrices=int(X.shape[-1] <= len(y)))
    if not moments.squares.any(axis=-2).all():
        raise ValueError("A feature is constant within the classes: fit LDA to each dataset.")
    return moments, sphere_within_classes(X, y, moments)


def _decide(X: Array, moments: Moments, within: Sphering) -> Array:
    origin = moments.means[:, :1]
    scores, centres = (X - origin) @ within.matrix, (moments.means - origin) @ within.matrix
    priors = moments.counts / moments.counts.sum()
    return bayes_decision(gaussian_posteriors(distances_to_centres(scores, centres), 0.0, priors))
