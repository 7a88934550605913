"""Bagging: for b = 1, …, B, resample the cases and fit a classifier; then let the B fits vote.

An unstable method, such as a tree, changes much when the data change a little. The vote
averages that variance away. A stable one, such as LDA, has little to gain.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_ensembles.py.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Self

import numpy as np

from classics.core.checks import check_choice, check_count, check_number
from classics.core.decision import checked_loss, class_priors, normalised
from classics.core.models import ProbabilisticClassifier
from classics.core.parallel import Executor, run_tasks
from classics.core.splits import generator, seeds
from classics.core.table import Table
from classics.core.text import sections
from classics.ensembles import proximity
from classics.ensembles.importance import Importance, permutation_importance
from classics.ensembles.members import (
    all_rows,
    as_trees,
    as_units,
    before_pickling,
    each_decision,
    each_probability,
    fit_member,
    member_template,
    without_priors_and_loss,
)
from classics.ensembles.out_of_bag import (
    OutOfBag,
    is_out_of_bag,
    out_of_bag,
    rows_out_of_bag,
    vote_margins,
)
from classics.ensembles.perturbations import (
    Bootstrap,
    Convex,
    Parametric,
    Perturbation,
    bootstrap_copies,
)
from classics.numerics.arrays import Array, Data, Seed
from classics.trees.cases import Sample
from classics.trees.classifier import ClassificationTree
from classics.trees.nodes import summed_gains
from classics.trees.together import TreeFitter, is_unpruned_tree


def resample_and_fit(
    template: Any, resample: Perturbation, classes: Array, unit: Array, seed: int
) -> tuple[Any, Array]:
    """One member, and how often each case went into it."""
    X, y, copies, source = resample(seed)
    return fit_member(template, X, y, classes, source, unit, seed), copies


class Bagging(ProbabilisticClassifier):
    """The plurality vote of `n_estimators` copies of a classifier, by default a full tree.

    `resample` is "bootstrap", "parametric" or "convex"; `mixing` belongs to the last.
    `predict_proba` gives the shares of the vote. A tie goes to the first class.
    If the classifier has `priors` or a `loss`, they are applied to the vote.

    After `fit`: `estimators_`, `in_bag_` (members × n), and the by-products below.
    """

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 100,
        resample: str = "bootstrap",
        mixing: float = 0.75,
        random_state: Seed = None,
        executor: Executor = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.resample = resample
        self.mixing = mixing
        self.random_state = random_state
        self.executor = executor

    def fit(self, X: Data, y: Data = None, groups: Data = None) -> Self:
        """Fit the members. The bootstrap draws any `groups`, such as patients, whole."""
        return self._fit(X, y, groups)

    def _learn(self, X: Array, y: Array, groups: Data) -> None:
        B = check_count(self.n_estimators, "n_estimators")
        self._importance_seed, *member_seeds = seeds(generator(self.random_state), 1 + B)
        template = self._take_over_priors_and_loss(member_template(self._member), y)
        table, unit = self._named(X.copy()), as_units(groups, len(y))

        if self.resample == "bootstrap" and is_unpruned_tree(template):
            # The same as below, but the trees grow in batches, several times as fast.
            self.in_bag_, weights = bootstrap_copies(unit, member_seeds), np.ones(len(y))
            samples = [
                Sample(c, weights, s)
                for c, s in zip(self.in_bag_.copy(), member_seeds, strict=True)
            ]
            self.estimators_ = TreeFitter(template, table, y, self.classes_).fit(
                samples, self.executor
            )
        else:
            resample = self._perturbation(table, y, unit)
            one_member = partial(resample_and_fit, template, resample, self.classes_, unit)
            members, copies = zip(*run_tasks(one_member, member_seeds, self.executor), strict=True)
            self.estimators_, self.in_bag_ = list(members), np.array(copies)

        self._X: Table | None = table
        self._y, self._unit = y, unit
        self._out_of_bag: OutOfBag | None = None

    def _probabilities(self, X: Array) -> Array:
        votes = np.zeros((len(X), len(self.classes_)))
        for vote in self._each_vote(self._named(X), all_rows(self.estimators_, X)):
            votes += vote
        return self._as_probabilities(votes)

    def _each_vote(self, X: Table, rows: Sequence[Array]) -> Iterator[Array]:
        """For each member, (rows, K): 1 for the class that it gives each of its rows of X."""
        if self._has_priors_or_loss:  # these act on probabilities, so it shares its vote by those
            return each_probability(self.estimators_, X, self.classes_, rows)
        one_hot = np.eye(len(self.classes_))
        decisions = each_decision(self.estimators_, X, self.classes_, rows)
        return (one_hot.take(said, axis=0) for said in decisions)

    def _as_probabilities(self, votes: Array) -> Array:
        return normalised(votes * self._prior_over_share)

    def _take_over_priors_and_loss(self, template: Any, y: Array) -> Any:
        """A full tree has pure leaves, which no loss can sway. So the vote must carry it."""
        plain, priors, loss = without_priors_and_loss(template)
        counts = np.bincount(y)
        self._prior_over_share = class_priors(priors, self.classes_, counts) / (counts / len(y))
        self.loss_ = checked_loss(loss, self.classes_)
        self._has_priors_or_loss = priors is not None or loss is not None
        is_pruned_by_them = isinstance(template, ClassificationTree) and template.prune is not None
        return template if is_pruned_by_them else plain

    def _perturbation(self, X: Table, y: Array, unit: Array) -> Perturbation:
        resample = check_choice(self.resample, "resample", ("bootstrap", "parametric", "convex"))
        if resample == "bootstrap":
            return Bootstrap(X, y, unit)
        if getattr(self._member, "categorical", None) is not None:
            raise ValueError(f"resample={resample!r} needs numbers, not categorical columns.")
        if resample == "parametric":
            return Parametric(X, y)
        return Convex(X, y, check_number(self.mixing, "mixing", 0, 1))

    @property
    def _member(self) -> Any:
        return ClassificationTree() if self.estimator is None else self.estimator

    @property
    def _accepts_missing(self) -> bool:  # type: ignore[override]
        return self.resample == "bootstrap" and getattr(self._member, "_accepts_missing", True)

    @property
    def _accepts_categories(self) -> bool:  # type: ignore[override]
        return self.resample == "bootstrap"

    # By-products. Those that take X need it only after pickling: it is the learning set again.

    @property
    def oob_error_(self) -> float:
        """The error of the out-of-bag vote. With few cases and many features it is too high."""
        return float(self._oob.error_curve[-1])

    @property
    def oob_error_curve_(self) -> Array:
        """The same for the first 1, 2, … members."""
        return self._oob.error_curve.copy()

    @property
    def oob_votes_(self) -> Array:
        """(n, K): `predict_proba` of each case by the members that it had no part in, if any."""
        return self._oob.shares.copy()

    @property
    def margins_(self) -> Array:
        """The true class's share of the out-of-bag votes less its strongest rival's."""
        return vote_margins(self._oob.shares, self._y, self.loss_)

    def suspects(self, below: float = 0.0) -> Array:
        """The rows that may be mislabelled: those with a margin below this, the worst first."""
        margins = self.margins_
        return np.argsort(margins, kind="stable")[: np.count_nonzero(margins < below)]

    def permutation_importance(self, random_state: Seed = None, X: Data = None) -> Importance:
        """How much out-of-bag accuracy each feature is worth. The fit's seed is the default."""
        cases, rows = self._learning_cases(X), self._rows_out_of_bag()
        rng = generator(self._importance_seed if random_state is None else random_state)
        return permutation_importance(self.estimators_, cases, self._y, self.classes_, rows, rng)

    @property
    def gini_importance_(self) -> Array:
        """Each feature's summed gains in a tree, on average. It favours those with many values."""
        self._require_fit()
        trees = as_trees(self.estimators_, "Gini importances")
        return np.mean([summed_gains(t._tree.splits, self.n_features_in_) for t in trees], axis=0)

    def proximities(self, X: Data = None, oob: bool = False) -> Array:
        """(n, n): the share of trees in which two cases share a leaf; by default learning cases.

        With `oob`, the share among the trees for which both are out of the bag.
        """
        cases = self._learning_cases(X) if X is None or oob else self._named(self._new_cases(X))
        if oob and not ((X is None or self._X is None) and self._is_out_of_bag().any()):
            raise ValueError("oob=True is for learning cases that were left out of some members.")
        return proximity.proximities(
            self.estimators_, cases, self._is_out_of_bag() if oob else None
        )

    def proximity_map(self, X: Data = None) -> Array:
        """(n, 2): the cases placed in a plane, at distances near 1 − proximity."""
        near = self.proximities(X)
        if len(near) < 2:
            raise ValueError("A map needs at least two cases.")
        return proximity.principal_coordinates(np.subtract(1, near, out=near))

    def outlier_scores(self, X: Data = None) -> Array:
        """How far each learning case is from the rest of its class. Above 10 deserves a look."""
        cases = self._learning_cases(X)
        return proximity.outlier_scores(self.estimators_, cases, self._y)

    def _learning_cases(self, X: Data) -> Table:
        self._require_fit()
        cases = self._X if X is None else self._named(self._new_cases(X))
        if cases is None:
            raise ValueError("A pickled model holds no learning cases. Pass them again, as X=.")
        if len(cases) != len(self._y):
            raise ValueError(f"X must be the {len(self._y)} learning cases, not {len(cases)} rows.")
        return cases

    def _is_out_of_bag(self) -> Array:
        return is_out_of_bag(self.in_bag_, self._unit)

    def _rows_out_of_bag(self) -> list[Array]:
        return rows_out_of_bag(self._is_out_of_bag())

    @property
    def _oob(self) -> OutOfBag:
        self._require_fit()
        if self._out_of_bag is None:
            rows = self._rows_out_of_bag()
            votes = self._each_vote(self._learning_cases(None), rows)
            self._out_of_bag = out_of_bag(votes, rows, self._y, self._as_probabilities, self.loss_)
        return self._out_of_bag

    def __getstate__(self) -> dict[str, Any]:
        """A pickled model has its out-of-bag votes, and none of the learning cases' features."""
        if not self._is_fitted:
            return super().__getstate__() | {"_X": None}
        before_pickling(self.estimators_)
        oob = self._oob if self._is_out_of_bag().any() else None
        return super().__getstate__() | {"_X": None, "_out_of_bag": oob}

    def _heading(self) -> str:
        return f"{len(self.estimators_)} copies of {self._member!r}, on {self.resample} samples"

    def _describe(self) -> str:
        if not self._is_out_of_bag().any():
            return sections(self._heading(), "No case is out of the bag: use cross_validate.")
        return sections(self._heading(), self._oob.as_text(self._y, self.classes_))
