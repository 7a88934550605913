"""The objectives of the support vector machine and of the network."""

import numpy as np

KERNELS = {
    "linear": lambda x, z, gamma: x @ z,
    "polynomial": lambda x, z, gamma: (gamma * x @ z + 1) ** 3,
    "rbf": lambda x, z, gamma: np.exp(-gamma * np.sum((x - z) ** 2)),
}


def kernel_matrix(name, X, Z, gamma):
    return np.array([[KERNELS[name](x, z, gamma) for z in Z] for x in X])


def svm_primal(K, signs, cost, beta, intercept):
    return beta @ K @ beta / 2 + np.sum(cost * np.maximum(0, 1 - signs * (K @ beta + intercept)))


def svm_dual(K, signs, beta):
    return signs @ beta - beta @ K @ beta / 2


def network_probabilities(x, weights, size):
    """The weights come unit by unit: a bias, then one for each input."""
    weights, hidden, scores = list(weights), [], []
    for _ in range(size):
        total = weights.pop(0) + sum(weights.pop(0) * value for value in x)
        hidden.append(1 / (1 + np.exp(-total)))
    while weights:
        scores.append(weights.pop(0) + sum(weights.pop(0) * value for value in hidden))
    odds = np.exp(scores if len(scores) > 1 else [0, *scores])
    return odds / odds.sum()


def network_objective(X, y, weights, size, decay):
    losses = [
        -np.log(network_probabilities(x, weights, size)[k]) for x, k in zip(X, y, strict=True)
    ]
    return sum(losses) + decay * np.sum(np.square(weights))
