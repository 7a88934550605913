"""Permutation importance: the out-of-bag accuracy that a member loses when a feature is shuffled.

A member's out-of-bag cases are paired at random, and each takes one feature at a time from its
partner, the donor. Only the decisions that change matter.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from classics.core.refit import predicted_codes
from classics.core.table import Table
from classics.core.text import matrix_table
from classics.ensembles import quick_trees
from classics.ensembles.members import each_decision
from classics.numerics.arrays import Array, blocks, largest, ratio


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
    members: list[Any], X: Table, y: Array, classes: Array, rows: list[Array], rng: Generator
) -> Importance:
    """`rows` lists each member's out-of-bag cases."""
    donors = [some[np.argsort(rng.random(len(some)))] for some in rows]
    before = each_decision(members, X, classes, rows)
    if quick_trees.were_fitted_together(members):  # only speed
        after = quick_trees.each_swapped(members, X, rows, donors)
    else:
        each = zip(members, rows, donors, strict=True)
        after = (swapped_decisions(m, X, classes, own, other) for m, own, other in each)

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


def swapped_decisions(
    member: Any, X: Table, classes: Array, rows: Array, donors: Array
) -> tuple[Array, Array, Array]:
    """(i, j, class): the decisions when case rows[i] takes feature j from case donors[i]."""
    if quick_trees.is_tree(member):  # only speed
        ((i, j, said),) = quick_trees.each_swapped([member], X, [rows], [donors])
        return i, j, classes.searchsorted(member.classes_)[said]
    i, j = np.indices((len(rows), X.shape[1])).reshape(2, -1)
    values, said = np.asarray(X), np.empty_like(i)
    for some in blocks(len(i), X.shape[1], 2**20):
        swapped = values[rows[i[some]]]
        swapped[np.arange(len(swapped)), j[some]] = values[donors[i[some]], j[some]]
        said[some] = predicted_codes(member, Table(swapped, X.names, X.levels), classes)
    return i, j, said
