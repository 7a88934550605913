"""What the rules do when a variance is 0 or a covariance is singular. A first reading can skip it.

A feature is "perfect" if it varies between classes and not within them.
"""

import numpy as np

from classics.core.checks import warn
from classics.core.text import listing, quoted
from classics.numerics.arrays import Array, ratio
from classics.numerics.moments import Moments, differ
from classics.numerics.sphering import Sphering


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


def usable_directions(sphering: Sphering, moments: Moments, names: Array) -> Array:
    """The matrix that spheres the pooled covariance, with more columns for any perfect features.

    Other directions without variance are dropped, with a warning if that loses anything.
    """
    A, variances = sphering.matrix, sphering.diagonal
    if sphering.rank == len(variances):
        return A
    gaps = moments.means - moments.counts @ moments.means / moments.counts.sum()  # (K, p)
    if sphering.rank < np.count_nonzero(variances):
        _warn_of_lost_directions(sphering, gaps, moments.counts.sum() - len(gaps), names)
    if variances.all() or not (perfect := is_perfect(variances, moments.means)).any():
        return A
    sds = np.sqrt(with_perfect_features(variances, moments.means)[perfect])
    basis, _ = np.linalg.qr((gaps[:, perfect] / sds).T)  # K directions hold all that they say
    extra = np.zeros((len(A), basis.shape[1]))
    extra[perfect] = basis / sds[:, None]
    return np.hstack([A, extra])


def _warn_of_lost_directions(sphering: Sphering, gaps: Array, degrees: int, names: Array) -> None:
    """Dropping a direction is harmless unless the class means differ along it."""
    advice = "LDA ignores the directions that this loses. Select fewer features, or use DLDA."
    if np.count_nonzero(sphering.diagonal) > degrees:
        warn(f"There are more features than cases to estimate their covariance. {advice}")
        return
    kept = (gaps @ sphering.matrix) @ sphering.root().T
    is_lost = ratio(np.abs(gaps - kept), np.sqrt(sphering.diagonal)).max(axis=0) > 1e-3
    if is_lost.any():
        warn(f"The features {listing(names[is_lost])} are collinear within classes. {advice}")


def refuse_small_classes(counts: Array, p: int, classes: Array) -> None:
    """A class's covariance is singular unless it has more cases than features."""
    if counts.min() <= p:
        raise _refusal(classes[counts.argmin()], f"it has {counts.min()} cases for {p} features")


def refuse_singular_classes(sphering: Sphering, classes: Array, names: Array) -> None:
    """Name the first class whose covariance has no inverse, and say why."""
    for k in np.flatnonzero(sphering.rank < len(names)):
        if constant := listing(names[sphering.diagonal[k] == 0]):
            raise _refusal(classes[k], f"{constant} does not vary in it")
        raise _refusal(classes[k], "the features are collinear in it")


def _refusal(label: object, reason: str) -> ValueError:
    return ValueError(
        f"QDA cannot invert the covariance of class {quoted(label)}: {reason}. "
        "Use fewer features, or DQDA or LDA."
    )
