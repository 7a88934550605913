"""Surrogate splits, which place the cases that a node's own split cannot.

A surrogate is the split on another feature that agrees most with the primary one. So it is
found by the same search, with the side that the primary chose as the label. It must send
at least two cases each way, and beat sending every case to the larger side:

    adjusted agreement = (agreeing − larger side) / (all − larger side) > 0

where all is the weight of the cases that the primary places. Nothing is imputed.
"""

from dataclasses import replace

import numpy as np

from classics.numerics.arrays import TIE, Array, ratio
from classics.trees.rules import LEFT, RIGHT, UNKNOWN, Rules, cells_of, no_rules
from classics.trees.segments import join
from classics.trees.splitting import Search, best_row

MOST_SURROGATES = 5


def agreement(left: Array, total: Array) -> Array:
    """The weight that a split sends the primary's way, if it is read in its better direction."""
    right = total - left
    return np.maximum(left[0] + right[1], left[1] + right[0])


def with_surrogates(primary: Rules, search: Search, weight: Array) -> tuple[Rules, Array]:
    """(nodes, 1 + MOST_SURROGATES) rules, best first, and the larger side of each node."""
    data, nodes, case, values = search.data, search.nodes, search.case, cells_of(search.data.X)
    side = primary.side((nodes.node, 0), case, values)
    weight, copies = weight * (side != UNKNOWN), search.copies * (side != UNKNOWN)
    left, right = nodes.sums(weight * (side == LEFT)), nodes.sums(weight * (side == RIGHT))
    larger_side = (right > left * (1 + TIE)).astype(np.int8)

    def best_others(gains: Array) -> Array:
        gains = np.where(search.features == primary.feature.T, -np.inf, gains)
        rows = []
        for _ in range(min(MOST_SURROGATES, len(gains) - 1)):
            rows.append(best_row(gains))
            gains[rows[-1].T, np.arange(nodes.count)] = -np.inf
        return np.hstack([np.empty((nodes.count, 0), dtype=int), *rows])

    # A level with equal weights on both sides joins label 1, so that is the larger side.
    label = (side == nodes.spread(larger_side)).astype(int)
    others = replace(
        search, label=label, weight=weight, copies=copies, criterion=agreement, min_leaf=2
    )
    rules = others.best(best_others, runners_up=True)

    # The search does not say in which direction a split agrees, so try each on the members.
    places = np.arange(rules.feature.shape[1])[:, None]
    said = rules.side((nodes.node, places), case, values)  # (surrogates, members)
    rules.reversed[:] = rules.gain * (1 - TIE) < nodes.sums(weight * (said == 1 - side)).T
    # From here on a surrogate's gain is its adjusted agreement, not the agreeing weight.
    larger, smaller = np.maximum(left, right)[:, None], np.minimum(left, right)[:, None]
    rules.gain[:] = ratio(rules.gain - larger, smaller)
    rules.feature[rules.gain <= TIE] = -1
    unused = no_rules((nodes.count, MOST_SURROGATES - rules.feature.shape[1]), data.most_levels)
    return join([primary, rules, unused], axis=1), larger_side
