"""Classification trees, as in Breiman, Friedman, Olshen and Stone's CART and R's rpart.

    Splitting    take the split that lowers the impurity most         growing.py, best_splits
    Stopping     grow a large tree, then prune it                     pruning.py
    Assignment   give each leaf its commonest class                   response.py
    Prediction   answer the questions from the root to a leaf         structure.py, Tree.descend

The impurities are in response.py. The search keeps its books in cases.py and candidates.py, and
gets its running sums from numerics/cuts.py. The other files add categories, missing values,
priors, printing and ensembles.
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple, Self

import numpy as np

from classics.core.checks import as_weights, check_choice, check_count, check_number
from classics.core.choice import RULES, choose
from classics.core.decision import Loss, Priors, checked_loss, class_priors, normalised
from classics.core.features import NUMERAL, as_table
from classics.core.models import ProbabilisticClassifier
from classics.core.splits import Folds, assign_folds, generator, seeds
from classics.core.table import Table
from classics.core.text import listing, matrix_table, sections
from classics.numerics.arrays import Array, Data, Seed, largest, ratio
from classics.trees.cases import LearningSet, Sample, Settings
from classics.trees.categories import Coding
from classics.trees.growing import grow
from classics.trees.nodes import Node, as_text, depth_that_fits, summed_gains
from classics.trees.priors import ClassesWithCosts
from classics.trees.pruning import PruningPath, pruned_at, pruning_path
from classics.trees.response import CRITERIA, Classes
from classics.trees.structure import Tree
from classics.trees.surrogates import with_surrogates


class ClassificationTree(ProbabilisticClassifier):
    """A binary tree on numbers and categories, either of which may be missing.

    It splits where n_left I(left) + n_right I(right) is least, for the impurity I that `criterion`
    names. As in rpart, a split that gains nothing is never made, so four points in XOR stay one
    leaf. `fit` checks its input and calls `_learn`, with y as 0 … K − 1. `predict` names the
    classes from `_decide`, and `predict_proba` gives `_probabilities`.

    criterion            "gini", "entropy" or "misclassification": a key of `CRITERIA`
    prune                None, the cost α of a leaf, or "min" or "1se" to choose α in `folds`
    max_depth            the most questions on a path
    min_split, min_leaf  the fewest rows in a node that is split, and in a leaf
    categorical          columns whose numbers stand for categories; words need no naming
    priors, loss         the class probabilities, and the (K, K) costs of mistakes
    max_features         "sqrt", a count or a share: the features drawn at each node, for a forest
    random_ties          of equally good features take a random one, not the earliest

    After `fit`: `root_`, `n_leaves_`, `depth_`, `alpha_`, `pruning_path_` and `importance_`.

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

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None, groups: Data = None) -> Self:
        """Grow and prune. A group stays in one fold.

        In the impurity and the risk a case of weight 2 counts as two. `min_split` and `min_leaf`
        count rows, and pruning.py says how weights enter the standard error.
        """
        return self._fit(X, y, sample_weight, groups)

    def _learn(self, X: Array, y: Array, sample_weight: Data, groups: Data) -> None:
        weights = as_weights(sample_weight, len(y))
        cases, settings = self._prepare(X, y, weights)
        (seed,) = seeds(generator(self.random_state), 1)
        sample = Sample(np.ones(len(y), dtype=int), weights, seed)  # one copy of each case

        (full_tree,) = grow([sample], cases, settings)
        self._source = Source(cases, sample, full_tree, deepcopy(self.folds), deepcopy(groups))
        self._tree = full_tree

        self._alpha: float | None = None
        if isinstance(self.prune, str):  # the least cross-validated risk, or within one SE of it
            rule, path = check_choice(self.prune, "prune", RULES), self._cross_validated()
            self._alpha = float(path.alpha[choose(path.cv_risk, path.cv_se, rule)])
        elif self.prune is not None:
            self._alpha = check_number(self.prune, "prune")
        if self._alpha is not None:
            (subtree,) = pruned_at([self._alpha], full_tree, settings.response)
            self._tree = full_tree.cut_back(subtree.splits, subtree.leaves)

    def _decide(self, X: Array) -> Array:
        return self._tree.prediction[self._leaves(X)]

    def _probabilities(self, X: Array) -> Array:
        class_shares = normalised(self._tree.sums)  # (nodes, K)
        return class_shares.take(self._leaves(X), axis=0)

    def _leaves(self, X: Array) -> Array:
        X = self._coding.coded(X)
        if np.isnan(X.min()):  # some value is missing
            add_surrogates([self])
        return self._tree.leaves(X)

    def _prepare(self, X: Array, y: Array, weights: Array) -> tuple[LearningSet, Settings]:
        """Rank the cases and check the arguments."""
        self._coding = Coding(self._named(X), self.categorical)
        cases, K = LearningSet(X, y, self._coding), len(self.classes_)
        impurity = CRITERIA[check_choice(self.criterion, "criterion", CRITERIA)]
        response, self._loss = Classes(K, impurity), checked_loss(self.loss, self.classes_)
        if self.priors is not None or self._loss is not None:
            counts, priors = np.bincount(y, weights, K), None
            if self.priors is not None:
                priors = class_priors(self.priors, self.classes_, counts)
            response = ClassesWithCosts(impurity, counts, priors, self._loss)
        self._settings = Settings(
            response,
            None if self.max_depth is None else check_count(self.max_depth, "max_depth", 0),
            check_count(self.min_split, "min_split"),
            check_count(self.min_leaf, "min_leaf"),
            _features_a_node(self.max_features, len(cases.features)),
            bool(self.random_ties) or self.max_features is not None,
        )
        self._path: PruningPath | None = None
        return cases, self._settings

    def _cross_validated(self) -> PruningPath:
        """The pruning path, computed when it is first asked for."""
        if self._path is None:
            if self._source is None or self._source.full_tree is None:
                raise AttributeError(
                    "The pruning path needs the learning cases, which a tree that was pickled or "
                    "grown in an ensemble does not have. Fit it to them again."
                )
            cases, sample, _, folds, groups = self._source
            fold = assign_folds(folds, cases.y, sample.seed, groups)
            self._path = pruning_path(self._source.full_tree, sample, fold, cases, self._settings)
        return self._path

    def __getstate__(self) -> dict[str, Any]:
        """A pickled tree has its surrogates, and none of the learning cases."""
        if self._is_fitted:
            add_surrogates([self])
        return super().__getstate__() | {"_source": None}

    # What a fitted tree tells

    def apply(self, X: Data) -> Array:
        """The `index` of the leaf that each case reaches."""
        return self._leaves(self._new_cases(X))

    @property
    def root_(self) -> Node:
        """The first node, from which `left` and `right` lead to the others."""
        self._require_fit()
        return Node(self)

    @property
    def n_leaves_(self) -> int:
        """The size of the tree."""
        self._require_fit()
        return int(np.count_nonzero(~self._tree.is_split))

    @property
    def depth_(self) -> int:
        """The most questions that any case is asked."""
        self._require_fit()
        return int(self._tree.depth.max())

    @property
    def alpha_(self) -> float | None:
        """The α at which the tree was pruned, if it was."""
        self._require_fit()
        return self._alpha

    @property
    def loss_(self) -> Array | None:  # type: ignore[override]
        """The loss by which the leaves got their classes, if one was given."""
        self._require_fit()
        return deepcopy(self._loss)

    @property
    def pruning_path_(self) -> PruningPath:
        """Every best subtree of the full tree, with its cross-validated risk."""
        self._require_fit()
        return self._cross_validated()

    @property
    def importance_(self) -> Array:
        """Each feature's gains as primary split, and as surrogate times its adjusted agreement."""
        self._require_fit()
        tree, p = self._with_surrogates(), self.n_features_in_
        assert tree.surrogates
        stand_ins = tree.surrogates.splits
        credit = stand_ins.gain * tree.splits.gain[:, None]
        return summed_gains(tree.splits, p) + summed_gains(stand_ins._replace(gain=credit), p)

    @property
    def feature_importances_(self) -> Array:
        """`importance_` as shares of its sum."""
        return ratio(self.importance_, self.importance_.sum())

    def rules(self, max_depth: int | None = None) -> str:
        """The tree as text: each node's condition, class counts and class. * marks a leaf."""
        return as_text(self.root_, np.inf if max_depth is None else max_depth)

    def explain(self, case: Data) -> str:
        """Why one case gets its class: a row of a table, or a table of one row."""
        words = [word for levels in self.levels_.values() for word in levels]
        if isinstance(case, list | tuple) and words and all(map(NUMERAL.fullmatch, words)):
            table = as_table(case if np.ndim(case) == 2 else [case])  # categories, not their codes
            is_whole = table.shape[1] == self.n_features_in_
            case = Table(table, self.feature_names_, table.levels) if is_whole else table
        elif np.ndim(case) != 2:
            case = case.to_frame().T if hasattr(case, "to_frame") else [list(case)]
        X = self._new_cases(case)
        if len(X) != 1:
            raise ValueError(f"explain takes one case, not {len(X)}.")
        steps = [("root", self.root_), *self.root_.steps(self._coding.coded(X)[0])]
        return "\n".join(f"{reason}  {node!r}" for reason, node in steps)

    def _with_surrogates(self) -> Tree:
        add_surrogates([self])
        return self._tree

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


class Source(NamedTuple):
    """What a tree was grown from. It stays in memory for surrogates and the pruning path."""

    cases: LearningSet
    sample: Sample
    full_tree: Tree | None = None  # None in an ensemble
    folds: Folds = None
    groups: Data = None


def add_surrogates(models: Sequence[Any]) -> None:
    """Give surrogates to those that lack them, among trees that share a learning set."""
    if lacking := [model for model in models if model._tree.surrogates is None]:
        trees, samples = [m._tree for m in lacking], [m._source.sample for m in lacking]
        completed = with_surrogates(trees, samples, lacking[0]._source.cases, lacking[0]._settings)
        for model, tree in zip(lacking, completed, strict=True):
            model._tree = tree


def _features_a_node(max_features: Any, p: int) -> int | None:
    if max_features is None:
        return None
    if isinstance(max_features, str):
        check_choice(max_features, "max_features", ["sqrt"])
        return int(np.sqrt(p))
    if isinstance(max_features, float):
        return max(int(p * check_number(max_features, "max_features, as a share,", 0, 1)), 1)
    return check_count(max_features, "max_features")
