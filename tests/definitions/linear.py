"""The elastic net by plain coordinate descent, and the conditions that mark its minimum.

Y is (n, M): the response, the second class's indicator, or all K indicators. B is (p, M).
"""

import numpy as np


def fitted(scores, family):
    if family == "gaussian":
        return scores
    if family == "binomial":
        return np.exp(-np.logaddexp(0, -scores))
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def coordinate_descent(Z, Y, family, lam, alpha):
    """Each coordinate in turn moves to the minimum of a parabola that lies above the loss."""
    (n, p), M = Z.shape, Y.shape[1]
    B, intercept = np.zeros((p, M)), np.zeros(M)
    curvature = {"gaussian": 1, "binomial": 1 / 4, "multinomial": 1 / 2}[family]
    for _ in range(100_000):
        before = np.vstack([B, intercept])
        intercept += (Y - fitted(Z @ B + intercept, family)).mean(axis=0) / curvature
        for j in range(p):
            pull = Z[:, j] @ (Y - fitted(Z @ B + intercept, family)) / n + curvature * B[j]
            shrunk = np.sign(pull) * np.maximum(np.abs(pull) - lam * alpha, 0)
            B[j] = shrunk / (curvature + lam * (1 - alpha))
        if np.abs(np.vstack([B, intercept]) - before).max() < 1e-10:
            return B, intercept
    raise AssertionError("Coordinate descent has not converged.")


def worst_violation(Z, Y, family, lam, alpha, B, scores, weights, factors):
    """0 exactly at a minimum: no gradient is left that the penalty does not balance."""
    residuals = (fitted(scores, family) - Y) * (weights / weights.sum())[:, None]
    l1, l2 = lam * alpha * factors[:, None], lam * (1 - alpha) * factors[:, None]
    gradient = Z.T @ residuals + l2 * B
    excess = np.where(B == 0, np.abs(gradient) - l1, np.abs(gradient + l1 * np.sign(B)))
    return max(excess.max(), np.abs(residuals.sum(axis=0)).max())
