"""A neural network with one hidden layer: logistic regression on learned logistic features.

    hidden = logistic(a + A x)        scores = b + B hidden        P = softmax(scores)
    minimise   − Σ log P(y_i | x_i) + decay × Σ w²

The sum of squares is over all the weights, biases included, as in R's nnet. The objective
has many local minima, so the fit depends on its random start. Here each case is a column.

Definition: tests/definitions/nonlinear.py. Properties: tests/spec/test_network.py.
"""

from itertools import islice
from typing import NamedTuple

import numpy as np

from classics.core.checks import as_classes, check_count, check_number, warn
from classics.core.models import LogOddsClassifier
from classics.core.splits import generator
from classics.core.text import matrix_table, sections
from classics.nonlinear.quasi_newton import bfgs
from classics.numerics.arrays import Array, Data, Seed, indicators, ratio
from classics.numerics.columns import means_and_sds
from classics.numerics.exponentials import log_sum_exp, logistic
from classics.numerics.spans import row_space


class Layers(NamedTuple):
    """The weights. As one vector they come unit by unit: its bias, then one for each input."""

    a: Array  # (size, 1)
    A: Array  # (size, p)
    b: Array  # (outputs, 1)
    B: Array  # (outputs, size)

    @classmethod
    def of(cls, weights: Array, p: int, size: int) -> Layers:
        first = weights[: size * (1 + p)].reshape(size, 1 + p)
        second = weights[size * (1 + p) :].reshape(-1, 1 + size)
        return cls(first[:, :1], first[:, 1:], second[:, :1], second[:, 1:])

    def vector(self) -> Array:
        first, second = np.concat([self.a, self.A], axis=1), np.concat([self.b, self.B], axis=1)
        return np.concat([first.ravel(), second.ravel()])


def forward(w: Layers, X: Array) -> tuple[Array, Array]:
    """The hidden units, (size, n), and the scores, (K, n), of the cases X, (p, n)."""
    hidden = logistic(w.a + w.A @ X)
    scores = w.b + w.B @ hidden
    if len(scores) == 1:  # two classes need one output: the first scores 0
        scores = np.concat([np.zeros(scores.shape), scores])
    return hidden, scores


def loss_and_gradient(w: Layers, X: Array, Y: Array) -> tuple[float, Layers]:
    """Cross-entropy, and its derivative d by each weight. Y, (K, n), is 1 at each case's class."""
    hidden, scores = forward(w, X)
    log_P = scores - log_sum_exp(scores)  # the softmax
    loss = -np.vdot(Y, log_P)

    # Back-propagation: the chain rule, from the scores down.
    d_scores = np.exp(log_P) - Y
    d_outputs = d_scores[-len(w.B) :]  # without a score that is fixed at 0
    d_hidden = w.B.T.dot(d_outputs)
    d_inputs = d_hidden * hidden * (1 - hidden)  # by a + A x, through the logistic's slope
    return float(loss), Layers(
        a=d_inputs.sum(axis=1, keepdims=True),
        A=d_inputs @ X.T,
        b=d_outputs.sum(axis=1, keepdims=True),
        B=d_outputs @ hidden.T,
    )


class NeuralNetwork(LogOddsClassifier):
    """`size` hidden units; one output for two classes, and otherwise one for each.

    The features are standardised unless `standardize=False`, since decay treats all weights
    alike. After `fit`: `weights_` (in nnet's order), `objective_` and `n_iter_`.
    """

    _means: Array

    def __init__(
        self,
        size: int = 4,
        decay: float = 0.1,
        standardize: bool = True,
        max_iter: int = 2000,
        random_state: Seed = None,
    ) -> None:
        self.size = size
        self.decay = decay
        self.standardize = standardize
        self.max_iter = max_iter
        self.random_state = random_state

    def _learn(self, X: Array, y: Array) -> None:
        self._size, self._decay = check_count(self.size, "size"), check_number(self.decay, "decay")
        n, p = X.shape
        self._means, sds = means_and_sds(X) if self.standardize else (np.zeros(p), np.ones(p))
        self._scales = ratio(1.0, sds)
        X, Y = self._scaled(X), indicators(y, len(self.classes_))
        if p <= n:
            self.weights_ = self._minimise(X.T.copy(), Y)
        else:  # a shortcut, as in ridge regression: the best A lies in the span of the cases
            coordinates, basis = row_space(X)
            w = Layers.of(self._minimise(coordinates.T, Y), len(basis), self._size)
            self.weights_ = w._replace(A=w.A @ basis).vector()

    def _minimise(self, X: Array, Y: Array) -> Array:
        most = check_count(self.max_iter, "max_iter")
        steps = bfgs(lambda weights: self._objective(X, Y, weights), self._start(X), 1e-4)
        for count, step in enumerate(islice(steps, most), 1):
            self.objective_, self.n_iter_ = step.value, count
        if self.n_iter_ == most:
            warn(f"The network stopped short, after {most} steps. Raise decay or max_iter.")
        return step.x

    def _objective(self, X: Array, Y: Array, weights: Array) -> tuple[float, Array]:
        """The loss plus the penalty, and the gradient of that sum."""
        loss, gradient = loss_and_gradient(Layers.of(weights, len(X), self._size), X, Y)
        penalty, its_gradient = self._decay * (weights @ weights), 2 * self._decay * weights
        return loss + penalty, gradient.vector() + its_gradient

    def _log_odds(self, X: Array) -> Array:
        _, scores = forward(Layers.of(self.weights_, X.shape[1], self._size), self._scaled(X).T)
        return scores.T

    def _start(self, X: Array) -> Array:
        """Random weights, small enough that no hidden unit starts on a flat end of its curve."""
        (p, n), K, rng = X.shape, len(self.classes_), generator(self.random_state)
        first = rng.uniform(-0.7, 0.7, self._size * (1 + p))
        second = rng.uniform(-0.7, 0.7, (1 if K == 2 else K) * (1 + self._size))
        length_of_a_case = np.sqrt(1 + np.vdot(X, X) / n)
        return np.concat([first / max(length_of_a_case / 2, 1), second])

    def _scaled(self, X: Array) -> Array:
        return (X - self._means) * self._scales

    def objective(self, X: Data, y: Data, weights: Data) -> tuple[float, Array]:
        """The objective and its gradient on some cases of all the classes, at any weights."""
        X, weights = self._scaled(self._new_cases(X)), np.asarray(weights, dtype=float)
        classes, y = as_classes(y, len(X))
        if not np.array_equal(classes, self.classes_) or weights.shape != self.weights_.shape:
            raise ValueError(
                f"This needs every class of the fit, and {self.weights_.size} weights."
            )
        return self._objective(X.T, indicators(y, len(classes)), weights)

    def _describe(self) -> str:
        a, A, b, B = Layers.of(self.weights_.round(3), self.n_features_in_, self._size)
        units = [f"h{j + 1}" for j in range(self._size)]
        return sections(
            f"A {self.n_features_in_}-{self._size}-{len(b)} network with {len(self.weights_)} "
            f"weights, decay = {self._decay:g}; objective {self.objective_:.6g}",
            matrix_table(np.c_[a, A].T, ["bias", *self.feature_names_], units, 4),
            matrix_table(np.c_[b, B].T, ["bias", *units], self.classes_[-len(b) :], 4),
        )
