"""The error of choosing the best method, and a test of that whole procedure.

The winner of a comparison owes part of its win to luck on the test sets. So make the choice
a part of learning: cross-validate the methods inside each learning set, and test only the
winner on the cases that had no say.

Properties: tests/spec/test_nesting.py.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from classics.assessment.comparison import Comparison, by_name, check_metric, measured
from classics.assessment.holdout import Cases, HeldOut, Partition, Trial, as_cases, random_splits
from classics.core.checks import as_vector, check_count, collected_warnings, encode
from classics.core.estimator import is_estimator
from classics.core.parallel import Executor, Progress, run_tasks
from classics.core.splits import assign_folds, generator, seeds
from classics.numerics.arrays import TIE, Array, Data, Seed, without_rounding_noise

BEST = "choose the best"


@dataclass(frozen=True)
class NestedChoice:
    """`comparison` holds the procedure as its one method. `chosen` names each split's winner."""

    error: float
    chosen: list[str] = field(repr=False)
    comparison: Comparison = field(repr=False)


@dataclass(frozen=True)
class PermutationTest:
    """The p-value is the share of the labellings, the real one included, that do as well."""

    error: float
    p_value: float
    shuffled_errors: Array = field(repr=False)


def nested_choice(
    estimators: Mapping[str, Any],
    X: Data,
    y: Data,
    n_splits: int = 20,
    folds: int = 3,
    groups: Data = None,
    random_state: Seed = None,
    executor: Executor = None,
    progress: Progress = None,
    metric: str = "error",
) -> NestedChoice:
    """On random 2:1 splits, the error of the method that cross-validates best in the learning set.

    A tie goes to the earliest method, and one that cannot be fitted is passed over.
    `metric`, "error" or "balanced_error", both makes the choice and measures it.
    """
    data = as_cases(list(by_name(estimators).values()), X, y, groups)
    check_metric(metric, data)
    splits = random_splits(data, n_splits, 1 / 3, random_state)
    work = partial(_choose_and_test, dict(estimators), data, check_count(folds, "folds", 2), metric)
    chosen, results = zip(*run_tasks(work, splits, executor, progress), strict=True)
    test_sets = np.array([split.test for split in splits])
    comparison = Comparison(data, test_sets, {BEST: list(results)}, {}, metric)
    return NestedChoice(comparison.overall(BEST), list(chosen), comparison)


def _choose_and_test(
    estimators: dict[str, Any], data: Cases, folds: int, metric: str, split: Partition
) -> tuple[str, HeldOut]:
    is_pairwise = any(getattr(each, "_is_pairwise", False) for each in estimators.values())
    learning, _ = data.divided(split.test, is_pairwise)
    trial = Trial(data, split)
    for name in _best_first(estimators, learning, folds, metric, split.seed):
        if not isinstance(outcome := trial.attempt({name: estimators[name]})[name], str):
            return name, outcome
    raise ValueError(f"No method could be fitted. {outcome}")


def _best_first(
    estimators: dict[str, Any], data: Cases, folds: int, metric: str, seed: int
) -> list[str]:
    """By cross-validation. A learning set of a single group has to be divided case by case."""
    if len(estimators) == 1:
        return list(estimators)
    groups = data.groups if data.groups is not None and np.ptp(data.groups) > 0 else None
    fold = assign_folds(folds, data.strata, seed, groups)
    predictions, failed = {name: np.empty_like(data.y) for name in estimators}, set()
    for test in fold == np.arange(fold.max() + 1)[:, None]:
        with collected_warnings():  # these fits only rank the methods
            outcomes = Trial(data, Partition(test, seed)).attempt(estimators)
        for name, run in outcomes.items():
            if isinstance(run, str):
                failed.add(name)
            else:
                predictions[name][test] = run.predictions
    errors = [
        np.inf if name in failed else measured(metric, data, slice(None), predictions[name])
        for name in estimators
    ]
    order = np.argsort(without_rounding_noise(np.array(errors)), kind="stable")
    return [list(estimators)[i] for i in order]


def permutation_test(
    estimators: Any,
    X: Data,
    y: Data,
    n_permutations: int = 99,
    n_splits: int = 20,
    groups: Data = None,
    random_state: Seed = None,
    executor: Executor = None,
    progress: Progress = None,
    metric: str = "error",
) -> PermutationTest:
    """Is the error of one estimator, or of choosing among several, lower than by chance?

    All of `nested_choice` is repeated for each shuffle of the labels, with the same `metric`.
    """
    named = {"model": estimators} if is_estimator(estimators) else estimators
    run = partial(nested_choice, named, X, n_splits=n_splits, groups=groups, metric=metric)
    error = run(y, random_state=random_state, executor=executor).error
    tasks = seeds(generator(random_state), check_count(n_permutations, "n_permutations"))
    work = partial(_error_when_shuffled, run, as_vector(y), groups)
    errors = np.array(run_tasks(work, tasks, executor, progress))
    as_good = np.count_nonzero(errors <= error * (1 + TIE))
    return PermutationTest(error, float((1 + as_good) / (1 + len(errors))), errors)


def _error_when_shuffled(run: Any, y: Array, groups: Data, seed: int) -> float:
    rng = generator(seed)
    with collected_warnings():
        return run(shuffled(y, groups, rng), random_state=rng).error


def shuffled(y: Array, groups: Data, rng: np.random.Generator) -> Array:
    """Labels that are unrelated to the features, but keep the structure of the groups.

    If each group has one label, the groups trade labels. Otherwise groups of equal size
    trade their sets of labels, and each set is shuffled.
    """
    unit = np.arange(len(y)) if groups is None else encode(as_vector(groups))[1]
    of_unit = y[np.unique(unit, return_index=True)[1]]
    if (of_unit[unit] == y).all():
        return rng.permutation(of_unit)[unit]
    size, result = np.bincount(unit)[unit], y.copy()
    # List the cases by size of group, twice: with the groups and their cases shuffled, and not.
    donors = np.lexsort((rng.random(len(y)), rng.random(len(of_unit))[unit], size))
    result[np.lexsort((unit, size))] = y[donors]
    return result
