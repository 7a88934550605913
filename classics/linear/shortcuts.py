"""Ways to the elastic net's minimum in less time. The method itself is in elastic_net.py.

Each hands that method a smaller problem with the same minimum, or a better start. They rely on
the penalty being l1 |b| + l2 b² / 2. Where the minimum is not unique they may reach another:
columns that are equal up to sign share their coefficient equally.
"""

from collections.abc import Callable, Iterator
from copy import copy
from typing import NamedTuple

import numpy as np

from classics.linear.families import Family, Gaussian
from classics.numerics.arrays import Array, ratio
from classics.numerics.hessians import NewtonEquations, weighted_gram
from classics.numerics.screening import Screen
from classics.numerics.spans import equal_columns, row_space

ACCURACY = 1e-8  # the gradient that may be left at each λ, in units of the family's scale


class Fit(NamedTuple):
    """Some coefficients, how well they do, and the family's derivatives there."""

    b: Array
    loss: float
    objective: float  # the loss plus the penalty
    slope: Array
    W: Array


def needs_shortcuts(Z: Array, l1: Array, l2: Array) -> bool:
    """Whether Z is large, or has equal columns."""
    return Z.size > 50_000 or len(equal_columns(Z, np.array([l1 + l2, l2]))[0]) < Z.shape[1]


def path_by_shortcuts(
    method: Callable[..., Fit],
    Z: Array,
    family: Family,
    l1: Array,
    l2: Array,
    start: Array,
    lambdas: Array,
    accuracy: float = ACCURACY,
    is_enough: Callable[[list[float]], bool] = lambda _: False,
) -> tuple[Array, Array, list[float]]:
    """`method(Z, family, lam * l1, lam * l2, start)` at falling λ, until the losses are enough.

    It returns a mask of the columns of Z that are used, their b (λ, M, used), and the losses.
    """
    kept, copy_of, signs = equal_columns(Z, tags=np.array([l1 + l2, l2]))
    copies, has_copies = np.bincount(copy_of), len(kept) < Z.shape[1]
    if has_copies:  # one column stands for its copies, and takes the sum of their coefficients
        Z, l1, l2, start = Z[:, kept], l1[kept], l2[kept] / copies, start[:, kept] * copies
    basis, ridge = None, l2[l2 > 0]
    if not l1.any() and len(ridge) > len(Z) and ridge.max() < 1e6 * ridge.min():
        Z, l2, start, basis = _fewer_features(Z, l2, start)
        l1 = np.zeros(len(l2))
    elif isinstance(family, Gaussian) and len(Z) > 2 * Z.shape[1]:
        Z, family = _fewer_cases(Z, family)

    path, losses = [], []
    for columns, fit in _on_working_sets(method, Z, family, l1, l2, start, lambdas, accuracy):
        path.append((columns, fit.b))
        losses.append(fit.loss)
        if is_enough(losses):
            break

    columns, _ = path[-1]  # which start with those of every fit before
    is_used = np.bincount(columns, minlength=Z.shape[1]) > 0
    b = np.array([_padded(each, len(columns)) for _, each in path])[..., columns.argsort()]
    if basis is not None:
        b, is_used = np.tensordot(b, basis, 1), np.ones(len(kept), dtype=bool)
    if has_copies:
        place, is_used = (is_used.cumsum() - 1)[copy_of], is_used[copy_of]
        b = b.take(place[is_used], axis=-1) * (signs / copies[copy_of])[is_used]
    return is_used, b, losses


def _on_working_sets(
    method: Callable[..., Fit],
    Z: Array,
    family: Family,
    l1: Array,
    l2: Array,
    start: Array,
    lambdas: Array,
    accuracy: float,
) -> Iterator[tuple[Array, Fit]]:
    """Most of the lasso's b stay 0. So fit some `columns`, and add more if any has |g| > λ l1."""
    columns, screen = np.flatnonzero(l1 == 0), Screen(Z, scales=ratio(1.0, l1))
    part = Z if len(columns) == len(l1) else Z[:, columns]
    equations, b = NewtonEquations(part), start[:, columns]
    done: list[tuple[float, Array]] = []  # each λ so far, and its b
    typical, soon = float((l1 + l2).mean()), 0.8 if len(Z) < len(l1) else 0.4
    for lam in lambdas.tolist():
        b = _extrapolated(done[-3:], lam, b, l1[columns])
        # Gradients are compared with λ l1, so a tiny penalty needs a finer tolerance.
        tolerance = accuracy * min(max(1e5 * lam * typical / family.scale, 1e-4), 1)
        while True:
            sizes = lam * l1[columns], lam * l2[columns]
            fit = method(part, family, *sizes, b, tolerance, equations)
            b = fit.b
            if len(columns) == len(l1) or not len(screen.above(fit.slope, lam, besides=columns)):
                break
            # Growing copies Z, so take also those that will enter soon, but at most double.
            near = screen.above(fit.slope, soon * lam, besides=columns)
            columns = np.append(columns, near[: max(30, len(columns))])
            part, b = Z[:, columns], _padded(b, len(columns))
            equations = NewtonEquations(part)
        done.append((lam, b))
        yield columns, fit


def _extrapolated(last: list[tuple[float, Array]], lam: float, b: Array, l1: Array) -> Array:
    """If log λ falls in short even steps, the parabola through the last three fits; or else b."""
    if len(last) < 3:
        return b
    (first, oldest), (second, middle), (third, _) = last
    falls = first / second, second / third, third / lam
    if max(falls) > 1.5 or max(falls) - 1 > 1.2 * (min(falls) - 1):
        return b
    guess = 3 * (b - _padded(middle, len(l1))) + _padded(oldest, len(l1))
    return guess * ((guess * b > 0) | (l1 == 0))  # the lasso's b keep their signs, or become 0


def _padded(b: Array, width: int) -> Array:
    """b, with 0 for the columns that have joined the working set since."""
    missing = width - b.shape[1]
    return np.hstack([b, np.zeros((len(b), missing))]) if missing else b


def _fewer_features(Z: Array, l2: Array, start: Array) -> tuple[Array, Array, Array, Array]:
    """For a wide ridge: a new Z, l2 and start, and the `basis` that turns the new b into the old.

    A b outside the span of the n cases would change no score, and only add to the penalty.
    So n combinations of the penalised features stand for them all (ESL 18.3.5).
    """
    free, scales = np.flatnonzero(l2 == 0), ratio(1.0, np.sqrt(l2))
    combinations, axes = row_space(Z * scales)  # scaled so that every l2 is 1
    basis = np.vstack([free[:, None] == np.arange(len(l2)), axes * scales])
    new_l2 = np.append(np.zeros(len(free)), np.ones(len(axes)))
    new_start = _padded(start[:, free], len(basis))
    return np.hstack([Z[:, free], combinations]), new_l2, new_start, basis


def _fewer_cases(Z: Array, family: Gaussian) -> tuple[Array, Gaussian]:
    """Least squares depends only on the cross-products of Z and y, which p + 2 cases can supply."""
    products = weighted_gram(np.vstack([Z.T, family.y / family.scale]).T, family.weights)
    squares, axes = np.linalg.eigh(products)
    cases = (axes * np.sqrt(np.maximum(squares, 0))).T  # casesᵀ cases = products
    fewer = copy(family)
    fewer.y, fewer.weights = cases[None, :, -1] * family.scale, np.ones(len(cases))
    return cases[:, :-1], fewer
