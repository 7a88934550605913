"""The Gaussian rules, from the density and Bayes' theorem."""

import numpy as np


def log_density(x, mean, covariance):
    distance = (x - mean) @ np.linalg.inv(covariance) @ (x - mean)
    return -(distance + np.log(np.linalg.det(2 * np.pi * covariance))) / 2


def posteriors(new, means, covariances, priors):
    rows = []
    for x in new:
        logs = np.array([log_density(x, m, S) for m, S in zip(means, covariances, strict=True)])
        joint = priors * np.exp(logs - logs.max())
        rows.append(joint / joint.sum())
    return np.array(rows)


def class_means(X, y):
    return np.array([X[y == k].mean(axis=0) for k in np.unique(y)])


def scatter(X):
    return sum(np.outer(x - X.mean(axis=0), x - X.mean(axis=0)) for x in X)


def pooled_covariance(X, y):
    return sum(scatter(X[y == k]) for k in np.unique(y)) / (len(y) - len(np.unique(y)))


def covariances(method, X, y):
    """The covariance that "LDA", "QDA", "DLDA" or "DQDA" gives to each class."""
    if method in ("LDA", "DLDA"):
        full = [pooled_covariance(X, y) for k in np.unique(y)]
    else:
        full = [scatter(X[y == k]) / (np.sum(y == k) - 1) for k in np.unique(y)]
    return [np.diag(np.diag(S)) for S in full] if method.startswith("D") else full


def between_covariance(X, y, priors):
    means = class_means(X, y)
    gaps = means - priors @ means
    return sum(prior * np.outer(gap, gap) for prior, gap in zip(priors, gaps, strict=True))


def fisher_directions(X, y):
    """The eigenvectors of W⁻¹ B by falling eigenvalue, scaled to unit variance within classes."""
    W, B = pooled_covariance(X, y), between_covariance(X, y, np.bincount(y) / len(y))
    values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)
    directions = vectors.real.T[np.argsort(-values.real)][: y.max()]
    return np.array([a / np.sqrt(a @ W @ a) for a in directions]).T


def fisher_rule(X, y, new, n_components):
    A = fisher_directions(X, y)[:, :n_components]
    return [np.argmin([np.sum(((x - m) @ A) ** 2) for m in class_means(X, y)]) for x in new]


def wide_lda_posteriors(X, y, new, priors):
    """With a singular W: the pseudo-inverse of the correlation matrix stands for its inverse."""
    W = pooled_covariance(X, y)
    units = np.sqrt(np.outer(np.diag(W), np.diag(W)))
    precision = np.linalg.pinv(W / units, rcond=1e-10) / units
    distances = np.array([[(x - m) @ precision @ (x - m) for m in class_means(X, y)] for x in new])
    joint = priors * np.exp(-(distances - distances.min(axis=1, keepdims=True)) / 2)
    return joint / joint.sum(axis=1, keepdims=True)


def scaled_between_covariance(X, y):
    """Of the class means, with each feature in its pooled standard deviations; and those."""
    means = np.array([X[y == k].mean(axis=0) for k in y])  # each case's class mean
    sds = np.sqrt(((X - means) ** 2).sum(axis=0) / (len(y) - len(set(y))))
    return np.atleast_2d(np.cov((means / sds).T, bias=True)), sds


def penalized_criterion(beta, between, lam):
    return beta @ between @ beta - lam * np.linalg.eigvalsh(between)[-1] * np.abs(beta).sum()
