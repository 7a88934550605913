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
    """Slices that cut n rows of `width` elements into blocks of about `budget` elements.

    >>> [(rows.start, rows.stop) for rows in blocks(5, 10, budget=20)]
    [(0, 2), (2, 4), (4, 5)]
    """
    step = max(budget // max(width, 1), at_least)
    for start in range(0, n, step):
        yield slice(start, min(start + step, n))


def indicators(y: Array, K: int) -> Array:
    """(..., K, n): 1 where entry i of the (..., n) whole numbers y is k, else 0.

    >>> indicators(np.array([0, 1, 1]), 2)
    array([[1., 0., 0.],
           [0., 1., 1.]])
    """
    return (y[..., None, :] == np.arange(K)[:, None]).astype(float)


def squared_norms(X: Array) -> Array:
    """(...,): the sum of squares along the last axis of (..., p).

    >>> squared_norms(np.array([[3.0, 4.0], [1.0, 0.0]]))
    array([25.,  1.])
    """
    return np.einsum("...j,...j->...", X, X)


def ratio(top: Any, bottom: Any) -> Array:
    """top / bottom, broadcast as usual, and 0 where bottom is 0.

    >>> ratio(np.array([1, 1, 0]), np.array([2, 0, 0]))
    array([0.5, 0. , 0. ])
    """
    return top / np.where(bottom == 0, np.inf, bottom)


def log(x: Array) -> Array:
    """The logarithm of each element, with log 0 = −∞ taken as an answer.

    >>> log(np.array([1.0, 0.0]))
    array([  0., -inf])
    """
    with np.errstate(divide="ignore"):
        return np.log(x)


def capped_exp(x: Array, cap: float) -> Array:
    """The exponential of each element, but at most exp(cap), so that it cannot overflow.

    >>> capped_exp(np.array([-np.inf, 0.0, 1e9]), 0.0)
    array([0., 1., 1.])
    """
    return np.exp(np.minimum(x, cap))


def without_rounding_noise(x: Array) -> Array:
    """Each element to about ten significant digits, so that sorting sees equal values as equal.

    >>> bool(without_rounding_noise(np.array(0.1 + 0.2)) == without_rounding_noise(np.array(0.3)))
    True
    """
    fraction, exponent = np.frexp(x)
    return np.ldexp(np.rint(fraction * 2.0**34), exponent - 34)


def largest(scores: Array, k: int) -> Array:
    """The positions of the k largest of (m,) scores, best first, and a tie to the earliest.

    `np.top_k` leaves the order of ties open.

    >>> largest(np.array([1.0, 5.0, 3.0, 5.0]), 3)
    array([1, 3, 2])
    """
    scores = without_rounding_noise(scores)
    k = min(k, len(scores))
    contenders = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:k]]


def nonzero_by_size(sizes: Array) -> Array:
    """The positions of those of the (m,) sizes that are above 0, the largest first.

    >>> nonzero_by_size(np.array([2, 0, 7]))
    array([2, 0])
    """
    return largest(sizes.astype(float), len(sizes))[: np.count_nonzero(sizes)]
