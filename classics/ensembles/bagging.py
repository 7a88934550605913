"""Bagging: for b = 1, …, B, resample the cases and fit a classifier G_b; then let them vote.

    G(x) = argmax_k Σ_b I(G_b(x) = k)

An unstable method, such as a tree, changes much when the data change a little. The vote
averages that variance away. A stable one, such as LDA, has little to gain.

Definition: tests/definitions/ensembles.py. Properties: tests/spec/test_ensembles.py.
"""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from classics.core.checks import check_choice, check_count
from classics.core.decision import normalised
from classics.core.parallel import Executor
from classics.core.splits import generator, seeds
from classics.core.table import Table
from classics.ensembles import resamples
from classics.ensembles.by_products import ByProducts
from classics.ensembles.costs import costs_for_vote
from classics.ensembles.members import Learner, each_decision, each_probability, group_numbers
from classics.ensembles.resamples import Resample
from classics.numerics.arrays import Array, Data, Seed
from classics.trees.classifier import ClassificationTree


class Bagging(ByProducts):
    """The vote of B = `n_estimators` copies of `estimator`, by default a full tree.

    `resample` is "bootstrap", or "parametric" or "convex" (with `mixing`) for made-up cases.
    An `executor` fits the members in parallel. If `estimator` has `priors` or a `loss` that
    favour a class, they act on the vote, which each member then splits by its probabilities.

    `fit` checks the cases, numbers the classes from 0 and calls `_learn`. `predict_proba` is
    `_probabilities`, and `predict` the class of most votes (the first of equals) or least loss.
    After `fit`: `estimators_`; `in_bag_` (B, n), how often each member drew each case; and
    `oob_error_` and the other ByProducts, which play no part in fitting or predicting.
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

    def fit(self, X: Data, y: Data = None, groups: Data = None) -> Self:
        """Fit the members. The bootstrap draws any `groups`, such as patients, whole."""
        return self._fit(X, y, groups)

    def _learn(self, X: Array, y: Array, groups: Data) -> None:
        n, B = len(y), check_count(self.n_estimators, "n_estimators")
        cases, group = self._named(X.copy()), group_numbers(groups, n)
        rng = generator(self.random_state)
        member_seed, importance_seed = seeds(rng, 2)
        member, self._costs = costs_for_vote(self._member, y, self.classes_)
        learner = Learner(member, cases, y, self.classes_, group, member_seed)

        how = check_choice(self.resample, "resample", ("bootstrap", "parametric", "convex"))
        if how == "bootstrap" and groups is None:
            samples = [Resample(rows=rng.integers(n, size=n)) for _ in range(B)]
        elif how == "bootstrap":
            samples = [resamples.whole_groups(group, rng) for _ in range(B)]
        elif getattr(member, "categorical", None) is not None:
            raise ValueError(f"resample={how!r} needs numbers, not categorical columns.")
        elif how == "parametric":
            samples = resamples.parametric(np.asarray(cases), y, B, rng)
        else:
            samples = [resamples.convex(np.asarray(cases), self.mixing, rng) for _ in range(B)]
        self.estimators_ = learner.fit_to_each(samples, self.executor)  # a fresh copy for each

        self.in_bag_ = np.array([sample.copies(n).astype(np.uint8) for sample in samples])
        self.loss_ = self._costs.loss
        self._keep_for_by_products(cases, y, group, importance_seed, self._heading())

    def _probabilities(self, X: Array) -> Array:
        every_row = [np.arange(len(X))] * len(self.estimators_)
        votes: Any = sum(self._ballots(self._named(X), every_row))  # (n, K): Σ_b I(G_b(x_i) = k)
        return self._shares(votes)

    def _ballots(self, X: Table, rows: list[Array]) -> Iterator[Array]:
        """For each member b, (n, K): I(G_b(x_i) = k) for the cases i in rows[b], and 0 for others.

        Predictions and out-of-bag figures are both sums of these.
        """
        is_whole_vote = self._costs.favour_no_class  # the usual case
        ask = each_decision if is_whole_vote else each_probability
        for b, said in enumerate(ask(self.estimators_, X, self.classes_, rows)):
            ballot = np.zeros((len(X), len(self.classes_)))
            if is_whole_vote:
                ballot[rows[b], said] = 1
            else:  # a loss or priors need probabilities: a whole vote hides how close it was
                ballot[rows[b]] = said
            yield ballot

    def _shares(self, votes: Array) -> Array:
        """Each row scaled to sum to 1. Without priors, `prior_over_share` is 1 for every class."""
        votes = votes * (prior_over_share := self._costs.prior_over_share)
        if not prior_over_share.all():  # where every vote is for a class of prior 0, it cannot win
            votes[~votes.any(axis=1)] = prior_over_share > 0
        return normalised(votes)

    @property
    def _member(self) -> Any:
        return ClassificationTree() if self.estimator is None else self.estimator

    @property
    def _accepts_missing(self) -> bool:  # type: ignore[override]
        return self.resample == "bootstrap" and getattr(self._member, "_accepts_missing", True)

    @property
    def _accepts_categories(self) -> bool:  # type: ignore[override]
        return self.resample == "bootstrap"

    def _heading(self) -> str:
        return f"{len(self.estimators_)} copies of {self._member!r}, on {self.resample} samples"
