"""LDA's errors on many small datasets at once, for simulations.

The functions that LDA calls accept leading axes, so one call serves all the datasets that have
the same class sizes. `_decide` repeats the steps of lda.py, and a property in
tests/spec/test_discriminants.py fails if the two come to differ.
"""

import numpy as np

from classics.core.decision import softmax_decision
from classics.discriminant.lda import LDA
from classics.discriminant.leave_one_out import (
    means_and_residuals,
    pooled_distances,
    shares_without_each_case,
)
from classics.discriminant.sphering import sphere_large, sphere_wide
from classics.numerics.arrays import Array, Data, blocks, indicators, squared_norms


def lda_errors(X: Data, y: Data) -> tuple[Array, Array]:
    """The training and leave-one-out errors of `LDA()` on each dataset.

    X is (datasets, n, p). y is (datasets, n), of classes from 0 to K − 1 with two cases or more.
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
    distances, is_exact = pooled_distances(X, y)
    held_out = softmax_decision(np.log(shares_without_each_case(y)) - distances / 2)
    for i in np.flatnonzero(~is_exact.all(axis=0)):  # singular without the case, so refit
        some, others = X[~is_exact[:, i]], np.arange(len(y)) != i
        held_out[~is_exact[:, i], i] = _decide(some[:, others], y[others], some[:, [i]])[:, 0]
    return np.mean([_decide(X, y, X) != y, held_out != y], axis=-1)


def _decide(X: Array, y: Array, new: Array) -> Array:
    """(datasets, m): the classes of each dataset's m new cases."""
    (_, n, p), K = X.shape, y.max() + 1
    means, R = means_and_residuals(X, y)
    root = R / np.sqrt(n - K)
    A = sphere_large(root.mT @ root) if p <= n else sphere_wide(root)
    scores, centres = (new - means[:, :1]) @ A, (means - means[:, :1]) @ A
    distances = squared_norms(scores[:, :, None] - centres[:, None])  # (datasets, m, K)
    decisions = softmax_decision(np.log(np.bincount(y) / n) - distances / 2)
    is_odd = (A.any(axis=1).sum(axis=1) < min(p, n - K)) | ~R.any(axis=1).all(axis=1)
    for i in np.flatnonzero(is_odd):  # some direction may be perfect
        decisions[i] = LDA().fit(X[i], y).predict(new[i])
    return decisions
