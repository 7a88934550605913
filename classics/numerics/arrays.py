"""Type names, and the few array idioms that every method uses."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Data = Any  # what users pass: an array, nested lists, a pandas or polars object
type Seed = int | np.random.Generator | None

EPSILON = float(np.finfo(float).eps)
TIE = 1e-10  # numbers this close, relative to their size, differ by rounding alone
CACHE = 2**16  # elements of an array that stays in the processor's cache


def blocks(n: int, width: int, budget: int = CACHE, at_least: int = 1) -> Iterator[slice]:
    """Slices that cut n rows of `width` elements into blocks of about `budget` elements."""
    step = max(budget // max(width, 1), at_least)
    for start in range(0, n, step):
        yield slice(start, min(start + step, n))


def indicators(y: Array, K: int) -> Array:
    """(..., K, n): 1 where case i is in class k. A product with it sums within classes."""
    return (y[..., None, :] == np.arange(K)[:, None]).astype(float)


def squared_norms(X: Array) -> Array:
    """The sum of squares along the last axis."""
    if X.shape[-1] < 32:  # on short rows the calls to BLAS would cost more than they save
        return np.einsum("...j,...j->...", X, X)
    with np.errstate(over="ignore"):
        return np.vecdot(X, X)


def linear_scores(slopes: Array, X: Array) -> Array:
    """`slopes @ X.T`, (K, n). With few features BLAS is twice as quick at its transpose."""
    if X.shape[1] > 100 or len(X) < 100:
        return slopes @ X.T
    return np.ascontiguousarray((X @ np.ascontiguousarray(slopes.T)).T)


def ratio(top: Any, bottom: Any) -> Array:
    """top / bottom, and 0 where bottom is 0."""
    return top / np.where(bottom == 0, np.inf, bottom)


def log(x: Array) -> Array:
    """The logarithm, with log 0 = −∞ taken as an answer."""
    with np.errstate(divide="ignore"):
        return np.log(x)


def capped_exp(x: Array, cap: float) -> Array:
    """exp(min(x, cap)). Overwrites x. Looking at the maximum is far quicker than clipping."""
    if x.max(initial=cap) > cap:
        np.minimum(x, cap, out=x)
    return np.exp(x, out=x)


def without_rounding_noise(x: Array) -> Array:
    """x to ten significant digits, so that sorting sees equal scores as equal."""
    fraction, exponent = np.frexp(x)
    return np.ldexp(np.rint(fraction * 2.0**34), exponent - 34)


def largest(scores: Array, k: int) -> Array:
    """Positions of the k largest scores, best first. Ties go to the earliest."""
    scores = without_rounding_noise(scores)
    k = min(k, len(scores))
    contenders = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:k]]


def nonzero_by_size(sizes: Array) -> Array:
    """Positions of the sizes that are not 0, the largest first."""
    return largest(sizes.astype(float), len(sizes))[: np.count_nonzero(sizes)]
