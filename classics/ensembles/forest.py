"""A random forest is bagged trees in which each node may use only a few random features.

For b = 1, …, B, draw a bootstrap sample and grow a full tree on it (`_learn` in bagging.py). At
each node, draw m of the p features (`draw_features` in trees/cases.py) and take the best split
among those. The forest predicts the class that most trees vote for (`_ballots` in bagging.py).

Bagged trees resemble each other, since all start with the strongest feature. The mean of B votes
with correlation ρ has the variance ρσ² + (1 − ρ)σ² / B. A small m raises σ² a little and cuts ρ.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_ensembles.py.
"""

from typing import Any

from classics.core.decision import Loss, Priors
from classics.core.parallel import Executor
from classics.ensembles.bagging import Bagging
from classics.numerics.arrays import Seed
from classics.trees.classifier import ClassificationTree


class RandomForest(Bagging):
    """Breiman's forest: Bagging of the tree that `_member` makes. B is `n_estimators`.

    m is `max_features`: "sqrt", a count, a share or None for all, of the features that vary in
    the learning set. A node becomes a leaf if none of its m features gains anything. `priors`,
    `loss`, `executor` and what is learned are as in Bagging; the other arguments are a tree's.
    """

    resample = "bootstrap"

    def __init__(
        self,
        n_estimators: int = 500,
        max_features: str | float | None = "sqrt",
        criterion: str = "gini",
        max_depth: int | None = None,
        min_split: int = 2,
        min_leaf: int = 1,
        categorical: Any = None,
        priors: Priors = None,
        loss: Loss = None,
        random_state: Seed = None,
        executor: Executor = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_split = min_split
        self.min_leaf = min_leaf
        self.categorical = categorical
        self.priors = priors
        self.loss = loss
        self.random_state = random_state
        self.executor = executor

    @property
    def _member(self) -> ClassificationTree:
        return ClassificationTree(
            max_features=self.max_features,
            criterion=self.criterion,
            max_depth=self.max_depth,
            min_split=self.min_split,
            min_leaf=self.min_leaf,
            categorical=self.categorical,
            priors=self.priors,
            loss=self.loss,
        )

    def _heading(self) -> str:
        return f"Random forest of {len(self.estimators_)} trees, max_features={self.max_features!r}"
