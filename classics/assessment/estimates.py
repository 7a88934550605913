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
from classics.preprocessing.wrapper import input_for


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
    scores: Array | None = field(repr=False)  # (n, K) decision values, if it has no probabilities


def resubstitution_error(estimator: Any, X: Data, y: Data, random_state: Seed = None) -> float:
    """The error on the learning set itself. It is too low, most of all for a flexible fit."""
    data = as_cases([estimator], X, y)
    model = data.fitted(estimator, seeds(generator(random_state), 1)[0])
    return float(data.losses(data.labelled(data.y), model.predict(input_for(model, data.X))).mean())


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
    repeats = check_count(repeats, "repeats")
    drawn = [assign_folds(folds, data.strata, rng, data.groups) for _ in range(repeats)]
    runs = [_cross_validate_once(estimator, data, fold, rng, executor) for fold in drawn]
    return runs[0] if repeats == 1 else _averaged(runs)


def _cross_validate_once(
    estimator: Any, data: Cases, fold: Array, rng: np.random.Generator, executor: Executor
) -> CrossValidation:
    """`fold` gives each case's fold, from 0 to V − 1."""
    sizes = np.bincount(fold)
    said = _blank(estimator, data)  # filled in fold by fold
    remaining = np.arange(len(sizes))

    if (sizes == 1).all() and shortcuts.has_leave_one_out(estimator):
        predictions, values, is_exact = shortcuts.leave_one_out(estimator, data)
        scores = values - values[:, ::-1] if values.shape[1] == 2 else values  # as in all_scores
        _fill(said, np.arange(len(fold)), HeldOut(predictions, values, scores=scores))
        remaining = np.sort(fold[~is_exact])

    tasks = list(zip(remaining, seeds(rng, len(remaining)), strict=True))
    results = run_tasks(partial(_predict_fold, estimator, data, fold), tasks, executor)
    for v, result in zip(remaining, results, strict=True):
        _fill(said, fold == v, result)

    fold_errors = np.bincount(fold, data.losses(data.y, said.predictions)) / sizes
    error, se = mean_and_se(fold_errors, sizes)
    return CrossValidation(
        error=float(error),
        se=float(se),
        predictions=data.labelled(said.predictions),
        probabilities=said.probabilities,
        folds=fold,
        fold_errors=fold_errors,
        classes=data.classes,
        scores=said.scores,
    )


def _predict_fold(estimator: Any, data: Cases, fold: Array, task: tuple[int, int]) -> HeldOut:
    """Fit a copy of the estimator to the cases outside fold v, and predict those inside."""
    v, seed = task
    return Trial(data, Partition(test=fold == v, seed=seed)).run(estimator)


def _blank(estimator: Any, data: Cases) -> HeldOut:
    """Room for what the estimator will say of every case."""
    predictions = np.empty_like(data.y)
    if data.classes is not None:
        by_class = np.full((len(data.y), len(data.classes)), np.nan)
        if hasattr(estimator, "predict_proba"):
            return HeldOut(predictions, by_class)
        if hasattr(estimator, "decision_function"):
            return HeldOut(predictions, None, scores=by_class)
    return HeldOut(predictions, None)


def _fill(said: HeldOut, rows: Array, part: HeldOut) -> None:
    said.predictions[rows] = part.predictions
    if said.probabilities is not None:
        said.probabilities[rows] = part.probabilities
    if said.scores is not None and part.scores is not None:
        said.scores[rows] = part.scores


def _averaged(runs: list[CrossValidation]) -> CrossValidation:
    """The mean error and standard error of the repeats, with their arrays stacked."""

    def stacked(name: str) -> Any:
        arrays = [getattr(run, name) for run in runs]
        return None if arrays[0] is None else np.stack(arrays)

    arrays = ("predictions", "probabilities", "scores", "folds", "fold_errors")
    return CrossValidation(
        error=float(stacked("error").mean()),
        se=float(stacked("se").mean()),
        classes=runs[0].classes,
        **{name: stacked(name) for name in arrays},
    )
