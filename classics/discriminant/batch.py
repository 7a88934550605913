"""LDA's errors on many small datasets at once, for simulations.

The functions that LDA calls accept leading axes, so one call serves all the datasets that have
the same class sizes. `_fit` and `_decide` repeat the steps of lda.py, and a property in
tests/spec/test_discriminants.py fails if the two come to differ.
"""

import numpy as np

from classics.core.decision import softmax_decision
from classics.discriminant.leave_one_out import pooled_distances, shares_without_each_case
from classics.numerics.arrays import Array, Data, blocks, indicators, squared_norms
from classics.numerics.moments import Moments, class_moments, residuals
from classics.numerics.sphering import Sphering, cross_products, sphere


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
    moments, sphering = _fit(X, y)
    distances, is_exact = pooled_distances(X, y, moments, sphering)
    held_out = softmax_decision(np.log(shares_without_each_case(y)) - distances / 2)
    for i in np.flatnonzero(~is_exact.all(axis=0)):  # singular without the case, so refit
        some, others = X[~is_exact[:, i]], np.arange(len(y)) != i
        refitted = _fit(some[:, others], y[others])
        held_out[~is_exact[:, i], i] = _decide(some[:, [i]], *refitted)[:, 0]
    return np.mean([_decide(X, moments, sphering) != y, held_out != y], axis=-1)


def _fit(X: Array, y: Array) -> tuple[Moments, Sphering]:
    moments = class_moments(X, y)
    if not moments.squares.any(axis=-2).all():
        raise ValueError("A feature is constant within the classes: fit LDA to each dataset.")
    W = cross_products(residuals(X, y, moments), divisor=len(y) - len(moments.counts))
    return moments, sphere(W)


def _decide(X: Array, moments: Moments, sphering: Sphering) -> Array:
    origin = moments.means[:, :1]
    scores, centres = (X - origin) @ sphering.matrix, (moments.means - origin) @ sphering.matrix
    distances = squared_norms(scores[:, :, None] - centres[:, None])  # (datasets, n, K)
    return softmax_decision(np.log(moments.counts / moments.counts.sum()) - distances / 2)
