"""The nearest-neighbour rule, one case and one distance at a time."""

import numpy as np

DISTANCES = {
    "euclidean": lambda a, b: np.sqrt(np.sum((a - b) ** 2)),
    "manhattan": lambda a, b: np.sum(np.abs(a - b)),
    "correlation": lambda a, b: 1 - np.corrcoef(a, b)[0, 1],
}


def vote_shares(X, y, x, k, metric, K, class_weights=1):
    distances = np.array([DISTANCES[metric](x, row) for row in X])
    voters = distances <= np.sort(distances)[k - 1]
    while True:
        votes = np.bincount(y[voters], minlength=K) * class_weights
        nearer = distances < distances[voters].max()
        if np.sum(np.isclose(votes, votes.max(), rtol=1e-10)) == 1 or not nearer.any():
            return votes / votes.sum()
        voters = nearer


def leave_one_out_error(X, y, k, metric):
    wrong = 0
    for i in range(len(y)):
        shares = vote_shares(np.delete(X, i, axis=0), np.delete(y, i), X[i], k, metric, y.max() + 1)
        wrong += np.argmax(shares) != y[i]
    return wrong / len(y)


def leave_group_out_mistakes(X, y, groups, k, metric, class_weights):
    mistakes = []
    for x, label, group in zip(X, y, groups, strict=True):
        others = groups != group
        shares = vote_shares(X[others], y[others], x, k, metric, y.max() + 1, class_weights)
        mistakes.append(np.argmax(shares.round(10)) != label)
    return np.array(mistakes)
