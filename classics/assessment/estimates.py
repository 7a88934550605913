"""Estimates of a method's error on new cases: resubstitution, a test set, cross-validation.

The error is the misclassification rate, or in regression the mean squared error. Each
function takes an unfitted estimator and fits copies of it, so whatever a Pipeline learns
is learned again from every learning set.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from classics.assessment.holdout import HeldOut, Problem, Split, as_problem, hold_out
from classics.core.arrays import Array, Data, Seed
from classics.core.checks import check_count
from classics.core.choice import mean_and_se
from classics.core.decision import bayes_decision
from classics.core.estimator import clone
from classics.core.parallel import Executor, run_tasks
from classics.core.refit import refit
from classics.core.splits import Folds, assign_folds, generator, random_test_set, seeds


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
    problem = as_problem([estimator], X, y)
    model = refit(estimator, *problem, seeds(generator(random_state), 1)[0])
    return float(problem.losses(problem.labelled(problem.y), model.predict(problem.X)).mean())


def holdout_error(
    estimator: Any,
    X: Data,
    y: Data,
    test_fraction: float = 1 / 3,
    groups: Data = None,
    random_state: Seed = None,
) -> float:
    """The error on one random, stratified test set, after a fit to the other cases."""
    problem, rng = as_problem([estimator], X, y), generator(random_state)
    test = random_test_set(problem.strata, test_fraction, rng, groups)
    result = hold_out(estimator, problem, Split(test, seeds(rng, 1)[0]))
    return float(problem.losses(problem.y[test], result.predictions).mean())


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
    problem, rng = as_problem([estimator], X, y), generator(random_state)
    assigned = [
        assign_folds(folds, problem.strata, rng, groups)
        for _ in range(check_count(repeats, "repeats"))
    ]
    runs = [_predict_folds(estimator, problem, fold, rng, executor) for fold in assigned]

    fold_errors, estimates = [], []
    for fold, run in zip(assigned, runs, strict=True):
        sizes = np.bincount(fold)
        fold_errors.append(np.bincount(fold, problem.losses(problem.y, run.predictions)) / sizes)
        estimates.append(mean_and_se(fold_errors[-1], sizes))
    error, se = np.mean(estimates, axis=0).tolist()

    def stacked(arrays: list[Any]) -> Any:
        return arrays[0] if repeats == 1 or arrays[0] is None else np.stack(arrays)

    return CrossValidation(
        error,
        se,
        problem.labelled(stacked([run.predictions for run in runs])),
        stacked([run.probabilities for run in runs]),
        stacked(assigned),
        stacked(fold_errors),
        problem.classes,
    )


def _predict_folds(
    estimator: Any, problem: Problem, fold: Array, rng: "np.random.Generator", executor: Executor
) -> HeldOut:
    n, V = len(fold), fold.max() + 1
    predictions, done = np.empty_like(problem.y), np.zeros(n, dtype=bool)
    probabilities = np.empty((n, 0 if problem.classes is None else len(problem.classes)))

    # A subclass may fit differently from its parent, so a shortcut is not inherited.
    if n == V and "_leave_one_out" in vars(type(estimator)) and problem.classes is not None:
        model = clone(estimator).fit(problem.X, problem.labelled(problem.y))
        probabilities, done = model._leave_one_out(np.asarray(problem.X), problem.y)
        predictions = bayes_decision(probabilities, getattr(model, "loss_", None))

    remaining = np.unique(fold[~done]).tolist()
    tasks = list(zip(remaining, seeds(rng, len(remaining)), strict=True))
    results = run_tasks(partial(_predict_fold, estimator, problem, fold), tasks, executor)
    for v, result in zip(remaining, results, strict=True):
        predictions[fold == v] = result.predictions
        if result.probabilities is not None:
            probabilities[fold == v] = result.probabilities
    return HeldOut(predictions, probabilities if hasattr(estimator, "predict_proba") else None)


def _predict_fold(estimator: Any, problem: Problem, fold: Array, task: tuple[int, int]) -> HeldOut:
    v, seed = task
    return hold_out(estimator, problem, Split(fold == v, seed))
