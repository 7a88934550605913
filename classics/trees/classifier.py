"""Classification trees, as in Breiman, Friedman, Olshen and Stone's CART and R's rpart.

Three rules make the tree.

    Splitting    take the split that lowers the impurity most            growing.py
    Stopping     grow a large tree, and prune it by cross-validation     pruning.py
    Assignment   give each leaf its class of least expected loss         structure.py
"""

from functools import partial
from typing import Any, Self

import numpy as np

from classics.core.checks import as_weights, check_choice, check_count, check_number
from classics.core.choice import RULES, choose
from classics.core.decision import Loss, Priors, checked_loss, class_priors, normalised
from classics.core.models import ProbabilisticClassifier
from classics.core.splits import Folds, generator, seeds
from classics.core.table import Table
from classics.core.text import listing, matrix_table, sections
from classics.numerics.arrays import Array, Data, Seed, blocks, largest, ratio
from classics.trees import pruning
from classics.trees.growing import Settings
from classics.trees.impurity import CRITERIA
from classics.trees.nodes import Node, as_text, depth_that_fits
from classics.trees.ranks import LearningSet
from classics.trees.rules import cells_of
from classics.trees.single import SingleTree
from classics.trees.structure import PAIRS, Grown


class ClassificationTree(ProbabilisticClassifier):
    """A binary tree on numbers and categories, either of which may be missing.

    `criterion` is "gini", "entropy" or "misclassification". `prune` is None, a number α, or
    "min" or "1se" to choose α by cross-validation in `folds`. `min_split` and `min_leaf`
    count rows, whatever their weights. `categorical` names columns whose numbers stand for
    categories; columns of words need no naming.

    Of equally good splits it takes the earliest column and the lowest threshold. Ensembles
    set `random_ties`, and a forest `max_features`: "sqrt", a count or a share of the features.

    After `fit`: `root_`, `n_leaves_`, `alpha_`, `pruning_path_` and `importance_`.

    Definition: tests/definitions/trees.py. Properties: tests/spec/test_trees.py.
    """

    _accepts_missing = _accepts_categories = True

    def __init__(
        self,
        criterion: str = "gini",
        prune: str | float | None = None,
        max_depth: int | None = None,
        min_split: int = 2,
        min_leaf: int = 1,
        categorical: Any = None,
        priors: Priors = None,
        loss: Loss = None,
        folds: Folds = 10,
        max_features: str | float | None = None,
        random_ties: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.criterion = criterion
        self.prune = prune
        self.max_depth = max_depth
        self.min_split = min_split
        self.min_leaf = min_leaf
        self.categorical = categorical
        self.priors = priors
        self.loss = loss
        self.folds = folds
        self.max_features = max_features
        self.random_ties = random_ties
        self.random_state = random_state

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None) -> Self:
        """Grow and prune. A case of weight 2 counts as two cases."""
        return self._fit(X, y, sample_weight)

    def _learn(self, X: Array, y: Array, sample_weight: Data) -> None:
        weights = as_weights(sample_weight, len(X))
        data, settings = self._prepare(self._named(X), y, self.classes_, weights)
        single = SingleTree(data, settings, self.folds, seeds(generator(self.random_state), 1)[0])
        alpha: float | None
        if isinstance(self.prune, str):
            rule, path = check_choice(self.prune, "prune", RULES), single.path
            alpha = float(path.alpha[choose(path.cv_risk, path.cv_se, rule)])
        else:
            alpha = None if self.prune is None else check_number(self.prune, "prune")
        tree = single.tree(alpha, data.needs_surrogates(data.X))
        self._adopt(data, Grown(tree, partial(single.tree, alpha, True)), single, alpha)

    def _prepare(
        self, table: Table, y: Array, classes: Array, weights: Array
    ) -> tuple[LearningSet, Settings]:
        data = LearningSet(table, y, classes, weights, self.categorical)
        return data, Settings(
            CRITERIA[check_choice(self.criterion, "criterion", CRITERIA)],
            None if self.max_depth is None else check_count(self.max_depth, "max_depth", 0),
            check_count(self.min_split, "min_split"),
            check_count(self.min_leaf, "min_leaf"),
            _features_a_node(self.max_features, len(data.varying)),
            bool(self.random_ties) or self.max_features is not None,
            None if self.priors is None else class_priors(self.priors, classes, np.bincount(y)),
            checked_loss(self.loss, classes),
        )

    def _adopt(
        self,
        data: LearningSet,
        grown: Grown,
        single: SingleTree | None = None,
        alpha: float | None = None,
    ) -> None:
        self._data, self._grown, self._single, self.alpha_ = data, grown, single, alpha
        self.n_leaves_ = int(np.count_nonzero(~grown.trees.is_split))
        self.depth_, self.loss_ = grown.trees.depth, grown.trees.loss

    def apply(self, X: Data) -> Array:
        """The `index` of the leaf that each case reaches."""
        return self._leaves(self._new_cases(X))

    def _leaves(self, X: Array) -> Array:
        X = self._data.coded(X)
        tree, case = self._grown.get(self._data.needs_surrogates(X)), np.arange(len(X))
        parts = [case[some] for some in blocks(len(X), 1, PAIRS // 2)]
        return np.concatenate([tree.descend(0 * part, part, cells_of(X)) for part in parts])

    def _probabilities(self, X: Array) -> Array:
        return normalised(self._grown.trees.masses).take(self._leaves(X), axis=0)

    def _decide(self, X: Array) -> Array:
        return self._grown.trees.decisions.take(self._leaves(X))

    @property
    def root_(self) -> Node:
        """The first node, from which `left` and `right` lead to the others."""
        self._require_fit()
        return Node(self._grown, self._data)

    @property
    def pruning_path_(self) -> pruning.PruningPath:
        """Every best subtree of the full tree, with its cross-validated risk."""
        self._require_fit()
        if self._single is None:
            raise AttributeError("A member of an ensemble has no pruning path.")
        return self._single.path

    @property
    def importance_(self) -> Array:
        """Each feature's summed gains, as primary split and as surrogate."""
        self._require_fit()
        return self._grown.get(surrogates=True).summed_gains(self.n_features_in_, surrogates=True)

    @property
    def feature_importances_(self) -> Array:
        """`importance_` as shares of its sum."""
        return ratio(self.importance_, self.importance_.sum())

    def rules(self, max_depth: int | None = None) -> str:
        """The tree as text: each node's condition, class counts and class. * marks a leaf."""
        return as_text(self.root_, np.inf if max_depth is None else max_depth)

    def explain(self, case: Data) -> str:
        """Why one case gets its class: a row of a table, or a table of one row."""
        X = self._new_cases(case if np.ndim(case) == 2 else _as_one_row(case))
        if len(X) != 1:
            raise ValueError(f"explain takes one case, not {len(X)}.")
        steps = [("root", self.root_), *self.root_.steps(self._data.coded(X)[0])]
        return "\n".join(f"{reason}  {node!r}" for reason, node in steps)

    def _describe(self) -> str:
        cut = "" if self.alpha_ is None else f", pruned at alpha = {self.alpha_:.4g}"
        head = f"Classification tree with {self.n_leaves_} leaves{cut}"
        key = f"condition  [cases of {listing(self.classes_, 20)}] class; * marks a leaf"
        top = largest(self.importance_, int(np.clip(np.count_nonzero(self.importance_), 1, 10)))
        return sections(
            f"{head}\n{key}",
            self.rules(depth_that_fits(self.root_, 50)),
            repr(self.pruning_path_) if isinstance(self.prune, str) else "",
            matrix_table(self.importance_[top, None], self.feature_names_[top], ["importance"], 3),
        )


def _features_a_node(max_features: Any, p: int) -> int:
    if max_features is None:
        return p
    if isinstance(max_features, str):
        check_choice(max_features, "max_features", ["sqrt"])
        return int(np.sqrt(p))
    if isinstance(max_features, float):
        return max(int(p * check_number(max_features, "max_features, as a share,", 0, 1)), 1)
    return check_count(max_features, "max_features")


def _as_one_row(case: Data) -> Data:
    return case.to_frame().T if hasattr(case, "to_frame") else [list(case)]
