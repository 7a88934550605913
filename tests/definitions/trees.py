"""CART as the textbook has it: one node at a time, every split tried, every subtree listed."""

from itertools import combinations, pairwise, product

import numpy as np

IMPURITY = {
    "gini": lambda p: 1 - np.sum(p**2),
    "entropy": lambda p: -np.sum(p[p > 0] * np.log(p[p > 0])),
    "misclassification": lambda p: 1 - p.max(),
}


def summed_impurity(y, w, criterion):
    return w.sum() * IMPURITY[criterion](np.bincount(y, w) / w.sum()) if w.sum() else 0.0


def gain(y, w, left, criterion="gini"):
    sides = [summed_impurity(y[side], w[side], criterion) for side in (left, ~left)]
    return summed_impurity(y, w, criterion) - sum(sides)


def divisions(x, is_categorical=False):
    """Every way to send some of the values left, as masks."""
    values = np.unique(x)
    if not is_categorical:
        return [x < (low + high) / 2 for low, high in pairwise(values)]
    return [
        np.isin(x, some) for size in range(1, len(values)) for some in combinations(values, size)
    ]


def all_splits(X, y, w, criterion="gini", categorical=(), min_leaf=1):
    """(gain, feature, mask) by column, then threshold. Only the observed cases take part."""
    for j, x in enumerate(X.T):
        seen = ~np.isnan(x)
        for left in divisions(x[seen], j in categorical):
            if min(left.sum(), (~left).sum()) >= min_leaf:
                yield gain(y[seen], w[seen], left, criterion), j, left


def grow(X, y, rows, criterion="gini"):
    """A tree on complete numbers: a leaf is its rows, and a split is (feature, left, right)."""
    best_gain, best = 0.0, None
    for gained, j, left in all_splits(X[rows], y[rows], np.ones(len(rows)), criterion):
        if gained > best_gain + 1e-9:
            best_gain, best = gained, (j, left)
    if best is None:
        return rows.tolist()
    j, left = best
    return j, grow(X, y, rows[left], criterion), grow(X, y, rows[~left], criterion)


def gini_gains_by_running_sums(x, y):
    """The first step to the library: the gains of all cuts of one node at once."""
    order = np.argsort(x)
    left = np.eye(y.max() + 1)[y[order]].cumsum(axis=0)  # class counts up to each sorted case
    total, left = left[-1], left[:-1][np.diff(x[order]) > 0]

    def summed_gini(counts):
        return counts.sum(axis=-1) - (counts**2).sum(axis=-1) / counts.sum(axis=-1)

    return summed_gini(total) - summed_gini(left) - summed_gini(total - left)


def leaves_breadth_first(X, y):
    """The second step: a loop over depths in place of the recursion. A node is its rows."""
    level, leaves = [np.arange(len(y))], []
    while level:
        children = []
        for rows in level:
            gains = np.concatenate([gini_gains_by_running_sums(x, y[rows]) for x in X[rows].T])
            if gains.max(initial=0) < 1e-9:
                leaves.append(rows.tolist())
            else:
                cuts = [left for x in X[rows].T for left in divisions(x)]
                left = cuts[np.argmax(gains > gains.max() - 1e-9)]
                children += [rows[left], rows[~left]]
        level = children
    return leaves


def best_agreement(x, goes_left, w, is_categorical):
    """The adjusted agreement of the best surrogate on x, for cases that the primary places."""
    seen, larger = ~np.isnan(x), max(w[goes_left].sum(), w[~goes_left].sum())
    agreeing = [
        w[seen][way == goes_left[seen]].sum()
        for left in divisions(x[seen], is_categorical)
        for way in (left, ~left)
        if min(left.sum(), (~left).sum()) >= 2
    ]
    return (max(agreeing, default=0) - larger) / (w.sum() - larger)


def all_subtrees(node, loss):
    """The (summed loss, leaves) of every way to cut back the tree below a node."""
    subtrees = [(min(node.counts @ loss), 1)]
    if not node.is_leaf:
        for left, right in product(all_subtrees(node.left, loss), all_subtrees(node.right, loss)):
            subtrees.append((left[0] + right[0], left[1] + right[1]))
    return set(subtrees)
