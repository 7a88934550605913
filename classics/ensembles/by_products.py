"""What bagging and forests tell about the learning set, beside their predictions."""

import numpy as np

from classics.core.checks import check_fits_in_memory
from classics.core.metrics import confusion_table
from classics.core.models import ProbabilisticClassifier
from classics.core.splits import generator
from classics.core.text import sections
from classics.ensembles import proximity
from classics.ensembles.committee import Committee
from classics.ensembles.out_of_bag import Importance, OutOfBag, vote_margins
from classics.numerics.arrays import Array, Data, Seed, ratio


class ByProducts(ProbabilisticClassifier):
    """Out-of-bag error, votes and margins; importances; proximities and outliers.

    An out-of-bag figure uses only the members that the case did not influence. A case that
    influenced all is left out of the error, and has no votes and a margin of 0.
    """

    _committee: Committee
    _out_of_bag: OutOfBag

    @property
    def _oob(self) -> OutOfBag:
        self._require_fit()
        return self._out_of_bag

    @property
    def oob_error_(self) -> float:
        """The error of the out-of-bag vote. With few cases and many features it is too high."""
        return self._oob.error(self._oob.votes)

    @property
    def oob_error_curve_(self) -> Array:
        """The same for the first 1, 2, … members."""
        return self._oob.error_curve

    @property
    def oob_votes_(self) -> Array:
        """(n, K): each class's share of a case's out-of-bag votes."""
        return ratio(self._oob.votes, self._oob.votes.sum(axis=1, keepdims=True))

    @property
    def margins_(self) -> Array:
        """The true class's share of the out-of-bag votes less its strongest rival's."""
        return vote_margins(self.oob_votes_, self._oob.y)

    def suspects(self, below: float = 0.0) -> Array:
        """The rows that may be mislabelled: those with a margin below this, the worst first."""
        margins = self.margins_
        return np.argsort(margins, kind="stable")[: np.count_nonzero(margins < below)]

    def permutation_importance(self, random_state: Seed = None) -> Importance:
        """How much out-of-bag accuracy each feature is worth. The fit's seed is the default."""
        seed = self._oob.seed if random_state is None else random_state
        return self._oob.importance(generator(seed))

    @property
    def gini_importance_(self) -> Array:
        """Each feature's summed gains in a tree, on average. It favours those with many values."""
        return self._oob.committee.summed_gains() / len(self._committee)

    def proximities(self, X: Data = None, oob: bool = False) -> Array:
        """(n, n): the share of trees in which two cases share a leaf; by default learning cases.

        With `oob`, the share among the trees for which both are out of the bag.
        """
        if oob and (X is not None or not self._oob.exists):
            raise ValueError("oob=True is for learning cases that were left out of some members.")
        cases = self._oob.X if X is None else self._new_cases(X)
        check_fits_in_memory((len(cases), len(cases)), "The proximities")
        leaves = proximity.leaves_of(self._committee, cases)
        matrix = np.empty((len(cases), len(cases)))
        for rows, shares in proximity.proximity_rows(
            leaves, self._oob.in_bag == 0 if oob else None
        ):
            matrix[rows] = shares
        return matrix

    def proximity_map(self, X: Data = None) -> Array:
        """(n, 2): the cases placed in a plane, at distances near 1 − proximity."""
        near = self.proximities(X)
        if len(near) < 2:
            raise ValueError("A map needs at least two cases.")
        return proximity.principal_coordinates(np.subtract(1, near, out=near))

    def outlier_scores(self) -> Array:
        """How far each learning case is from the rest of its class. Above 10 deserves a look."""
        leaves = proximity.leaves_of(self._oob.committee, self._oob.X)
        return proximity.outlier_scores(leaves, self._oob.y)

    def _heading(self) -> str:
        raise NotImplementedError

    def _describe(self) -> str:
        if not self._oob.exists:
            return f"{self._heading()}\n\nNo case is out of the bag: use cross_validate."
        votes, classes = self._oob.votes, self.classes_
        voted = votes.any(axis=1)
        table = confusion_table(
            classes[self._oob.y[voted]], classes[votes[voted].argmax(1)], classes
        )
        unused = "" if voted.all() else f" ({np.sum(~voted)} cases were never out of the bag)"
        return sections(
            self._heading(), f"Out-of-bag error: {self.oob_error_:.4f}{unused}", str(table)
        )
