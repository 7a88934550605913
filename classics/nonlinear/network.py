"""A neural network with one hidden layer: logistic regression on learned logistic features.

    hidden = logistic(a + A x)        scores = b + B hidden
    minimise   − Σ log P(y_i | x_i) + decay × Σ w²

The sum of squares is over all the weights, biases included, as in R's nnet. The objective
has many local minima, so the fit depends on its random start.

Definition: tests/definitions/nonlinear.py. Properties: tests/spec/test_network.py.
"""

from functools import partial

import numpy as np

from classics.core.checks import as_classes, check_count, check_number, warn
from classics.core.models import LogOddsClassifier
from classics.core.splits import generator
from classics.core.text import matrix_table, sections
from classics.linear.families import Family, class_family, class_scores
from classics.nonlinear.quasi_newton import minimise
from classics.numerics.arrays import Array, Data, Seed, capped_exp, linear_scores, ratio
from classics.numerics.columns import means_and_sds
from classics.numerics.spans import row_space


def layers(weights: Array, inputs: int, size: int) -> tuple[Array, Array]:
    """(size, inputs) and (outputs, 1 + size): each unit's bias, then its incoming weights."""
    first, second = weights[: size * inputs], weights[size * inputs :]
    return first.reshape(size, inputs), second.reshape(-1, 1 + size)


def forward(inputs: Array, second: Array) -> tuple[Array, Array]:
    """The hidden units and the scores, from what each hidden unit receives, (size, n)."""
    hidden = 1 / (1 + capped_exp(-inputs, 700.0))
    return hidden, second[:, :1] + second[:, 1:] @ hidden


def objective(
    Z: Array, family: Family, size: int, decay: float, weights: Array
) -> tuple[float, Array]:
    """The objective, and its gradient by back-propagation: the chain rule, from the top down.

    Z is (1 + p, n), with a first row of ones.
    """
    first, second = layers(weights, len(Z), size)
    hidden, scores = forward(first @ Z, second)
    loss, by_scores = family.loss(scores), family.slope(scores)
    by_hidden_input = second[:, 1:].T.dot(by_scores) * hidden * (1 - hidden)

    gradient = 2 * decay * weights
    by_first, by_second = layers(gradient, len(Z), size)
    by_first += by_hidden_input @ Z.T
    by_second[:, 0] += by_scores.sum(axis=1)
    by_second[:, 1:] += by_scores @ hidden.T
    return loss + decay * (weights @ weights), gradient


class NeuralNetwork(LogOddsClassifier):
    """`size` hidden units; one output for two classes, and otherwise one for each.

    The features are standardised unless `standardize=False`, since decay treats all weights
    alike. After `fit`: `weights_` (in nnet's order), `objective_` and `n_iter_`.
    """

    _means: Array
    _scales: Array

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
        size, decay = check_count(self.size, "size"), check_number(self.decay, "decay")
        self._size, p = size, X.shape[1]
        self._means, sds = means_and_sds(X) if self.standardize else (np.zeros(p), np.ones(p))
        self._scales = ratio(1.0, sds)
        Z, family = self._inputs(X), class_family(y, np.ones(len(y)))
        basis = None
        if len(Z) > len(y):  # as in ridge regression, n combinations of the inputs stand for all
            coordinates, basis = row_space(Z.T)
            Z = coordinates.T

        start = generator(self.random_state).uniform(
            -0.7, 0.7, size * len(Z) + family.outputs * (1 + size)
        )
        start[: size * len(Z)] /= max(np.sqrt(np.vdot(Z, Z) / len(y)) / 2, 1)  # none saturated
        self.weights_, self.objective_, self.n_iter_ = minimise(
            partial(objective, Z, family, size, decay),
            start,
            check_count(self.max_iter, "max_iter"),
            1e-4,
        )
        if basis is not None:
            first, second = layers(self.weights_, len(Z), size)
            self.weights_ = np.append(first @ basis, second)
        if self.n_iter_ == self.max_iter:
            warn(
                f"The network stopped short, after {self.max_iter} steps. Raise decay or max_iter."
            )

    def objective(self, X: Data, y: Data, weights: Data) -> tuple[float, Array]:
        """The objective and its gradient on some cases of all the classes, at any weights."""
        Z = self._inputs(self._new_cases(X))
        classes, codes = as_classes(y, Z.shape[1])
        if not np.array_equal(classes, self.classes_) or np.shape(weights) != self.weights_.shape:
            raise ValueError(
                f"This needs every class of the fit, and {len(self.weights_)} weights."
            )
        family = class_family(codes, np.ones(len(codes)))
        return objective(Z, family, self._size, self.decay, np.asarray(weights, dtype=float))

    def _inputs(self, X: Array) -> Array:
        Z = np.empty((1 + X.shape[1], len(X)))
        Z[0], Z[1:] = 1.0, X.T
        Z[1:] -= self._means[:, None]
        Z[1:] *= self._scales[:, None]
        return Z

    def _log_odds(self, X: Array) -> Array:
        first, second = layers(self.weights_, 1 + X.shape[1], self._size)
        inputs = first[:, :1] + linear_scores(first[:, 1:] * self._scales, X - self._means)
        return class_scores(forward(inputs, second)[1].T)

    def _describe(self) -> str:
        first, second = layers(self.weights_, 1 + self.n_features_in_, self._size)
        units = [f"h{j + 1}" for j in range(self._size)]
        return sections(
            f"A {self.n_features_in_}-{self._size}-{len(second)} network with {len(self.weights_)} "
            f"weights, decay = {self.decay:g}; objective {self.objective_:.6g}",
            matrix_table(first.T.round(3), ["bias", *self.feature_names_], units, 4),
            matrix_table(second.T.round(3), ["bias", *units], self.classes_[-len(second) :], 4),
        )
