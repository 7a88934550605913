"""Surrogate splits place the cases that a node's own split cannot.

A surrogate is the split on another feature that agrees most with the primary one. So it is
found by the same search, with the side that the primary chose as the class. It must send
at least two cases each way, and beat sending every case to the larger side:

    adjusted agreement = (agreeing − larger side) / (all − larger side) > 0

where all is the weight of the cases that the primary places. Nothing is imputed.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from classics.numerics.arrays import TIE, ratio
from classics.numerics.records import put, take
from classics.trees.candidates import Candidates
from classics.trees.cases import NEGLIGIBLE, LearningSet, Nodes, Sample, Settings, batches
from classics.trees.response import Classes, gini
from classics.trees.structure import (
    LEFT,
    MOST_SURROGATES,
    UNKNOWN,
    Splits,
    Surrogates,
    Tree,
    goes_right,
    stacked,
)

SIDES = Classes(2, gini)


def best_surrogates(
    nodes: Nodes, primary: Splits, cases: LearningSet, settings: Settings
) -> Surrogates:
    """The surrogates of each node's split, from among the features that the node may use."""
    side = primary.side(nodes.owners(), cases.X, nodes.case_rows)
    w = nodes.draws.weight_without_priors[nodes.case_lines] * (side != UNKNOWN)
    copies = np.where(w == w.round(), w, nodes.case_copies)  # a weight of 2 is 2 cases
    n_left, n_right = nodes.sums(SIDES.statistics(side, w))
    larger_side = (n_right > n_left * (1 + TIE)).astype(np.int8)
    tolerance = NEGLIGIBLE * (n_left + n_right)

    # Class 1 is the larger side, since a level that is evenly divided joins class 1.
    counts = SIDES.statistics(side == nodes.spread(larger_side), w)
    candidates = Candidates(nodes, cases, replace(settings, response=SIDES))
    is_flipped = np.zeros(candidates.gain.size, dtype=bool)
    for cuts in candidates.every_cut(counts, 2, copies):
        left, right = cuts.left, cuts.pairs.spread(cuts.total) - cuts.left
        straight, crossed = left[0] + right[1], left[1] + right[0]  # the weight that agrees
        best, least = cuts.least_in_each_pair(-np.maximum(straight, crossed), tolerance)
        candidates.record(cuts, best, gain=np.maximum(-least, 0))
        is_flipped[cuts.pair] = (crossed[best] > straight[best]) ^ (larger_side[cuts.owner] == LEFT)

    agreeing = np.where(candidates.features == primary.feature, 0, candidates.gain)
    candidates.gain = ratio(agreeing - np.maximum(n_left, n_right), np.minimum(n_left, n_right))
    surrogates, each = Surrogates.blank(len(nodes), cases.coding.most_levels), np.arange(len(nodes))
    for s in range(min(MOST_SURROGATES, len(agreeing))):  # the best first, the earliest of a tie
        row = (agreeing >= agreeing.max(axis=0) - tolerance).argmax(axis=0)
        agreeing[row, each] = -np.inf
        split = candidates.splits(row, TIE)._replace(flipped=is_flipped[row * len(nodes) + each])
        put(surrogates.splits, np.s_[:, s], split)
    return surrogates._replace(larger_side=larger_side)


def with_surrogates(
    trees: Sequence[Tree], samples: Sequence[Sample], cases: LearningSet, settings: Settings
) -> list[Tree]:
    """The same trees, with surrogates found by sending their samples down them.

    That costs more than growing them, and complete numbers need none, so it waits until they do.
    """
    completed = []
    for batch in batches(len(trees), cases, settings):
        tree, parts = stacked(trees[batch])
        surrogates = Surrogates.blank(len(tree.depth), levels=0)
        nodes, t = Nodes.roots(cases.y, samples[batch], settings.response), parts.starts
        while (is_split := tree.children[t, 0] != t).any():
            nodes, t = nodes.only(is_split), t[is_split]
            splits = take(tree.splits, t)
            put(surrogates, t, best_surrogates(nodes, splits, cases, settings))
            is_right = goes_right(splits, None, nodes.owners(), cases.X, nodes.case_rows)
            nodes, t = nodes.children(is_right), tree.children[t].T.ravel()
        for each, part in zip(trees[batch], parts.slices(), strict=True):
            completed.append(each._replace(surrogates=take(surrogates, part)))
    return completed
