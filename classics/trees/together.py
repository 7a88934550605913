"""Many unpruned trees on one learning set, fitted and asked in batches.

The answers are those of a loop over the trees. This is several times as fast, because the cases
are ranked once, and each NumPy call serves a level of many trees.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from classics.core.estimator import clone
from classics.core.parallel import Executor, run_tasks
from classics.core.table import Table
from classics.numerics.arrays import Array, blocks
from classics.numerics.records import entries
from classics.numerics.segments import Segments
from classics.trees.cases import Sample, batches
from classics.trees.classifier import ClassificationTree, Source, add_surrogates
from classics.trees.growing import grow
from classics.trees.structure import DESCENDING, NO_FEATURE, Tree, stacked


def is_unpruned_tree(estimator: Any) -> bool:
    """Whether copies of this estimator can be fitted together."""
    return type(estimator) is ClassificationTree and estimator.prune is None


class TreeFitter:
    """Fits copies of an unpruned tree to samples of the cases X, whose classes are classes[y]."""

    def __init__(self, template: ClassificationTree, X: Table, y: Array, classes: Array) -> None:
        self._blank = blank = clone(template)  # all that the fitted copies have in common
        blank._remember(X)
        blank.classes_, blank._alpha, blank._is_fitted = classes, None, True
        self._cases, self._settings = blank._prepare(np.asarray(X), y, np.ones(len(y)))

    def fit(self, samples: Sequence[Sample], executor: Executor = None) -> list[ClassificationTree]:
        """A fitted tree for each sample."""
        tasks = [samples[batch] for batch in batches(len(samples), self._cases, self._settings)]
        grown = run_tasks(
            partial(grow, cases=self._cases, settings=self._settings), tasks, executor
        )
        models = []
        for tree, sample in zip([*trees for trees in grown], samples, strict=True):
            model = object.__new__(ClassificationTree)
            vars(model).update(vars(self._blank))
            model._tree, model._source = tree, Source(self._cases, sample)
            models.append(model)
        return models

    def decisions(self, model: ClassificationTree) -> Array:
        """The class that one of the trees gives each learning case."""
        return model._tree.prediction.take(model._tree.leaves(self._cases.X))


def were_fitted_together(models: Sequence[Any]) -> bool:
    """Whether these are all trees from one TreeFitter."""
    return all(type(m) is ClassificationTree and m._coding is models[0]._coding for m in models)


def leaves_together(models: Sequence[Any], X: Array, rows: Sequence[Array]) -> Iterator[Array]:
    """For each tree in turn, the leaves that its own rows of X reach."""
    X = models[0]._coding.coded(X)
    for some, tree, roots in _stacks(models, X, len(rows[0])):
        lists = Segments(np.array([len(each) for each in rows[some]]))
        start = lists.spread(roots)
        leaves = tree.descend(start, X, np.concatenate(rows[some])) - start
        yield from (leaves[part] for part in lists.slices())


def decisions_with_one_feature_swapped(
    models: Sequence[Any], X: Array, rows: Sequence[Array], donors: Sequence[Array]
) -> Iterator[tuple[Array, Array, Array]]:
    """For each tree, (i, j, class): its decisions when its i-th row takes feature j from the i-th
    donor. Only the features that are asked for on a row's path are tried: no other matters."""
    X = models[0]._coding.coded(X)
    for some, tree, roots in _stacks(models, X, 2 * len(rows[0])):
        lists = Segments(np.array([len(each) for each in rows[some]]))
        start, own = lists.spread(roots), np.concatenate(rows[some])
        i, j = _features_on_paths(tree, tree.descend(start, X, own), X.shape[1])
        swapped = _Swapped(X, own[i], np.concatenate(donors[some])[i], j)
        said = tree.prediction[tree.descend(start[i], swapped, np.arange(len(i)))]
        ends = i.searchsorted(lists.starts[1:])
        i -= lists.spread(lists.starts)[i]
        yield from zip(np.split(i, ends), np.split(j, ends), np.split(said, ends), strict=True)


def _stacks(
    models: Sequence[Any], X: Array, cases_each: int
) -> Iterator[tuple[slice, Tree, Array]]:
    """A few trees at a time, ready for the cases X: (which, their stacked tree, its roots)."""
    needs_surrogates = bool(models[0]._coding.levels) or np.isnan(X.min())
    if needs_surrogates:
        add_surrogates(models)
    for some in blocks(len(models), cases_each + len(models[0]._tree.depth) // 4, DESCENDING):
        trees = [model._tree for model in models[some]]
        if not needs_surrogates:
            trees[0] = trees[0]._replace(surrogates=None)  # so that the stack has none
        tree, parts = stacked(trees)
        yield some, tree, parts.starts


def _features_on_paths(tree: Tree, leaf: Array, p: int) -> tuple[Array, Array]:
    """The distinct pairs (position in `leaf`, feature that a node above it may ask for), sorted."""
    asked = tree.splits.feature[:, None]
    if tree.surrogates:
        asked = np.hstack([asked, tree.surrogates.splits.feature])
    parent, splits = np.full(len(asked), -1), np.flatnonzero(tree.is_split)
    parent[tree.children[splits]] = splits[:, None]
    i, node, pairs = np.arange(len(leaf)), leaf, []
    while len(node):
        features, has_parent = asked[node], parent[node] >= 0
        pairs.append((i[:, None] * p + features)[features != NO_FEATURE])
        i, node = i[has_parent], parent[node[has_parent]]
    ascending = np.sort(np.concatenate(pairs))
    return np.divmod(ascending[np.diff(ascending, prepend=-1) > 0], p)


@dataclass
class _Swapped:
    """X[own], but with one feature of each row taken from X[donor]; too large to write out."""

    X: Array
    own: Array
    donor: Array
    feature: Array

    def __getitem__(self, cell: tuple[Array, Array]) -> Array:
        i, j = cell
        return entries(self.X, np.where(j == self.feature[i], self.donor[i], self.own[i]), j)
