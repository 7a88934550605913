"""The linear systems of Newton's method, each solved in the way that suits its shape."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from classics.numerics.arrays import Array, blocks, squared_norms
from classics.numerics.spans import weighted_gram

JITTER = 1e-12  # on the diagonal, so that a singular system has a solution


class Curvature(NamedTuple):
    """n matrices W_i = diag(d_i) − u_i u_iᵀ, each M × M. With u, their rows must sum to 0."""

    diagonal: Array  # d, (M, n)
    less_outer: Array | None = None  # u, (M, n)

    def __matmul__(self, change: Array) -> Array:
        """(..., M, n): each W_i times column i."""
        d, u = self
        return d * change if u is None else d * change - u * (u * change).sum(-2, keepdims=True)


class Hessian:
    """H = Zᵀ W Z: the second derivatives by b (M, p) of a sum of functions of b Zᵀ (M, n).

    Vectors are shaped as b. Where exactness would be dear, H and its solutions are only near:
    Newton's method then takes more steps, to the same end.

    >>> hessian, b = Hessian(np.array([[1.0, 0.0], [1.0, 2.0]])), np.zeros((1, 2))
    >>> hessian.update(Curvature(np.ones((1, 2))), b, gradient=b)
    >>> hessian @ np.array([[1.0, 1.0]])
    array([[4., 6.]])
    >>> hessian.solve(np.array([[4.0, 6.0]])).round(9)
    array([[1., 1.]])
    """

    _b: Array
    _gradient: Array

    def __init__(self, Z: Array) -> None:
        self._Z = Z
        self._is_tall = len(Z) >= max(3 * Z.shape[1], 300) and Z.size > 4000
        self._matrix: Array | None = None  # all of H, which is kept only on tall data
        self._iteration_works = True

    def update(self, W: Curvature, b: Array, gradient: Array) -> None:
        """Move to the point b, where the function has this gradient and curvature.

        On tall data, forming H is the dearest part. So an old H that nearly explains the change
        in the gradient is corrected to explain it exactly (BFGS), and kept.
        """
        H, self._matrix = self._matrix, None
        if H is not None:
            step, change = (b - self._b).ravel(), (gradient - self._gradient).ravel()
            expected = H @ step
            if np.abs(change - expected).max() < np.abs(change).max() / 4:
                if min(change @ step, expected @ step) > 1e-8 * (step @ step):
                    H += np.outer(change, change / (change @ step))
                    H -= np.outer(expected, expected / (expected @ step))
                self._matrix = H
        self._W, self._b, self._gradient = W, b, gradient

    def __matmul__(self, x: Array) -> Array:
        return (self._W @ (x @ self._Z.T)) @ self._Z

    def solve(
        self, v: Array, plus_diagonal: Array | float = 0.0, among: Array | None = None
    ) -> Array:
        """x with (H + diag(plus_diagonal)) x = v at the places `among`, and 0 at the others."""
        x = np.zeros(v.shape)
        diagonal = x + (plus_diagonal + JITTER)
        is_large = v.size > (150 if len(v) == 1 else 60)
        if among is None and is_large and self._iteration_works and np.any(plus_diagonal):
            x = self._by_conjugate_gradients(v, diagonal)
        else:
            among = np.ones(v.shape, dtype=bool) if among is None else among
            many = 1.3 * self._W.diagonal.size
            if v.size > many and np.count_nonzero(diagonal[among] > JITTER) > many:
                x[among] = self._by_woodbury(v, diagonal, among)
            else:
                system = self._part(among)
                system.flat[:: len(system) + 1] += diagonal[among]
                x[among] = np.linalg.solve(system, v[among])
        if self._W.less_outer is not None:
            # H ignores what is added to a whole column of x. Where v does too, add nothing.
            is_loose = (diagonal[0] == JITTER) & (np.abs(v.sum(axis=0)) < JITTER) & x.all(axis=0)
            x -= x.mean(axis=0) * is_loose
        return x

    def _part(self, among: Array) -> Array:
        """A copy of these rows and columns of H."""
        if not self._is_tall:
            return self._formed(among)
        if self._matrix is None:
            self._matrix = self._formed(np.ones(among.shape, dtype=bool))
        places = among.ravel().nonzero()[0]
        return self._matrix.take(places, axis=0).take(places, axis=1)

    def _formed(self, among: Array) -> Array:
        Z, (d, u) = self._Z, self._W
        if len(d) == 1:
            return weighted_gram(Z if self._is_tall else Z[:, among[0]], d[0])
        k, j = among.nonzero()
        H, ends = np.zeros((len(k), len(k))), among.sum(axis=1).cumsum()
        for rows in blocks(len(Z), len(k), at_least=max(4 * len(k), 256)):
            columns = Z[rows].T[j]  # (places, rows)
            for m, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
                scaled = columns[start:end] * np.sqrt(d[m, rows])
                H[start:end, start:end] += scaled @ scaled.T
            if u is not None:
                columns *= u[k, rows]
                H -= columns @ columns.T
        return H

    def _by_woodbury(self, v: Array, diagonal: Array, among: Array) -> Array:
        """With more unknowns than rows, solve for r = W Z x, which has M numbers a row.

        Where the diagonal D is not 0, x = (v − Zᵀ r) / D. The few other x are solved for with r.
        """
        Z, (M, n) = self._Z, self._W.diagonal.shape
        is_bare = among & (diagonal == JITTER)
        inverse, (k, j) = (among & ~is_bare) / diagonal, is_bare.nonzero()
        # The scores Z x, as a linear function of the unknowns, and what is left at 0.
        scores = np.zeros((M * n + len(k), M, n))
        for m in range(M):
            scaled = Z[:, among[m]] * np.sqrt(inverse[m, among[m]])
            scores[m * n : (m + 1) * n, m] = -(scaled @ scaled.T)
        scores[M * n + np.arange(len(k)), k] = Z.T[j]
        at_zero = (v * inverse) @ Z.T

        system = np.diag(np.append(np.ones(M * n), diagonal[is_bare]))
        system[: M * n] -= (self._W @ scores).reshape(len(system), -1).T
        system[M * n :, : M * n] = scores[M * n :].reshape(len(k), M * n)
        solution = np.linalg.solve(system, np.append(self._W @ at_zero, v[is_bare]))
        x = (v - solution[: M * n].reshape(M, n) @ Z) * inverse
        x[is_bare] = solution[M * n :]
        return x[among]

    def _by_conjugate_gradients(self, v: Array, diagonal: Array) -> Array:
        """From products with H alone. While v is large, a rough x is as useful as an exact one."""
        d, u = self._W
        guess = self._squares * (d if u is None else d - u**2).mean(axis=1)[:, None] + diagonal
        x, rest = np.zeros(v.shape), v
        direction = rest / guess
        size = np.vdot(rest, direction)
        enough = size * min(max(np.abs(v).max(), 1e-6), 0.03)
        for _ in range(100):
            bent = self @ direction + diagonal * direction
            length = size / np.vdot(direction, bent)
            x, rest = x + length * direction, rest - length * bent
            before, size = size, np.vdot(rest, rest / guess)
            if size <= enough:
                return x
            direction = rest / guess + size / before * direction
        self._iteration_works = False
        return x

    @cached_property
    def _squares(self) -> Array:
        return squared_norms(self._Z.T)
