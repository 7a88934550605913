"""One tree in full, and the cross-validation that says how far to prune it."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from classics.core.splits import Folds, assign_folds, generator
from classics.numerics.arrays import Array, blocks, ratio
from classics.trees import pruning
from classics.trees.growing import BATCH, Settings, grow
from classics.trees.ranks import LearningSet
from classics.trees.rules import cells_of
from classics.trees.structure import Grown, Trees


@dataclass
class SingleTree:
    """All that one tree is grown and cross-validated from."""

    data: LearningSet
    settings: Settings
    folds: Folds
    seed: int

    def _grow(self, copies: Array, surrogates: bool) -> Trees:
        rng = generator(self.seed)
        return grow(
            self.data, copies.astype(int), self.data.weights, self.settings, rng, surrogates
        )

    @cached_property
    def full(self) -> Grown:
        """The unpruned tree."""
        grow_full = partial(self._grow, np.ones((1, self.data.n)))
        return Grown(grow_full(self.data.needs_surrogates(self.data.X)), partial(grow_full, True))

    def tree(self, alpha: float | None, surrogates: bool) -> Trees:
        """The tree, pruned at α."""
        full = self.full.get(surrogates)
        return full if alpha is None else pruning.pruned(full, alpha)

    @cached_property
    def path(self) -> pruning.PruningPath:
        """The trees of the folds are pruned at an α typical of each subtree of the full tree."""
        data, full = self.data, self.full.trees
        alpha, leaves, risk = pruning.sequence(full)
        factor = ratio(full.masses[0], full.counts[0])  # what the priors make of each class
        fold = assign_folds(self.folds, data.y, self.seed)
        folds = np.flatnonzero(np.bincount(fold, data.weights))
        if len(folds) < 2:
            raise ValueError("Cross-validation needs cases of positive weight in two folds.")
        sums = np.zeros((2, len(alpha)))
        for some in blocks(len(folds), data.n * len(data.classes), BATCH):
            held_out = fold == folds[some, None]
            trees = self._grow(~held_out, data.needs_surrogates(data.X))
            root, case = held_out.nonzero()
            leaf = trees.descend(root, case, cells_of(data.X))
            sums += pruning.held_out_losses(
                trees, leaf, data.y[case], data.weights[case], factor, pruning.typical_alphas(alpha)
            )
        cv_risk, cv_se = pruning.risk_and_se(sums, data.weights.sum())
        return pruning.PruningPath(alpha, leaves, risk, cv_risk, cv_se)
