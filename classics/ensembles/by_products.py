"""What a bagged model tells about its learning set, at the cost of no further fits.

A bootstrap sample leaves about 1/e of the cases, 37%, "out of the bag": a test set for its member.
A case that went into every member is left out of the error, and has no votes and a margin of 0.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from classics.core.decision import bayes_decision
from classics.core.metrics import confusion_table
from classics.core.models import ProbabilisticClassifier
from classics.core.splits import generator
from classics.core.table import Table
from classics.core.text import sections
from classics.ensembles import proximity, quick_trees
from classics.ensembles.importance import Importance, permutation_importance
from classics.numerics.arrays import Array, Data, Seed, ratio


class NoOutOfBagError(ValueError, AttributeError):
    """Every case went into every member."""


class ByProducts(ProbabilisticClassifier):
    """The part of Bagging that looks back. After pickling, give the learning cases again as X."""

    estimators_: list[Any]
    in_bag_: Array

    def _ballots(self, X: Table, rows: list[Array]) -> Iterator[Array]:
        raise NotImplementedError

    def _shares(self, votes: Array) -> Array:
        raise NotImplementedError

    def _keep_for_by_products(self, X: Table, y: Array, group: Array, seed: int, head: str) -> None:
        self._X: Table | None = X
        self._y, self._group, self._importance_seed, self._head = y, group, seed, head
        self._oob: tuple[Array, Array] | None = None  # found when first asked for

    def _out_of_bag(self) -> tuple[Array, Array]:
        """The shares of the out-of-bag vote, (n, K), and its error after each member, (B,)."""
        self._require_fit()
        if self._oob is None:
            rows, has_votes, errors = self._rows_out_of_bag(), np.zeros(len(self._y), bool), []
            for b, votes in enumerate(accumulate(self._ballots(self._learning_cases(), rows))):
                shares, has_votes[rows[b]] = self._shares(votes), True
                is_wrong = has_votes & (bayes_decision(shares, self.loss_) != self._y)
                errors.append((np.count_nonzero(is_wrong), np.count_nonzero(has_votes)))
            self._oob = shares * has_votes[:, None], ratio(*np.transpose(errors))
        return self._oob

    @property
    def oob_votes_(self) -> Array:
        """(n, K): `predict_proba` of each case by the members that it had no part in, if any."""
        return self._out_of_bag()[0].copy()

    @property
    def oob_error_curve_(self) -> Array:
        """The error of that vote among the first 1, 2, … members."""
        return self._out_of_bag()[1].copy()

    @property
    def oob_error_(self) -> float:
        """The error of the out-of-bag vote. With few cases and many features it is too high."""
        return float(self.oob_error_curve_[-1])

    @property
    def margins_(self) -> Array:
        """The true class's share of the out-of-bag votes less its strongest rival's."""
        return vote_margins(self.oob_votes_, self._y, self.loss_)

    def suspects(self, below: float = 0.0) -> Array:
        """The rows that may be mislabelled: those with a margin below this, the worst first."""
        margins = np.where(self.oob_votes_.any(axis=1), self.margins_, np.inf)
        return np.argsort(margins, kind="stable")[: np.count_nonzero(margins < below)]

    def permutation_importance(self, random_state: Seed = None, X: Data = None) -> Importance:
        """How much out-of-bag accuracy each feature is worth. The fit's seed is the default."""
        cases, rows = self._learning_cases(X), self._rows_out_of_bag()
        rng = generator(self._importance_seed if random_state is None else random_state)
        return permutation_importance(self.estimators_, cases, self._y, self.classes_, rows, rng)

    @property
    def gini_importance_(self) -> Array:
        """Each feature's summed gains in a tree, on average. It favours those with many values."""
        return np.mean([*map(quick_trees.gains_by_feature, self._trees("Gini importances"))], 0)

    def proximities(self, X: Data = None, oob: bool = False) -> Array:
        """(n, n): the share of trees in which two cases share a leaf; by default learning cases.
        With `oob`, the share among the trees for which both are out of the bag."""
        cases = self._learning_cases(X) if X is None or oob else self._named(self._new_cases(X))
        if oob and not ((X is None or self._X is None) and self._is_out_of_bag().any()):
            raise ValueError("oob=True is for learning cases that were left out of some members.")
        counted = self._is_out_of_bag() if oob else None
        return proximity.proximities(self._trees("Proximities"), cases, counted)

    def proximity_map(self, X: Data = None) -> Array:
        """(n, 2): the cases placed in a plane, at distances near 1 − proximity."""
        near = self.proximities(X)
        if len(near) < 2:
            raise ValueError("A map needs at least two cases.")
        return proximity.principal_coordinates(np.subtract(1, near, out=near))

    def outlier_scores(self, X: Data = None) -> Array:
        """How far each learning case is from the rest of its class. Above 10 deserves a look."""
        trees = self._trees("Proximities")
        return proximity.outlier_scores(trees, self._learning_cases(X), self._y)

    def _is_out_of_bag(self) -> Array:
        """(B, n): whether neither a case nor any other of its group went into a member."""
        if self._group.max() + 1 == len(self._group):
            return self.in_bag_ == 0
        return np.array([np.bincount(self._group, row)[self._group] == 0 for row in self.in_bag_])

    def _rows_out_of_bag(self) -> list[Array]:
        if not (is_out := self._is_out_of_bag()).any():
            raise NoOutOfBagError(
                "Every case influenced every member, so there is no out-of-bag estimate. "
                "Use cross_validate."
            )
        return [mask.nonzero()[0] for mask in is_out]

    def _trees(self, what: str) -> list[Any]:
        self._require_fit()
        if not all(map(quick_trees.is_tree, self.estimators_)):
            raise ValueError(f"{what} need members that are all classification trees.")
        return self.estimators_

    def _learning_cases(self, X: Data = None) -> Table:
        self._require_fit()
        cases = self._X if X is None else self._named(self._new_cases(X))
        if cases is None:
            raise ValueError("A pickled model holds no learning cases. Pass them again, as X=.")
        if len(cases) != len(self._y):
            raise ValueError(f"X must be the {len(self._y)} learning cases, not {len(cases)} rows.")
        return cases

    def __getstate__(self) -> dict[str, Any]:
        """A pickled model has its out-of-bag votes, and none of the learning cases' features."""
        if self._is_fitted:
            quick_trees.before_pickling(self.estimators_)
            if self._is_out_of_bag().any():
                self._out_of_bag()
        return super().__getstate__() | {"_X": None}

    def _describe(self) -> str:
        if not self._is_out_of_bag().any():
            return sections(self._head, "No case is out of the bag: use cross_validate.")
        shares, classes = self.oob_votes_, self.classes_
        voted, said = shares.any(axis=1), bayes_decision(shares, self.loss_)
        unused = "" if voted.all() else f" ({np.sum(~voted)} cases were never out of the bag)"
        table = confusion_table(classes[self._y[voted]], classes[said[voted]], classes)
        return sections(self._head, f"Out-of-bag error: {self.oob_error_:.4f}{unused}", str(table))


def vote_margins(shares: Array, y: Array, loss: Array | None = None) -> Array:
    """The true class's share of the vote less that of its strongest rival: from −1 to 1.
    Under a loss it is the expected loss that the true class saves, over the greatest loss."""
    support = shares if loss is None else -shares @ loss / loss.max()
    is_true = y[:, None] == np.arange(shares.shape[1])
    return support[is_true] - np.where(is_true, -np.inf, support).max(axis=1)
