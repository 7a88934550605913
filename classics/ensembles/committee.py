"""The fitted members of an ensemble.

Unpruned trees share one ranked learning set and one structure, so that all of them are
asked at once. Any other members are fitted models in a list. Both kinds answer for pairs
(member, case), sorted by member.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from classics.core.estimator import clone, is_estimator
from classics.core.models import is_classifier
from classics.core.refit import own_folds, predicted_codes, refit
from classics.core.table import Table
from classics.numerics.arrays import Array, blocks
from classics.trees.classifier import ClassificationTree
from classics.trees.ranks import LearningSet
from classics.trees.rules import cells_of
from classics.trees.structure import PAIRS, Grown, Trees


def member_template(estimator: Any) -> Any:
    """A copy to make members from: each gets its own seed, and its trees break ties at random.

    Otherwise the earliest of equally good features would take all their importance.
    """
    if not (is_estimator(estimator) and hasattr(estimator, "predict") and is_classifier(estimator)):
        raise ValueError(f"estimator must be a classifier, such as DLDA(), not {estimator!r}.")
    if getattr(estimator, "_is_pairwise", False):
        raise ValueError("Precomputed distances or kernels cannot be resampled. Pass the features.")
    template, wanted = clone(estimator), {"random_ties": True, "random_state": None}
    names = {key: key.rpartition("__")[2] for key in template.get_params()}
    return template.set_params(**{k: wanted[name] for k, name in names.items() if name in wanted})


def fit_member(
    template: Any, X: Table, y: Array, source: Array, classes: Array, seed: int, **options: Any
) -> Any:
    """Fit to resampled cases. `source` is the original of each, and so its group and its fold."""
    given = {key: np.asarray(f)[source] for key, f in own_folds(template).items() if np.ndim(f)}
    template = clone(template).set_params(**given) if given else template
    return refit(template, X, y, classes, seed, source, **options)


def is_plain_tree(estimator: Any) -> bool:
    """Whether members like this can share a structure."""
    return type(estimator) is ClassificationTree and estimator.prune is None


class Committee:
    """Fitted classifiers of any kind. `layout` is a table with their columns."""

    def __init__(self, models: list[Any], layout: Table, classes: Array) -> None:
        self._models, self.layout, self.classes = models, layout[:0].copy(), classes

    def __len__(self) -> int:
        return len(self._models)

    @property
    def models(self) -> list[Any]:
        """The members, each a fitted estimator."""
        return self._models

    def prepared(self, X: Array) -> Array:
        """Cases in the form that the methods below take."""
        return X

    def decide(self, X: Array, member: Array, case: Array) -> Array:
        """The class that each member gives its case."""
        said = [self._ask(b, X[case[pairs]]) for b, pairs in _by_member(member)]
        return np.concatenate([member[:0], *said])

    def leaves(self, X: Array, member: Array, case: Array) -> Array:
        """A number for the leaf that each case reaches in its member."""
        trees = self._trees("Proximities")
        return np.concatenate(
            [trees[b].apply(self._table(X[case[i]])) for b, i in _by_member(member)]
        )

    def decide_swapped(
        self, X: Array, member: Array, case: Array, donor: Array
    ) -> tuple[Array, Array, Array]:
        """(pair, feature, class): the decisions when one feature is taken from the donor case.

        Features that cannot change the decision may be left out.
        """
        found = [(member[:0],) * 3]
        for b, pairs in _by_member(member):
            features = _features_used(self._models[b], X.shape[1])
            for some in blocks(len(features), len(pairs) * X.shape[1], 2**20):
                pair, feature = (
                    np.tile(pairs, len(features[some])),
                    features[some].repeat(len(pairs)),
                )
                swapped = X[case[pair]]
                swapped[np.arange(len(pair)), feature] = X[donor[pair], feature]
                found.append((pair, feature, self._ask(b, swapped)))
        pair, feature, decision = map(np.concatenate, zip(*found, strict=True))
        return pair, feature, decision

    def summed_gains(self) -> Array:
        """Each feature's gains as primary split, over all the members."""
        p, trees = self.layout.shape[1], self._trees("Gini importances")
        return np.sum([tree._grown.trees.summed_gains(p, False) for tree in trees], axis=0)

    def votes(self, X: Array, weights: Array | None = None) -> Array:
        """(n, K): the summed weights of the members that give each case each class."""
        X, K = self.prepared(X), len(self.classes)
        votes = np.zeros((len(X), K))
        for rows in blocks(len(X), 1, PAIRS // 4):
            n = rows.stop - rows.start
            for some in blocks(len(self), n, PAIRS):
                member, case = all_pairs(some, n)
                cell = case * K + self.decide(X[rows], member, case)
                weight = None if weights is None else weights[member]
                votes[rows] += np.bincount(cell, weight, n * K).reshape(n, K)
        return votes

    def _table(self, X: Array) -> Table:
        return Table(X, self.layout.names, self.layout.levels)

    def _ask(self, b: int, X: Array) -> Array:
        return predicted_codes(self._models[b], self._table(X), self.classes)

    def _trees(self, what: str) -> list[Any]:
        if not all(isinstance(model, ClassificationTree) for model in self._models):
            raise ValueError(f"{what} need members that are all classification trees.")
        return self._models


class TreeCommittee(Committee):
    """Trees in one structure. `template` has the arguments that they were grown with."""

    def __init__(self, grown: Grown, data: LearningSet, layout: Table, template: Any) -> None:
        super().__init__([], layout, data.classes)
        self.grown, self.data, self.template = grown, data, template

    def __len__(self) -> int:
        return len(self.grown.trees.roots)

    @property
    def models(self) -> list[Any]:
        if not self._models:
            self._models = [self._model(b) for b in range(len(self))]
        return self._models

    def prepared(self, X: Array) -> Array:
        X = self.data.coded(X)
        self.grown.get(self.data.needs_surrogates(X))
        return X

    def decide(self, X: Array, member: Array, case: Array) -> Array:
        return self.grown.trees.decisions.take(self.leaves(X, member, case))

    def leaves(self, X: Array, member: Array, case: Array) -> Array:
        trees = self.grown.trees
        return trees.descend(trees.roots.take(member), case, cells_of(X))

    def decide_swapped(
        self, X: Array, member: Array, case: Array, donor: Array
    ) -> tuple[Array, Array, Array]:
        """Only a feature that is asked for on a case's path can change its leaf."""
        trees, p = self.grown.trees, X.shape[1]
        consulted = slice(None) if self.data.needs_surrogates(X) else slice(1)
        pair, node, asked = np.arange(len(case)), self.leaves(X, member, case), [member[:0]]
        while (below_root := trees.parent[node] != node).any():
            pair, node = pair[below_root], trees.parent[node[below_root]]
            features = trees.rules.feature[node, consulted]
            asked.append((pair[:, None] * p + features)[features >= 0])
        keys = np.sort(np.concatenate(asked))
        pair, feature = np.divmod(keys[np.diff(keys, prepend=-1) > 0], p)
        own, other, cells = case[pair], donor[pair], cells_of(X)

        def values(who: Array, j: Array) -> Array:
            return cells(np.where(j == feature.take(who), other.take(who), own.take(who)), j)

        leaf = trees.descend(trees.roots[member[pair]], np.arange(len(pair)), values)
        return pair, feature, trees.decisions[leaf]

    def summed_gains(self) -> Array:
        return self.grown.trees.summed_gains(self.data.p, surrogates=False)

    def _member(self, b: int, surrogates: bool) -> Trees:
        trees = self.grown.get(surrogates)
        return trees.part(trees.roots[b : b + 1], trees.is_split)

    def _model(self, b: int) -> ClassificationTree:
        model: ClassificationTree = clone(self.template)
        model._remember(self.layout)
        model._adopt(self.data, Grown(self._member(b, False), partial(self._member, b, True)))
        model.classes_, model._is_fitted = self.classes, True
        return model


def all_pairs(members: slice, n: int) -> tuple[Array, Array]:
    """Each of some members with each of n cases."""
    member = np.arange(members.start, members.stop)
    return member.repeat(n), np.tile(np.arange(n), len(member))


def _by_member(member: Array) -> Iterator[tuple[int, Array]]:
    for b in np.unique(member).tolist():
        yield b, np.arange(*member.searchsorted([b, b + 1]))


def _features_used(model: Any, p: int) -> Array:
    if isinstance(model, ClassificationTree):
        features = model._grown.trees.rules.feature
        return np.unique(features[features >= 0])
    return np.arange(p)
