"""Fisher's rule: the nearest class mean in the first few discriminant variables.

Fisher looked for the combinations a of the features with the largest ratio aᵀBa / aᵀWa of
variance between classes to variance within. He assumed no densities, yet these are the
discriminants of LDA. With all of them, his rule is LDA with equal priors.
"""

import numpy as np

from classics.core.checks import check_count
from classics.core.models import ScoringClassifier
from classics.core.text import matrix_table, sections
from classics.discriminant import leave_one_out
from classics.discriminant.lda import LDA, Discriminants
from classics.discriminant.rule import gaussian_posteriors
from classics.numerics.arrays import TIE, Array


class FisherLDA(Discriminants, ScoringClassifier):
    """Fisher's rule on at most `n_components` discriminants; by default all.

    After `fit`: `means_`, `centre_`, `scaling_` and `proportion_of_trace_`, as in `LDA`.

    Definition: tests/definitions/discriminants.py. Properties: tests/spec/test_discriminants.py.
    """

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def _learn(self, X: Array, y: Array) -> None:
        d = None if self.n_components is None else check_count(self.n_components, "n_components")
        self._lda = LDA().fit(self._named(X), y)
        self.means_, self.centre_ = self._lda.means_, self._lda.centre_
        self.scaling_ = self._lda.scaling_[:, :d]
        self.proportion_of_trace_ = self._lda.proportion_of_trace_[:d]

    def _scores(self, X: Array) -> Array:
        return _nearness(self._score_distances(self._project(X)))

    def _leave_one_out(self, X: Array, y: Array) -> tuple[Array, Array]:
        distances, exact = leave_one_out.lda(X, y, self._lda._moments, self._lda._within)
        keeps_all = self.n_components is None or self.n_components >= len(self.classes_) - 1
        return gaussian_posteriors(distances, 0.0, np.ones(1)), exact & keeps_all

    def _describe(self) -> str:
        names = self._score_names
        return sections(
            "Coefficients of linear discriminants:\n"
            + matrix_table(self.scaling_, self.feature_names_, names),
            "Group means on the discriminants:\n"
            + matrix_table(self._project(self.means_), self.classes_, names),
        )


def _nearness(distances: Array) -> Array:
    """Minus half the squared distances, with ties for the nearest made exact."""
    nearest = distances.min(axis=1, keepdims=True)
    return np.where(distances <= nearest + 2 * TIE, nearest, distances) / -2
