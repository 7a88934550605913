"""Cubic B-splines, and the factorisations that keep their digits when knots are uneven."""

import numpy as np

from classics.numerics.arrays import Array, squared_norms


def b_splines(x: Array, knots: Array, derivative: int = 0) -> Array:
    """(n, knots + 2): the cubic B-splines, or a derivative, at points x between the outer knots.

    By de Boor's recurrence, each of degree d is a blend of two of degree d − 1.

    >>> b_splines(np.array([0.5]), knots=np.array([0.0, 1]))
    array([[0.125, 0.375, 0.375, 0.125]])
    """
    t = np.concatenate([knots[:1]] * 3 + [knots] + [knots[-1:]] * 3)
    first = np.clip(knots.searchsorted(x, side="right") - 1, 0, len(knots) - 2)[:, None]
    values = np.ones((len(x), 1))  # only degree + 1 of them are not 0 at any x
    for degree in (1, 2, 3):
        low, high = t[first + np.arange(4 - degree, 4)], t[first + np.arange(4, 4 + degree)]
        is_slope = degree > 3 - derivative  # the slope of a blend is a difference of its two parts
        rising = values * (degree if is_slope else x[:, None] - low) / (high - low)
        falling = -rising if is_slope else values - rising
        values = np.hstack([falling, np.zeros((len(x), 1))])
        values[:, 1:] += rising
    basis = np.zeros((len(x), len(knots) + 2))
    np.put_along_axis(basis, first + np.arange(4), values, axis=1)
    return basis


def add_rows(F: Array, B: Array) -> Array:
    """A matrix G with `G.T @ G = F.T @ F + B.T @ B`, and at most four times as tall as wide."""
    used = B.any(axis=0)  # columns of 0 cost nothing
    root = np.zeros((min(len(B), int(used.sum())), B.shape[1]))
    root[:, used] = np.linalg.qr(B[:, used], mode="r")
    G = np.vstack([F, root])
    return G if len(G) <= 4 * G.shape[1] else np.linalg.qr(G, mode="r")


def diagonalise_both(F: Array, R: Array, balance: float) -> tuple[Array, Array]:
    """T and d, falling, with `(F @ T).T @ (F @ T) = I` and `(R @ T).T @ (R @ T) = diag(d)`.

    That is `scipy.linalg.eigh(R.T @ R, F.T @ F)`, less the directions that F lacks. The rest is
    care about rounding, as is `balance`, a guess at the size of F over that of R.
    """
    # Whiten the sum of the two. They then add up to I, so the axes of one are axes of the other.
    balance = min(balance, 1e3 * np.abs(F).max() / (np.abs(R).max() or 1))
    whitened, lengths, axes = np.linalg.svd(np.vstack([F, balance * R]), full_matrices=False)
    rank = np.count_nonzero(lengths > 1e-13 * lengths[0])
    _, in_R, rotation = np.linalg.svd(whitened[len(F) :, :rank], full_matrices=False)
    in_F = np.sqrt(squared_norms(rotation @ whitened[: len(F), :rank].T))
    seen = in_F > 1e-6
    T = axes[:rank].T / lengths[:rank] @ rotation[seen].T / in_F[seen]
    return T, (in_R[seen] / in_F[seen] / balance) ** 2
