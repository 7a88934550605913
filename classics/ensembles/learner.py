"""The classifier that boosting fits again and again to one learning set."""

from typing import Any

import numpy as np

from classics.core.refit import predicted_codes
from classics.core.splits import seeds
from classics.core.table import Table
from classics.ensembles.members import fit_member
from classics.numerics.arrays import Array
from classics.trees.cases import Sample
from classics.trees.together import TreeFitter, is_unpruned_tree


class Learner:
    """Each fit gives a fresh copy of the template, and the class that it gives each case.

    The weights of a fit sum to 1, and reach the model as shares of `total_weight`.
    """

    def __init__(
        self,
        template: Any,
        X: Table,
        y: Array,
        classes: Array,
        unit: Array,
        total_weight: float,
        rng: np.random.Generator,
    ) -> None:
        self.template, self.X, self.y, self.classes, self.unit = template, X, y, classes, unit
        self.total_weight, self.rng, self.ones = total_weight, rng, np.ones(len(y), np.uint8)
        # Trees give the same models either way, but this ranks the cases once for all rounds.
        self.trees = TreeFitter(template, X, y, classes) if is_unpruned_tree(template) else None

    def fit_to_weights(self, weights: Array) -> tuple[Any, Array]:
        """Fit to all the cases, with these weights."""
        return self._fit(self.ones, self.total_weight * weights)

    def fit_to_draws(self, weights: Array) -> tuple[Any, Array]:
        """Fit to n cases, drawn with replacement in proportion to these weights."""
        return self._fit(self.rng.multinomial(len(weights), weights).astype(np.int32), None)

    def _fit(self, copies: Array, weights: Array | None) -> tuple[Any, Array]:
        (seed,) = seeds(self.rng, 1)
        if self.trees:
            (tree,) = self.trees.fit(
                [Sample(copies, self.ones if weights is None else weights, seed)]
            )
            return tree, self.trees.decisions(tree)
        rows = np.arange(len(copies)).repeat(copies)
        options = {} if weights is None else {"sample_weight": weights}
        X, y = self.X[rows], self.y[rows]
        model = fit_member(self.template, X, y, self.classes, rows, self.unit, seed, **options)
        return model, predicted_codes(model, self.X, self.classes)
