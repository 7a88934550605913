"""The matrices S with fitted values S y, written out."""

import numpy as np


def spline_matrix(x, lam):
    """For distinct x: ∫ f″² = fᵀ Q R⁻¹ Qᵀ f for the natural spline through the values f."""
    order = np.argsort(x)
    h, n = np.diff(x[order]) / np.ptp(x), len(x)
    Q, R = np.zeros((n, n - 2)), np.zeros((n - 2, n - 2))
    for j in range(n - 2):
        Q[order[j : j + 3], j] = 1 / h[j], -1 / h[j] - 1 / h[j + 1], 1 / h[j + 1]
        R[j, j] = (h[j] + h[j + 1]) / 3
        if j > 0:
            R[j, j - 1] = R[j - 1, j] = h[j] / 6
    return np.eye(n) - lam * Q @ np.linalg.solve(R + lam * Q.T @ Q, Q.T)


def local_weights(x, point, q, degree):
    """The row of S for one point."""
    distances = np.abs(x - point)
    weights = np.maximum(1 - (distances / np.sort(distances)[q - 1]) ** 3, 0) ** 3
    powers = (x - point)[:, None] ** np.arange(degree + 1)
    return np.linalg.solve(powers.T * weights @ powers, powers.T * weights)[0]
