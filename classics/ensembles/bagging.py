"""Bagging: fit a classifier to many perturbed learning sets, and let the fits vote.

An unstable method, such as a tree, changes much when the data change a little. The vote
averages that variance away. A stable one, such as LDA, has little to gain.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_ensembles.py.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from classics.core.checks import check_choice, check_count, check_number
from classics.core.parallel import Executor, run_tasks
from classics.core.splits import generator, seeds
from classics.core.table import Table
from classics.ensembles.by_products import ByProducts
from classics.ensembles.committee import (
    Committee,
    TreeCommittee,
    fit_member,
    is_plain_tree,
    member_template,
)
from classics.ensembles.out_of_bag import OutOfBag
from classics.ensembles.perturbations import (
    Bootstrap,
    Convex,
    Parametric,
    Perturbed,
    bootstrap_copies,
)
from classics.numerics.arrays import Array, Seed, blocks
from classics.trees.classifier import ClassificationTree
from classics.trees.growing import BATCH, Settings, grow
from classics.trees.ranks import LearningSet
from classics.trees.structure import Grown, Trees, together


class Bagging(ByProducts):
    """The plurality vote of `n_estimators` copies of a classifier, by default a full tree.

    `resample` is "bootstrap", "parametric" or "convex"; `mixing` belongs to the last.
    `predict_proba` gives the shares of the vote. A tie goes to the first class.

    After `fit`: `estimators_`, `in_bag_` (members × n), and all that ByProducts lists.
    """

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 100,
        resample: str = "bootstrap",
        mixing: float = 0.75,
        random_state: Seed = None,
        executor: Executor = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.resample = resample
        self.mixing = mixing
        self.random_state = random_state
        self.executor = executor

    @property
    def _member(self) -> Any:
        return ClassificationTree() if self.estimator is None else self.estimator

    @property
    def _accepts_missing(self) -> bool:  # type: ignore[override]
        return self.resample == "bootstrap" and getattr(self._member, "_accepts_missing", True)

    @property
    def _accepts_categories(self) -> bool:  # type: ignore[override]
        return self.resample == "bootstrap"

    def _learn(self, X: Array, y: Array) -> None:
        resample = check_choice(self.resample, "resample", ("bootstrap", "parametric", "convex"))
        template, table = member_template(self._member), self._named(X)
        size, rng = check_count(self.n_estimators, "n_estimators"), generator(self.random_state)
        if resample == "bootstrap" and is_plain_tree(template):
            self._committee, self.in_bag_ = self._bag_trees(template, table, y, size, rng)
        else:
            perturb = self._perturbation(resample, X, y)
            work = partial(_perturb_and_fit, template, perturb, table[:0], self.classes_)
            models, copies = zip(*run_tasks(work, seeds(rng, size), self.executor), strict=True)
            self._committee = Committee(list(models), table, self.classes_)
            self.in_bag_ = np.array(copies)
        self._out_of_bag = OutOfBag(self._committee, X.copy(), y, self.in_bag_, seeds(rng, 1)[0])

    def _perturbation(self, resample: str, X: Array, y: Array) -> Callable[[Any], Perturbed]:
        if resample == "bootstrap":
            return Bootstrap(X, y)
        if getattr(self._member, "categorical", None) is not None:
            raise ValueError(f"resample={resample!r} needs numbers, not categorical columns.")
        if resample == "parametric":
            return Parametric(X, y)
        return Convex(X, y, check_number(self.mixing, "mixing", 0, 1))

    def _bag_trees(
        self, template: Any, table: Table, y: Array, size: int, rng: np.random.Generator
    ) -> tuple[Committee, Array]:
        data, settings = template._prepare(table, y, self.classes_, np.ones(len(y)))
        counts = [
            some.stop - some.start for some in blocks(size, len(y) * len(self.classes_), BATCH)
        ]
        batches = list(zip(counts, seeds(rng, len(counts)), strict=True))
        work = partial(_grow_batch, data, settings, data.needs_surrogates(data.X))
        trees, copies = zip(*run_tasks(work, batches, self.executor), strict=True)
        grown = Grown(together(trees), partial(_regrow, data, settings, batches))
        return TreeCommittee(grown, data, table, template), np.concatenate(copies)

    def _probabilities(self, X: Array) -> Array:
        return self._committee.votes(X) / len(self._committee)

    @property
    def estimators_(self) -> list[Any]:
        """The fitted members."""
        self._require_fit()
        return self._committee.models

    def _heading(self) -> str:
        return f"{len(self._committee)} copies of {self._member!r}, on {self.resample} samples"


def _perturb_and_fit(
    template: Any, perturb: Callable[[Any], Perturbed], layout: Table, classes: Array, seed: int
) -> tuple[Any, Array]:
    X, y, copies, source = perturb(generator(seed))
    model = fit_member(template, Table(X, layout.names, layout.levels), y, source, classes, seed)
    return model, copies.astype(np.uint8)


def _grow_batch(
    data: LearningSet, settings: Settings, surrogates: bool, batch: tuple[int, int]
) -> tuple[Trees, Array]:
    count, rng = batch[0], generator(batch[1])
    copies = bootstrap_copies(data.n, rng, count)
    return grow(data, copies, data.weights, settings, rng, surrogates), copies.astype(np.uint8)


def _regrow(data: LearningSet, settings: Settings, batches: list[tuple[int, int]]) -> Trees:
    return together([_grow_batch(data, settings, True, batch)[0] for batch in batches])
