"""Compare methods on the same random splits into a learning set and a test set.

This is the design of Dudoit, Fridlyand and Speed. Sharing the splits removes their luck
from the differences between methods. The splits overlap, so the spread of the errors
describes the splits: it is not a confidence interval for the error on new cases.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from classics.assessment.holdout import Cases, HeldOut, Partition, Trial, as_cases, random_splits
from classics.core.checks import check_choice
from classics.core.metrics import ConfusionTable, balanced_error, confusion_table
from classics.core.parallel import Executor, Progress, run_tasks
from classics.core.text import sections, text_table
from classics.numerics.arrays import Array, Data, Seed, without_rounding_noise

ERROR_METRICS = ("balanced_error", "error")


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Mapping[str, Array]):
    """The result of `compare`: `comparison[name]` is that method's error on each split.

    A method that failed on any split is in `failures`, with the reason, and has no errors:
    a mean over the splits that happened to work would flatter it.
    """

    data: Cases
    test_sets: Array  # (splits, n) masks
    results: dict[str, list[HeldOut]]
    failures: dict[str, str]
    metric: str = "error"

    @cached_property
    def errors(self) -> dict[str, Array]:
        """Each method's error on each split, as the metric measures it."""
        return {name: self._on_each_split(name, self.metric) for name in self.results}

    def _on_each_split(self, name: str, metric: str) -> Array:
        runs = zip(self.test_sets, self.results[name], strict=True)
        return np.array([measured(metric, self.data, test, run.predictions) for test, run in runs])

    def confusion(self, name: str) -> ConfusionTable:
        """A method's test predictions, counted over all the splits."""
        cases, predictions = self.held_out(name)
        labelled = self.data.labelled
        return confusion_table(
            labelled(self.data.y[cases]), labelled(predictions), self.data.classes
        )

    def error(self, name: str) -> float:
        """The mean over the splits of a method's error rate, or of its mean squared error."""
        return float(self._on_each_split(name, "error").mean())

    def balanced_error(self, name: str) -> float:
        """The mean of a method's error rates in the classes."""
        cases, predictions = self.held_out(name)
        return balanced_error(self.data.y[cases], predictions)

    def overall(self, name: str) -> float:
        """A method's `error` or its `balanced_error`, whichever is the metric."""
        return self.error(name) if self.metric == "error" else self.balanced_error(name)

    def ranked(self) -> list[str]:
        """The methods from the best by the metric down. A tie goes to the earliest."""
        overall = without_rounding_noise(np.array([self.overall(name) for name in self]))
        return [list(self)[i] for i in np.argsort(overall, kind="stable")]

    def failure(self, name: str) -> str:
        """A sentence on why a method has no errors."""
        return f"{name} could not be fitted. {self.failures[name]}"

    def held_out(self, name: str) -> tuple[Array, Array]:
        """The row and the predicted class, as a position, of every test case of every split."""
        predictions = np.concatenate([run.predictions for run in self.results[name]])
        return np.nonzero(self.test_sets)[1], predictions

    def summary(self) -> str:
        """The methods from the best down, and those that failed."""
        is_classification = self.data.classes is not None
        of_what = "over splits" if self.metric == "error" else "of balanced"
        header = ["method", "error", "balanced", "test errors", f"quartiles {of_what}"]
        rows = []
        for name in self.ranked():
            errors = self._on_each_split(name, "error")
            quartiles = "  ".join(f"{q:.3f}" for q in np.quantile(self[name], [0.25, 0.5, 0.75]))
            mistakes = np.mean(errors * self.test_sets.sum(axis=1))
            counts = (
                [f"{self.balanced_error(name):.3f}", f"{mistakes:.2f}"] if is_classification else []
            )
            rows.append([name, f"{errors.mean():.3f}", *counts, quartiles])
        table = text_table(header if is_classification else [*header[:2], header[-1]], rows)
        return sections(table if rows else "", "\n".join(map(self.failure, self.failures)))

    def __getitem__(self, name: str) -> Array:
        if name in self.failures:
            raise KeyError(self.failure(name))
        return self.errors[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        return self.summary()


def compare(
    estimators: Mapping[str, Any],
    X: Data,
    y: Data,
    n_splits: int = 150,
    test_fraction: float = 1 / 3,
    groups: Data = None,
    random_state: Seed = None,
    executor: Executor = None,
    progress: Progress = None,
    metric: str = "error",
) -> Comparison:
    """The error of each named estimator on each of the same stratified random splits.

    `metric` is "error", or for classes "balanced_error". It measures each split and ranks the
    methods. It does not change how they decide: give them `priors="equal"` to match it.

    Properties: tests/spec/test_resampling.py.
    """
    data = as_cases(list(by_name(estimators).values()), X, y, groups)
    check_metric(metric, data)
    splits = random_splits(data, n_splits, test_fraction, random_state)
    outcomes = run_tasks(partial(_attempt, dict(estimators), data), splits, executor, progress)

    results: dict[str, Any] = {name: [each[name] for each in outcomes] for name in estimators}
    failures = {}
    for name in estimators:
        if reasons := [outcome for outcome in results[name] if isinstance(outcome, str)]:
            failures[name] = reasons[0]
            del results[name]
    return Comparison(data, np.array([split.test for split in splits]), results, failures, metric)


def check_metric(metric: str, data: Cases) -> None:
    """Refuse a metric that does not exist, or does not suit the response."""
    check_choice(metric, "metric", ["error"] if data.classes is None else ERROR_METRICS)


def measured(metric: str, data: Cases, rows: Array | slice, predictions: Array) -> float:
    """The metric of the predictions for some of the cases."""
    if metric == "balanced_error":
        return balanced_error(data.y[rows], predictions)
    return float(data.losses(data.y[rows], predictions).mean())


def by_name(estimators: Any) -> Mapping[str, Any]:
    """The checked mapping."""
    if not isinstance(estimators, Mapping) or not estimators:
        raise ValueError("estimators must map names to estimators, as in {'LDA': LDA()}.")
    return estimators


def _attempt(estimators: dict[str, Any], data: Cases, split: Partition) -> dict[str, HeldOut | str]:
    return Trial(data, split).attempt(estimators)
