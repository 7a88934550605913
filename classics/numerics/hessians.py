"""Zᵀ W Z, and linear systems in it. Each docstring starts with the plain NumPy that it equals."""

from functools import cached_property

import numpy as np

from classics.numerics.arrays import Array, blocks, ratio, squared_norms

JITTER = 1e-12  # on the diagonal, so that a singular system has a solution


def weighted_gram(Z: Array, weights: Array) -> Array:
    """`Z.T @ np.diag(weights) @ Z`, for weights from 0 up. The blocks only save memory.

    >>> weighted_gram(np.array([[1.0, 2.0], [1.0, 0.0]]), np.array([1.0, 4.0])).tolist()
    [[5.0, 2.0], [2.0, 4.0]]
    """
    (n, p), roots = Z.shape, np.sqrt(weights)[:, None]
    gram = np.zeros((p, p))
    for rows in blocks(n, p, at_least=max(4 * p, 256)):
        scaled = Z[rows] * roots[rows]
        gram += scaled.T @ scaled
    return gram


def hessian(Z: Array, W: Array, among: Array | None = None) -> Array:
    """`Z.T @ np.diag(W[0]) @ Z`, for Z (n, p) and W (1, n).

    For W (M, n) it has M × M such blocks, and block (k, l) has the weights
    `(k == l) * W[k] - W[k] * W[l] / W.sum(axis=0)`. A mask `among` (M, p) picks rows and columns.
    """
    if len(W) == 1:
        return weighted_gram(Z if among is None else Z[:, among[0]], W[0])
    k, j = (np.ones((len(W), Z.shape[1])) if among is None else among).nonzero()
    H, roots, shares = np.zeros((len(k), len(k))), np.sqrt(W), W / np.sqrt(W.sum(axis=0))
    edges = k.searchsorted(np.arange(len(W) + 1)).tolist()
    for rows in blocks(len(Z), len(k), at_least=max(4 * len(k), 256)):
        columns = Z[rows].T[j]  # (places, rows)
        for m in range(len(W)):
            block = slice(edges[m], edges[m + 1])
            scaled = columns[block] * roots[m, rows]
            H[block, block] += scaled @ scaled.T
        columns *= shares[k, rows]
        H -= columns @ columns.T
    return H


class NewtonEquations:
    """`solve(W, ridge, v)` is `np.linalg.solve(hessian(Z, W) + np.diag(ridge), v)`, shaped as v.

    With a mask `among` it solves for those places alone, and the others are 0. All the rest is
    speed. A large system may be solved only roughly, which costs Newton's method some more
    steps, to the same end.

    >>> equations = NewtonEquations(np.array([[1.0, 0.0], [1.0, 2.0]]))
    >>> equations.solve(np.ones((1, 2)), np.zeros(2), np.array([[4.0, 6.0]])).round(9)
    array([[1., 1.]])
    """

    def __init__(self, Z: Array) -> None:
        self._Z = Z
        self._is_tall = len(Z) >= max(3 * Z.shape[1], 300) and Z.size > 4000
        self._last: tuple[Array, Array] | None = None  # on tall data: a W, and its whole Hessian
        self._iteration_works = True

    def solve(self, W: Array, ridge: Array, v: Array, among: Array | None = None) -> Array:
        """(M, p), for W (M, n), the ridge (p,) and v (M, p)."""
        x = np.zeros(v.shape)
        diagonal = x + (ridge + JITTER)
        if among is None and v.size > (150 if len(v) == 1 else 60) and self._iteration_works:
            x = self._by_conjugate_gradients(W, diagonal, v)
        else:
            among = np.ones(v.shape, dtype=bool) if among is None else among
            many = 1.3 * W.size
            if v.size > many and np.count_nonzero(diagonal[among] > JITTER) > many:
                x[among] = self._by_woodbury(W, diagonal, v, among)
            else:
                H = self._recent_hessian(W, among) if self._is_tall else hessian(self._Z, W, among)
                H.flat[:: len(H) + 1] += diagonal[among]
                x[among] = np.linalg.solve(H, v[among])
        if len(W) > 1:  # H ignores what is added to a whole column of x: where v does, add nothing
            is_loose = (ridge == 0) & (np.abs(v.sum(axis=0)) < JITTER) & x.all(axis=0)
            x -= x.mean(axis=0) * is_loose
        return x

    def _recent_hessian(self, W: Array, among: Array) -> Array:
        """On tall data forming H is the dearest part, so keep it until a weight moves by half."""
        if self._last is None or (np.abs(W - self._last[0]) > 0.5 * self._last[0]).any():
            self._last = W, hessian(self._Z, W)
        (old_W, H), places = self._last, among.ravel().nonzero()[0]
        return H.take(places, axis=0).take(places, axis=1) * ratio(W.sum(), old_W.sum())

    def _by_woodbury(self, W: Array, diagonal: Array, v: Array, among: Array) -> Array:
        """With more unknowns than rows, solve for r = W Z x, which has M numbers a row.

        Where the diagonal D is not 0, x = (v − Zᵀ r) / D. The few other x are solved for with r.
        """
        Z, (M, n) = self._Z, W.shape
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
        system[: M * n] -= _weighted(W, scores).reshape(len(system), -1).T
        system[M * n :, : M * n] = scores[M * n :].reshape(len(k), M * n)
        solution = np.linalg.solve(system, np.append(_weighted(W, at_zero), v[is_bare]))
        x = (v - solution[: M * n].reshape(M, n) @ Z) * inverse
        x[is_bare] = solution[M * n :]
        return x[among]

    def _by_conjugate_gradients(self, W: Array, diagonal: Array, v: Array) -> Array:
        """From products with H alone. While v is large, a rough x is as useful as an exact one."""
        own = W if len(W) == 1 else W - W**2 / W.sum(axis=0)
        guess = self._squares * own.mean(axis=1)[:, None] + diagonal  # of the system's diagonal
        x, rest = np.zeros(v.shape), v
        direction = rest / guess
        size = np.vdot(rest, direction)
        enough = size * min(max(np.abs(v).max(), 1e-6), 0.03)
        for _ in range(100):
            bent = _weighted(W, direction @ self._Z.T) @ self._Z + diagonal * direction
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


def _weighted(W: Array, scores: Array) -> Array:
    """(..., M, n): each column of scores, times the M × M weights that `hessian` gives it."""
    if len(W) == 1:
        return W * scores
    return W * (scores - (W * scores).sum(axis=-2, keepdims=True) / W.sum(axis=0))
