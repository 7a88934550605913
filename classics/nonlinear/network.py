"""A neural network with one hidden layer. In this file each case is a column."""

from functools import partial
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

PERFECT_FIT = 1e-4  # with no decay the objective may fall for ever, so stop below this


class Layers(NamedTuple):
    """The weights. As one vector they come unit by unit: its bias, then one for each input."""

    a: Array  # (size, 1): the hidden units' biases
    A: Array  # (size, p)
    b: Array  # (outputs, 1): the outputs' biases
    B: Array  # (outputs, size)

    @classmethod
    def from_vector(cls, weights: Array, p: int, size: int) -> Layers:
        hidden = weights[: size * (1 + p)].reshape(size, 1 + p)
        output = weights[size * (1 + p) :].reshape(-1, 1 + size)
        return cls(a=hidden[:, :1], A=hidden[:, 1:], b=output[:, :1], B=output[:, 1:])

    def vector(self) -> Array:
        hidden, output = np.concat([self.a, self.A], axis=1), np.concat([self.b, self.B], axis=1)
        return np.concat([hidden.ravel(), output.ravel()])


def forward(w: Layers, X: Array) -> tuple[Array, Array]:
    """The hidden units Z, (size, n), and the scores T, (K, n), of the cases X, (p, n)."""
    Z = logistic(w.a + w.A @ X)  # σ(v) = 1 / (1 + exp(−v))
    T = w.b + w.B @ Z
    if len(T) == 1:  # two classes need only one output: the first class scores 0
        T = np.concat([np.zeros(T.shape), T])
    return Z, T


def loss_and_gradient(w: Layers, X: Array, Y: Array) -> tuple[float, Layers]:
    """Cross-entropy, and its derivative by each weight. Y, (K, n), is 1 at each case's class."""
    Z, T = forward(w, X)
    log_P = T - log_sum_exp(T)  # the softmax: P = exp(T) / Σ exp(T)
    loss = -float(np.vdot(Y, log_P))

    # Back-propagation: the loss's derivative by each output, then by each hidden unit's a + A x.
    delta = np.exp(log_P) - Y  # (K, n)
    if len(w.B) == 1:  # of two classes, only the second has an output
        delta = delta[1:]
    s = w.B.T.dot(delta) * Z * (1 - Z)  # since σ′ = σ (1 − σ)
    d_a, d_b = s.sum(axis=1, keepdims=True), delta.sum(axis=1, keepdims=True)
    return loss, Layers(a=d_a, A=s @ X.T, b=d_b, B=delta @ Z.T)


class NeuralNetwork(LogOddsClassifier):
    """Logistic regression on `size` hidden units Z, which are learned along with it.

        Z = σ(a + A x),     T = b + B Z,     P = softmax(T),     σ(v) = 1 / (1 + exp(−v))
        minimise   − Σ log P(y_i | x_i) + decay × Σ w²     over all weights w, biases too

    The textbook has α for (a, A) and β for (b, B). Limited-memory BFGS takes at most `max_iter`
    steps to a local minimum, which depends on the random start. With `standardize`, x is the
    standardised case, so that decay treats all features alike.
    `fit` checks the data and calls `_learn`; `predict_proba` is the softmax of `_log_odds`, and
    `predict` the likeliest class. After `fit`: `weights_` (see Layers), `objective_`, `n_iter_`.
    """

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
        means, sds = means_and_sds(X) if self.standardize else (np.zeros(p), np.ones(p))
        self._means, self._scales = means, ratio(1.0, sds)
        X, Y = self._standardised_columns(X), indicators(y, len(self.classes_))
        self.weights_ = self._minimise(X, Y) if p <= n else self._minimise_wide(X, Y)

    def _minimise(self, X: Array, Y: Array) -> Array:
        """The weights that BFGS reaches, where the textbook would do w ← w − rate × gradient."""
        most = check_count(self.max_iter, "max_iter")
        objective = partial(self._objective, np.ascontiguousarray(X), Y)
        self.n_iter_ = 0
        for step in bfgs(objective, self._start(X), low_enough=PERFECT_FIT):
            if self.n_iter_ == most:
                warn(f"The network stopped short, after {most} steps. Raise decay or max_iter.")
                break
            weights, self.objective_ = step.x, step.value
            self.n_iter_ += 1
        return weights

    def _objective(self, X: Array, Y: Array, weights: Array) -> tuple[float, Array]:
        """The loss plus the penalty, and the gradient of that sum."""
        loss, d_loss = loss_and_gradient(Layers.from_vector(weights, len(X), self._size), X, Y)
        penalty, d_penalty = self._decay * (weights @ weights), 2 * self._decay * weights
        return loss + penalty, d_loss.vector() + d_penalty

    def _log_odds(self, X: Array) -> Array:
        _, T = forward(
            Layers.from_vector(self.weights_, X.shape[1], self._size), self._standardised_columns(X)
        )
        return T.T

    def _start(self, X: Array) -> Array:
        """Random weights within ±0.7 (ESL §11.5.3), and smaller in A if the cases are long.

        That keeps a + A x within a few units of 0, off the flat ends of σ.
        """
        (p, n), K, rng = X.shape, len(self.classes_), generator(self.random_state)
        first = rng.uniform(-0.7, 0.7, self._size * (1 + p))
        second = rng.uniform(-0.7, 0.7, (1 if K == 2 else K) * (1 + self._size))
        length_of_a_case = np.sqrt(1 + np.vdot(X, X) / n)
        return np.concat([first / max(length_of_a_case / 2, 1), second])

    def _standardised_columns(self, X: Array) -> Array:
        return ((X - self._means) * self._scales).T

    def _minimise_wide(self, X: Array, Y: Array) -> Array:
        """Only for speed. Under the penalty Σ w², the best A lies in the span of the n cases."""
        coordinates, basis = row_space(X.T)  # X.T = coordinates @ basis, with orthonormal rows
        w = Layers.from_vector(self._minimise(coordinates.T, Y), len(basis), self._size)
        weights = w._replace(A=w.A @ basis).vector()
        value, _ = self._objective(X, Y, weights)  # it changes if a new penalty depends on the axes
        return weights if np.isclose(value, self.objective_) else self._minimise(X, Y)

    def objective(self, X: Data, y: Data, weights: Data) -> tuple[float, Array]:
        """The objective and its gradient on some cases of all the classes, at any weights."""
        X, weights = (
            self._standardised_columns(self._new_cases(X)),
            np.asarray(weights, dtype=float),
        )
        classes, y = as_classes(y, X.shape[1])
        if not np.array_equal(classes, self.classes_) or weights.shape != self.weights_.shape:
            raise ValueError(f"This needs every class, and {self.weights_.size} weights.")
        return self._objective(X, indicators(y, len(classes)), weights)

    def _describe(self) -> str:
        a, A, b, B = Layers.from_vector(self.weights_.round(3), self.n_features_in_, self._size)
        units = [f"h{j + 1}" for j in range(self._size)]
        return sections(
            f"A {self.n_features_in_}-{self._size}-{len(b)} network with {len(self.weights_)} "
            f"weights, decay = {self._decay:g}; objective {self.objective_:.6g}",
            matrix_table(np.c_[a, A].T, ["bias", *self.feature_names_], units, 4),
            matrix_table(np.c_[b, B].T, ["bias", *units], self.classes_[-len(b) :], 4),
        )
