"""Voting, out-of-bag figures, proximities and boosting, as plain loops over fitted members."""

import numpy as np


def votes(members, X, K, weights=None):
    counts = np.zeros((len(X), K))
    for b, member in enumerate(members):
        for i, said in enumerate(member.predict(X)):
            counts[i, said] += 1 if weights is None else weights[b]
    return counts


def out_of_bag_votes(members, in_bag, X, K):
    counts = np.zeros((len(X), K))
    for member, copies in zip(members, in_bag, strict=True):
        counts[copies == 0] += votes([member], X, K)[copies == 0]
    return counts


def out_of_bag_error(members, in_bag, X, y):
    counts = out_of_bag_votes(members, in_bag, X, y.max() + 1)
    wrong = [row.argmax() != label for row, label in zip(counts, y, strict=True) if row.any()]
    return np.mean(wrong) if wrong else 0.0


def falls_in_accuracy(member, X, y, donors):
    """For each feature: how much accuracy is lost when the cases take it from their donors."""
    falls = []
    for j in range(X.shape[1]):
        permuted = X.copy()
        permuted[:, j] = X[donors, j]
        falls.append(np.mean(member.predict(X) == y) - np.mean(member.predict(permuted) == y))
    return falls


def same_leaf(members, X):
    """(members, n, n)"""
    return np.array(
        [[leaf == leaves for leaf in leaves] for leaves in (m.apply(X) for m in members)]
    )


def boosting_weights(members, X, y):
    """The case weights before each round of SAMME, and after the last."""
    history = [np.full(len(y), 1 / len(y))]
    for member in members:
        wrong = member.predict(X) != y
        error = history[-1][wrong].sum()
        vote = np.log((1 - error) / error) + np.log(y.max())
        weights = history[-1] * np.exp(vote * wrong)
        history.append(weights / weights.sum())
    return history


def componentwise_least_squares(X, y, rounds, step, smoother):
    """The fitted values. `smoother(x)` is the matrix that fits one feature to a response."""
    fitted, matrices = np.full(len(y), y.mean()), [smoother(x) for x in X.T]
    for _ in range(rounds):
        fits = [matrix @ (y - fitted) for matrix in matrices]
        fitted = fitted + step * min(fits, key=lambda fit: np.sum((y - fitted - fit) ** 2))
    return fitted
