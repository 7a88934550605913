"""Estimates of a method's error on new cases: resubstitution, a test set, cross-validation.

The error is the misclassification rate, or in regression the mean squared error. Each
function takes an unfitted estimator and fits copies of it, so whatever a Pipeline learns
is learned again from every learning set.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from classics.assessment import shortcuts
from classics.assessment.holdout import Cases, HeldOut, Partition, Trial, as_cases, random_splits
from classics.core.checks import check_count
from classics.core.choice import mean_and_se
from classics.core.parallel import Executor, run_tasks
from classics.core.splits import Folds, assign_folds, generator, seeds
from classics.numerics.arrays import Array, Data, Seed


@dataclass(frozen=True)
class CrossValidation:
    """The result of `cross_validate`. With repeats, the arrays gain a first axis for them."""

    error: float
    se: float  # from the spread between folds; repeating does not shrink it
    predictions: Array = field(repr=False)  # (n,), each made without its case
    probabilities: Array | None = field(repr=False)  # (n, K), if the estimator has them
    folds: Array = field(repr=False)  # (n,), the fold of each case
    fold_errors: Array = field(repr=False)  # (V,)
    classes: Array | None = field(repr=False)


def resubstitution_error(estimator: Any, X: Data, y: Data, random_state: Seed = None) -> float:
    """The error on the learning set itself. It is too low, most of all for a flexible fit."""
    data = as_cases([estimator], X, y)
    model = data.fitted(estimator, seeds(generator(random_state), 1)[0])
    return float(data.losses(data.labelled(data.y), model.predict(data.X)).mean())


def holdout_error(
    estimator: Any,
    X: Data,
    y: Data,
    test_fraction: float = 1 / 3,
    groups: Data = None,
    random_state: Seed = None,
) -> float:
    """The error on one random, stratified test set, after a fit to the other cases."""
    data = as_cases([estimator], X, y, groups)
    (split,) = random_splits(data, 1, test_fraction, random_state)
    return float(
        data.losses(data.y[split.test], Trial(data, split).run(estimator).predictions).mean()
    )


def cross_validate(
    estimator: Any,
    X: Data,
    y: Data,
    folds: Folds = 10,
    repeats: int = 1,
    groups: Data = None,
    random_state: Seed = None,
    executor: Executor = None,
) -> CrossValidation:
    """Predict each fold from a fit to the others.

    `folds` is a count (stratified by class, and capped at n), "loo", or one id a row.
    Cases that share a value of `groups` stay in one fold.

    Definition: tests/definitions/assessment.py. Properties: tests/spec/test_resampling.py.
    """
    data, rng = as_cases([estimator], X, y, groups), generator(random_state)
    assigned = [
        assign_folds(folds, data.strata, rng, data.groups)
        for _ in range(check_count(repeats, "repeats"))
    ]
    runs = [_predict_folds(estimator, data, fold, rng, executor) for fold in assigned]

    fold_errors, estimates = [], []
    for fold, run in zip(assigned, runs, strict=True):
        sizes = np.bincount(fold)
        fold_errors.append(np.bincount(fold, data.losses(data.y, run.predictions)) / sizes)
        estimates.append(mean_and_se(fold_errors[-1], sizes))
    error, se = np.mean(estimates, axis=0).tolist()

    def stacked(arrays: list[Any]) -> Any:
        return arrays[0] if repeats == 1 or arrays[0] is None else np.stack(arrays)

    return CrossValidation(
        error,
        se,
        data.labelled(stacked([run.predictions for run in runs])),
        stacked([run.probabilities for run in runs]),
        stacked(assigned),
        stacked(fold_errors),
        data.classes,
    )


def _predict_folds(
    estimator: Any, data: Cases, fold: Array, rng: np.random.Generator, executor: Executor
) -> HeldOut:
    n, V = len(fold), fold.max() + 1
    predictions, done = np.empty_like(data.y), np.zeros(n, dtype=bool)
    probabilities = np.empty((n, 0 if data.classes is None else len(data.classes)))

    if n == V and shortcuts.has_leave_one_out(estimator):
        predictions, probabilities, done = shortcuts.leave_one_out(estimator, data)

    remaining = np.unique(fold[~done]).tolist()
    tasks = list(zip(remaining, seeds(rng, len(remaining)), strict=True))
    results = run_tasks(partial(_predict_fold, estimator, data, fold), tasks, executor)
    for v, result in zip(remaining, results, strict=True):
        predictions[fold == v] = result.predictions
        if result.probabilities is not None:
            probabilities[fold == v] = result.probabilities
    return HeldOut(predictions, probabilities if hasattr(estimator, "predict_proba") else None)


def _predict_fold(estimator: Any, data: Cases, fold: Array, task: tuple[int, int]) -> HeldOut:
    v, seed = task
    return Trial(data, Partition(fold == v, seed)).run(estimator)
