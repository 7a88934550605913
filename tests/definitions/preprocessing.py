"""Feature scores and imputation, one feature or one cell at a time."""

import numpy as np


def bss_wss(x, y):
    class_mean = np.array([x[y == label].mean() for label in y])
    return np.sum((class_mean - x.mean()) ** 2) / np.sum((x - class_mean) ** 2)


def t_statistic(a, b):
    pooled = (len(a) * a.var() + len(b) * b.var()) / (len(a) + len(b) - 2)
    return (a.mean() - b.mean()) / np.sqrt(pooled * (1 / len(a) + 1 / len(b)))


def knn_imputed(X, case, j, k):
    """The value for feature j of a new case, learned from X."""
    means, sds = np.nanmean(X, axis=0), np.nanstd(X, axis=0, ddof=1)
    Z = np.nan_to_num((X - means) / sds).T
    r = [Z[j] @ z / np.sqrt((Z[j] @ Z[j]) * (z @ z)) for z in Z]
    observed = [m for m in range(len(case)) if not np.isnan(case[m])]
    neighbours = sorted(observed, key=lambda m: -abs(r[m]))[:k]
    guesses = [r[m] * (case[m] - means[m]) / sds[m] for m in neighbours]
    return means[j] + sds[j] * (np.mean(guesses) if guesses else 0)
