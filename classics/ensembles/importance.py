"""Permutation importance: the out-of-bag accuracy that a member loses when a feature is shuffled.

A member's out-of-bag cases are paired at random, and each takes one feature at a time from its
partner, the donor. Only the decisions that change matter.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from classics.core.refit import predicted_codes
from classics.core.table import Table
from classics.core.text import matrix_table
from classics.ensembles.members import each_decision
from classics.numerics.arrays import Array, blocks, largest, ratio
from classics.trees.classifier import ClassificationTree
from classics.trees.together import decisions_with_one_feature_swapped, were_fitted_together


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


def permutation_importance(
    members: Sequence[Any],
    X: Table,
    y: Array,
    classes: Array,
    rows: Sequence[Array],
    rng: np.random.Generator,
) -> Importance:
    """`rows` lists each member's out-of-bag cases."""
    donors = [some[np.argsort(rng.random(len(some)))] for some in rows]
    before = each_decision(members, X, classes, rows)
    after = _swapped_decisions(members, X, classes, rows, donors)

    # Row 0 is for all cases, and row 1 + k for those of class k.
    K, p = len(classes), X.shape[1]
    sums, squares, tested = np.zeros((1 + K, p)), np.zeros((1 + K, p)), np.zeros((1 + K, 1))
    for some, said, (i, feature, said_swapped) in zip(rows, before, after, strict=True):
        truth = y[some]
        lost = 1.0 * (said == truth)[i] - (said_swapped == truth[i])
        lost = np.bincount(truth[i] * p + feature, lost, K * p).reshape(K, p)
        sizes = np.append(len(truth), np.bincount(truth, minlength=K))[:, None]
        fall = np.concatenate([lost.sum(axis=0, keepdims=True), lost]) / np.maximum(sizes, 1)
        sums += fall
        squares += fall**2
        tested += sizes > 0
    mean = ratio(sums, tested)
    se = np.sqrt(ratio(np.maximum(ratio(squares, tested) - mean**2, 0), tested))
    return Importance(mean[0], se[0], mean[1:], se[1:], X.labels, classes)


def _swapped_decisions(
    members: Sequence[Any], X: Table, classes: Array, rows: Sequence[Array], donors: Sequence[Array]
) -> Iterator[tuple[Array, Array, Array]]:
    """For each member, (i, j, class): its decisions when its i-th row takes feature j from the
    i-th donor. Those that cannot change may be left out."""
    values = np.asarray(X)
    if were_fitted_together(members):
        yield from decisions_with_one_feature_swapped(members, values, rows, donors)
        return
    for member, own, other in zip(members, rows, donors, strict=True):
        if isinstance(member, ClassificationTree):
            ((i, j, said),) = decisions_with_one_feature_swapped([member], values, [own], [other])
            yield i, j, classes.searchsorted(member.classes_)[said]
            continue
        i, j = np.indices((len(own), X.shape[1])).reshape(2, -1)
        said = np.empty_like(i)
        for some in blocks(len(i), X.shape[1], 2**20):
            swapped = values[own[i[some]]]
            swapped[np.arange(len(swapped)), j[some]] = values[other[i[some]], j[some]]
            said[some] = predicted_codes(member, Table(swapped, X.names, X.levels), classes)
        yield i, j, said
