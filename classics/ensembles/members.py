"""Fit copies of a classifier to resamples, and ask them. Classes are numbered from 0."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from classics.core.checks import as_vector, encode
from classics.core.estimator import clone, is_estimator
from classics.core.models import is_classifier
from classics.core.parallel import Executor, run_tasks
from classics.core.refit import all_probabilities, own_folds, predicted_codes, refit
from classics.core.splits import generator, seeds
from classics.core.table import Table
from classics.ensembles import quick_trees
from classics.ensembles.resamples import Resample
from classics.numerics.arrays import Array, Data


class Learner:
    """A classifier, and the cases X, y that its copies get resamples of.

    The branches marked "only speed" fit the same method as the line after them. For a given seed
    their trees draw other features, and settle ties otherwise.
    """

    def __init__(
        self, member: Any, X: Table, y: Array, classes: Array, group: Array, seed: int
    ) -> None:
        self.member, self.X, self.y, self.classes, self.group = member, X, y, classes, group
        self.rng = generator(seed)
        self.quick = quick_trees.fitter(member, X, y, classes)  # None but for unpruned trees

    def fit(self, sample: Resample) -> Any:
        """A copy of the classifier, fitted to this sample."""
        return self.fit_to_each([sample])[0]

    def fit_weighted(self, weights: Array) -> Any:
        """A copy of the classifier, fitted to all the cases with these weights."""
        return self.fit(Resample(np.arange(len(self.y)), weights))

    def fit_to_each(self, samples: list[Resample], executor: Executor = None) -> list[Any]:
        """A fitted copy of the classifier for each sample."""
        tasks = list(zip(samples, seeds(self.rng, len(samples)), strict=True))
        if self.quick and not any(sample.made_up_X for sample in samples):  # only speed
            return quick_trees.fit_to_each(self.quick, tasks, len(self.y), executor)
        return run_tasks(self._fit_copy, tasks, executor)

    def _fit_copy(self, task: tuple[Resample, int]) -> Any:
        """`clone(member).fit(X[rows], y[rows])`, with a seed of its own. A member that
        cross-validates keeps together the copies of a case, and the cases of a group."""
        (rows, weights, made_up_X, _), seed = task
        X = Table(made_up_X(), self.X.names) if made_up_X else self.X[rows]
        options = {} if weights is None else {"sample_weight": weights[rows]}
        folds = {k: np.asarray(f)[rows] for k, f in own_folds(self.member).items() if np.ndim(f)}
        member = clone(self.member).set_params(**folds) if folds else self.member
        try:
            return refit(member, X, self.y[rows], self.classes, seed, self.group[rows], **options)
        except ValueError as error:
            if (distinct := len(np.unique(rows))) == len(self.y):
                raise
            where = f"In a resample that holds {distinct} of the {len(self.y)} cases"
            raise ValueError(f"{where}: {error}") from error

    def training_predictions(self, model: Any) -> Array:
        """The class that a fitted copy gives each of the cases X."""
        if self.quick:  # only speed
            return self.quick.decisions(model)
        return predicted_codes(model, self.X, self.classes)


def each_decision(
    members: list[Any], X: Table, classes: Array, rows: list[Array] | None = None
) -> Iterator[Array]:
    """For each member b, `member.predict(X[rows[b]])` as class numbers. By default, all rows."""
    rows = rows or [np.arange(len(X))] * len(members)
    if quick_trees.were_fitted_together(members):  # only speed
        yield from quick_trees.each_decision(members, X, rows)
        return
    for member, some in zip(members, rows, strict=True):
        yield predicted_codes(member, X[some], classes) if len(some) else np.zeros(0, int)


def each_probability(
    members: list[Any], X: Table, classes: Array, rows: list[Array]
) -> Iterator[Array]:
    """The same for `predict_proba`. A tree gives its leaves' class shares, before any priors."""
    if quick_trees.were_fitted_together(members):  # only speed
        yield from quick_trees.each_leaf_shares(members, X, classes, rows)
        return
    for member, some in zip(members, rows, strict=True):
        if not len(some):
            yield np.zeros((0, len(classes)))
        elif quick_trees.is_tree(member):
            yield from quick_trees.each_leaf_shares([member], X, classes, [some])
        else:
            yield all_probabilities(member, X[some], classes)


def member_from(estimator: Any) -> Any:
    """A checked copy that leaves its seed to the ensemble, and whose trees break ties at random.
    Otherwise the earliest of equally good features would take all their importance."""
    if not (is_estimator(estimator) and hasattr(estimator, "predict") and is_classifier(estimator)):
        raise ValueError(f"estimator must be a classifier, such as DLDA(), not {estimator!r}.")
    if getattr(estimator, "_is_pairwise", False):
        raise ValueError("Precomputed distances or kernels cannot be resampled. Pass the features.")
    member, wanted = clone(estimator), {"random_ties": True, "random_state": None}
    names = {key: key.rpartition("__")[2] for key in member.get_params()}  # of its steps too
    return member.set_params(**{k: wanted[name] for k, name in names.items() if name in wanted})


def group_numbers(groups: Data, n: int) -> Array:
    """Each case's group as a number from 0. Without groups, each case is its own."""
    return np.arange(n) if groups is None else encode(as_vector(groups, n, "groups"))[1]
