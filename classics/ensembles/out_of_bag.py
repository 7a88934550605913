"""Each member is tested on the cases that did not go into it, which costs no extra fits."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from classics.core.text import matrix_table
from classics.ensembles.committee import Committee
from classics.numerics.arrays import Array, blocks, largest, ratio
from classics.trees.structure import PAIRS


class NoOutOfBagError(ValueError, AttributeError):
    """Every case went into every member."""


@dataclass(frozen=True)
class Importance:
    """The fall in a member's out-of-bag accuracy when a feature is permuted, over the members.

    `se` shows only how far more members could move the mean, not how far new data would.
    """

    mean: Array  # (p,)
    se: Array
    by_class: Array  # (K, p): the same for the accuracy within each class
    se_by_class: Array
    names: Array = field(repr=False)
    classes: Array = field(repr=False)

    def __repr__(self) -> str:
        top = largest(self.mean, 20)
        values = np.vstack([self.mean, self.se, self.by_class]).T[top].round(4) + 0.0
        return matrix_table(values, self.names[top], ["mean", "se", *self.classes])


def vote_margins(shares: Array, y: Array) -> Array:
    """The true class's share of the vote less that of its strongest rival: from −1 to 1."""
    is_true = y[:, None] == np.arange(shares.shape[1])
    return shares[is_true] - np.where(is_true, 0.0, shares).max(axis=1)


@dataclass
class OutOfBag:
    """A committee with its learning set. Nothing is computed until it is asked for."""

    committee: Committee
    X: Array
    y: Array
    in_bag: Array  # (members, n)
    seed: int

    @property
    def exists(self) -> bool:
        """Whether any case was left out of any member."""
        return not self.in_bag.all()

    def _pairs(self, budget: int, width: int = 0) -> Iterator[tuple[slice, Array, Array]]:
        if not self.exists:
            raise NoOutOfBagError(
                "Every case influenced every member, so there is no out-of-bag estimate. "
                "Use cross_validate."
            )
        for some in blocks(len(self.in_bag), len(self.y) + width, budget):
            member, case = (self.in_bag[some] == 0).nonzero()
            yield some, member + some.start, case

    @cached_property
    def decisions(self) -> Array:
        """(members, n): the class given to each case that is out of the bag, else −1."""
        X = self.committee.prepared(self.X)
        decisions = np.full(self.in_bag.shape, -1, np.min_scalar_type(-len(self.committee.classes)))
        for _, member, case in self._pairs(2 * PAIRS):
            decisions[member, case] = self.committee.decide(X, member, case)
        return decisions

    @cached_property
    def votes(self) -> Array:
        """(n, K) counts."""
        K = len(self.committee.classes)
        return np.column_stack([(self.decisions == k).sum(axis=0) for k in range(K)])

    def error(self, votes: Array) -> float:
        """The error of the plurality, among the cases that have a vote."""
        voted = votes.any(axis=1)
        return float(ratio(np.sum(votes.argmax(axis=1)[voted] != self.y[voted]), voted.sum()))

    @cached_property
    def error_curve(self) -> Array:
        """The error of the first 1, 2, … members."""
        votes, errors = np.zeros_like(self.votes), []
        for said in self.decisions:
            votes[said >= 0, said[said >= 0]] += 1
            errors.append(self.error(votes))
        return np.array(errors)

    def importance(self, rng: np.random.Generator) -> Importance:
        """Each member's out-of-bag cases are shuffled, and lend each other each feature in turn."""
        X, y, classes = self.committee.prepared(self.X), self.y, self.committee.classes
        K, p = len(classes), X.shape[1]
        sums, squares, tested = np.zeros((K + 1, p)), np.zeros((K + 1, p)), np.zeros((K + 1, 1))
        for some, member, case in self._pairs(PAIRS, width=K * p // 32):
            donor = case[np.argsort(member + rng.random(len(case)))]
            pair, feature, decision = self.committee.decide_swapped(X, member, case, donor)
            was_right = self.decisions[member, case] == y[case]
            lost = 1.0 * was_right[pair] - (decision == y[case[pair]])

            members, group = some.stop - some.start, (member - some.start) * K + y[case]
            sizes = np.bincount(group, minlength=members * K).reshape(members, K, 1)
            losses = np.bincount(group[pair] * p + feature, lost, members * K * p)
            sizes, losses = _with_total(sizes), _with_total(losses.reshape(members, K, p))
            falls = ratio(losses, sizes)  # (members, 1 + K, p)
            sums += falls.sum(axis=0)
            squares += np.einsum("bkj,bkj->kj", falls, falls)
            tested += (sizes > 0).sum(axis=0)
        mean = ratio(sums, tested)
        se = np.sqrt(ratio(np.maximum(ratio(squares, tested) - mean**2, 0), tested))
        return Importance(mean[0], se[0], mean[1:], se[1:], self.committee.layout.labels, classes)


def _with_total(by_class: Array) -> Array:
    return np.concatenate([by_class.sum(axis=1, keepdims=True), by_class], axis=1)
