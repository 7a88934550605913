"""Each member is tested on the cases that did not go into it, which costs no extra fits.

A case that went into every member is left out of the error, and has no votes and a margin of 0.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from classics.core.decision import bayes_decision
from classics.core.metrics import confusion_table
from classics.core.text import sections
from classics.numerics.arrays import Array, ratio

NO_VOTE = -1


class NoOutOfBagError(ValueError, AttributeError):
    """Every case went into every member."""


class OutOfBag(NamedTuple):
    """The vote on each learning case, among the members that it had no part in."""

    shares: Array  # (n, K)
    decisions: Array  # (n,): a class, or NO_VOTE
    error_curve: Array  # (members,): the error of the first 1, 2, … members

    def as_text(self, y: Array, classes: Array) -> str:
        """The error and the confusion table."""
        voted = self.decisions != NO_VOTE
        unused = "" if voted.all() else f" ({np.sum(~voted)} cases were never out of the bag)"
        table = confusion_table(classes[y[voted]], classes[self.decisions[voted]], classes)
        return sections(f"Out-of-bag error: {self.error_curve[-1]:.4f}{unused}", str(table))


def out_of_bag(
    each_vote: Iterable[Array],
    each_rows: Sequence[Array],
    y: Array,
    as_probabilities: Callable[[Array], Array],
    loss: Array | None,
) -> OutOfBag:
    """Add up the members' votes, each given for the rows that were out of that member's bag."""
    votes, decisions = np.zeros((len(y), y.max() + 1)), np.full(len(y), NO_VOTE)
    wrong, tested = [], []
    for vote, rows in zip(each_vote, each_rows, strict=True):
        votes[rows] = so_far = votes.take(rows, axis=0) + vote
        decisions[rows] = bayes_decision(as_probabilities(so_far), loss)
        voted = decisions != NO_VOTE
        wrong.append(np.count_nonzero(voted & (decisions != y)))
        tested.append(np.count_nonzero(voted))
    errors = ratio(np.array(wrong), np.array(tested))
    return OutOfBag(as_probabilities(votes) * voted[:, None], decisions, errors)


def is_out_of_bag(in_bag: Array, unit: Array) -> Array:
    """(members, n): whether neither a case nor any other of its unit went into a member."""
    if unit.max() + 1 == len(unit):
        return in_bag == 0
    return np.array([np.bincount(unit, copies)[unit] == 0 for copies in in_bag])


def rows_out_of_bag(is_out: Array) -> list[Array]:
    """The same as a list of rows for each member."""
    if not is_out.any():
        raise NoOutOfBagError(
            "Every case influenced every member, so there is no out-of-bag estimate. "
            "Use cross_validate."
        )
    return [mask.nonzero()[0] for mask in is_out]


def vote_margins(shares: Array, y: Array, loss: Array | None = None) -> Array:
    """The true class's share of the vote less that of its strongest rival: from −1 to 1.

    Under a loss it is the expected loss that the true class saves, over the greatest loss.
    """
    support = shares if loss is None else -shares @ loss / loss.max()
    is_true = y[:, None] == np.arange(shares.shape[1])
    return support[is_true] - np.where(is_true, -np.inf, support).max(axis=1)
