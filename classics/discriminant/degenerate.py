"""What the rules do when a variance is 0 or a covariance is singular. Nothing else is changed.

A feature, or a linear combination of features, is "perfect" if it varies between classes
and not within them.
"""

import numpy as np

from classics.core.checks import warn
from classics.core.text import listing, quoted
from classics.numerics.arrays import EPSILON, Array, Data, ratio
from classics.numerics.moments import column_squares, differ


def is_perfect(variances: Array, means: Array) -> Array:
    """(..., p), from the variances within classes and the (..., K, p) class means."""
    return (variances == 0) & differ(means)


def with_perfect_features(variances: Array, means: Array) -> Array:
    """The (p,) variances, with a tiny one for each perfect feature. A constant feature keeps 0.

    As a variance falls to 0, its feature comes to outweigh all others. A standard deviation
    of 1e-5 times the least gap between class means has that effect and stays finite.
    """
    if variances.all():
        return variances
    perfect = np.flatnonzero(is_perfect(variances, means))
    ordered = np.sort(means[:, perfect], axis=0)
    adjacent = np.stack([ordered[:-1], ordered[1:]], axis=1)  # (K − 1, 2, perfect)
    gaps = np.where(differ(adjacent), np.diff(ordered, axis=0), np.ptp(ordered, axis=0))
    tiny = (1e-5 * gaps.min(axis=0)) ** 2
    if (tiny < 1e-300).any():
        raise ValueError(f"Column {perfect[tiny.argmin()]} is too small to square: rescale it.")
    variances = variances.copy()
    variances[perfect] = tiny
    return variances


def with_perfect_directions(A: Array, X: Array, R: Array, means: Array) -> Array:
    """A, which spheres W = Rᵀ R / (n − K), and a column for each perfect direction that it drops.

    Such a direction gets a tiny variance, so that it decides. One in which the class means agree
    stays dropped. So does a combination of features that is perfect only for want of cases.
    """
    (n, p), K = X.shape, len(means)
    rank = np.count_nonzero(A.any(axis=0))
    if rank == p:
        return A
    variances = column_squares(R) / max(n - K, 1)
    varies = variances > 0
    sds = np.sqrt(with_perfect_features(variances, means))
    gaps = ratio(means - means[0], sds)  # (K, p), in standard deviations
    columns = [A]
    if is_perfect(variances, means).any():  # K directions hold all that such features say
        basis = np.zeros((p, min(K, np.sum(~varies))))
        basis[~varies] = np.linalg.qr(gaps[:, ~varies].T).Q
        columns.append(ratio(basis, sds[:, None]))
    if rank < varies.sum():
        # m different cases give W a rank of m − K at most. Sparse columns may give it less.
        if varies.sum() > n - K and (rank == n - K or rank >= len(set(map(bytes, X))) - K):
            warn(
                "There are more features than cases to estimate their covariance. LDA ignores "
                "the directions that this loses. Select fewer features, or use DLDA."
            )
        else:
            columns.append(_perfect_combinations(A, R, means, np.sqrt(variances)))
    return np.hstack(columns)


def _perfect_combinations(A: Array, R: Array, means: Array, sds: Array) -> Array:
    """(p, m): the directions outside A in which the means differ, each over its tiny sd."""
    kept = sds[:, None] * A  # orthogonal columns, for the standardised features
    kept = ratio(kept, np.linalg.norm(kept, axis=0))
    gaps = ratio(means - means[0], sds)  # (K, p)
    lost = gaps - gaps @ kept @ kept.T
    directions = ratio(np.linalg.svd(lost, full_matrices=False).Vh, sds).T  # (p, K)
    rounding = 1e-7 * (1 + np.abs(gaps).max()) + 4 * EPSILON * ratio(np.abs(means), sds).max()
    columns = []
    for a in directions.T:
        spread = np.sqrt(np.mean((R @ a) ** 2))
        steps = np.diff(np.sort(lost @ (sds * a)))  # from each class mean to the next
        steps = steps[steps > 10 * spread + rounding]
        if len(steps):
            columns.append(a / max(spread, 1e-5 * steps.min()))
    return np.reshape(columns, (len(columns), len(sds))).T


def refuse_huge_covariances(counts: Array, p: int, classes: Array) -> None:
    """Above 500 features, do not spend time and memory on a covariance that must be singular."""
    if p > 500 and counts.min() <= p:
        raise _refusal(classes[counts.argmin()], f"it has {counts.min()} cases for {p} features")


def refuse_singular_classes(A: Array, counts: Array | None, classes: Array, names: Array) -> None:
    """Name the first class whose sphering A[k] has a column of zeros, and say why it has."""
    is_zero_column, is_zero_row = ~A.any(axis=1), ~A.any(axis=2)  # both (K, p)
    for k in np.flatnonzero(is_zero_column.any(axis=1)):
        if counts is not None and counts[k] <= len(names):
            raise _refusal(classes[k], f"it has {counts[k]} cases for {len(names)} features")
        if constant := listing(names[is_zero_row[k]]):
            raise _refusal(classes[k], f"{constant} does not vary in it")
        raise _refusal(classes[k], "the features are collinear in it")


def _refusal(label: object, reason: str) -> ValueError:
    return ValueError(
        f"QDA cannot invert the covariance of class {quoted(label)}: {reason}. "
        "Use fewer features, or DQDA or LDA."
    )


def refuse_overflow(delta: Array) -> Array:
    """The (n, K) discriminants, unless some case has no finite one to compare."""
    if not np.isfinite(delta.max(axis=1)).all():
        raise ValueError("A case is so far from every class that its distances overflow.")
    return delta


def checked_covariances(given: Data, classes: Array, p: int) -> Array:
    """A (K, p, p) copy of covariances that a user gives."""
    covariances = np.array(given, dtype=float)
    if covariances.shape != (len(classes), p, p):
        raise ValueError(f"The covariances must be {len(classes)} × {p} × {p}.")
    for label, S in zip(map(quoted, classes), covariances, strict=True):
        if not (np.isfinite(S).all() and np.abs(S - S.T).max() <= 1e-8 * np.abs(S).max()):
            raise ValueError(f"The covariance of class {label} must be finite and symmetric.")
        scales = ratio(1, np.sqrt(np.abs(S.diagonal())))
        if np.linalg.eigvalsh(scales[:, None] * S * scales)[0] < -1e-8:
            raise ValueError(f"The covariance of class {label} is not positive definite.")
    return covariances
