"""A random forest is bagged trees in which each node may use only a few random features.

Bagged trees resemble each other, since all start with the strongest feature, and an average
of correlated votes keeps much of their variance. Drawing the features makes each tree a
little worse and the trees much less alike.

So a forest is Bagging (bagging.py) of trees with `max_features`, which `best_splits` in
trees/growing.py draws afresh at each node.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_ensembles.py.
"""

from typing import Any

from classics.core.decision import Loss, Priors
from classics.core.parallel import Executor
from classics.ensembles.bagging import Bagging
from classics.numerics.arrays import Seed
from classics.trees.classifier import ClassificationTree


class RandomForest(Bagging):
    """Breiman's forest: full trees on bootstrap samples, with one vote each.

    `max_features` is "sqrt", a count, a share or None for all. Constant features are never
    drawn nor counted. A node becomes a leaf if none of its features gains anything, and it
    takes its surrogates from the same features. `priors` and `loss` are applied to the vote.
    The other arguments are a tree's.

    After `fit`: as Bagging.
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
