"""Grid search by cross-validation, as a model that tunes itself.

The best score in the table is optimistic, since it was picked for being best. The search
is part of `fit`, so cross-validating a Tuned model repeats it inside every fold: that is
nested cross-validation, and its error is honest.

Properties: tests/spec/test_tuning.py.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, Self

import numpy as np

from classics.assessment.curves import auc
from classics.assessment.estimates import cross_validate
from classics.assessment.holdout import Cases, as_cases
from classics.core import metrics
from classics.core.checks import check_choice, check_count
from classics.core.choice import RULES, choose, mean_and_se
from classics.core.estimator import clone
from classics.core.parallel import Executor, run_tasks
from classics.core.splits import Folds, assign_folds, generator, seeds
from classics.core.text import sections, text_table
from classics.numerics.arrays import Array, Data, Seed
from classics.preprocessing.wrapper import Wrapper

Metric = Callable[[Array, Array], float]
METRICS: dict[str, Any] = {
    "accuracy": metrics.accuracy,
    "kappa": metrics.kappa,
    "error": metrics.error_rate,
    "balanced_error": metrics.balanced_error,
    "log_loss": metrics.log_loss,
    "mse": metrics.mean_squared_error,
}
MERITS = (
    auc,
    metrics.accuracy,
    metrics.kappa,
    metrics.r_squared,
    metrics.jaccard,
    metrics.sensitivity,
    metrics.specificity,
)


@dataclass(frozen=True, repr=False)
class Tuning:
    """For each setting that could be fitted, each metric's mean over the folds, and its se."""

    settings: list[dict[str, Any]]
    mean: dict[str, Array]
    se: dict[str, Array]
    metric: str  # the one that decides
    failures: list[tuple[dict[str, Any], str]]

    def __repr__(self) -> str:
        names = list(dict.fromkeys(name for setting in self.settings for name in setting))
        columns = [*self.mean.values(), self.se[self.metric]]
        rows = [
            [*(setting.get(name, "") for name in names), *(f"{c[i]:.4f}" for c in columns)]
            for i, setting in enumerate(self.settings)
        ]
        failed = [f"{setting} could not be fitted. {why}" for setting, why in self.failures]
        table = text_table([*names, *self.mean, f"se of {self.metric}"], rows)
        return sections(table, "\n".join(failed))


class Tuned(Wrapper):
    """An estimator or pipeline, with the setting of the grid that cross-validates best.

    `grid` maps arguments to values, of which all combinations are tried, or is a list of such
    mappings. List the simplest values first: a tie goes to the earliest setting, and
    `rule="1se"` takes the earliest within one standard error of the best.

    `metric` is a name in METRICS, or a function of (truth, prediction), which is minimised
    unless it is one of our measures of merit or `maximise` is set.
    After `fit`: `results_`, `best_params_` and `model_`, which is refitted to all the cases.
    """

    def __init__(
        self,
        estimator: Any,
        grid: Any,
        folds: Folds = 10,
        repeats: int = 1,
        metric: str | Metric | None = None,
        rule: str = "min",
        maximise: bool = False,
        random_state: Seed = None,
        executor: Executor = None,
    ) -> None:
        self.estimator = estimator
        self.grid = grid
        self.folds = folds
        self.repeats = repeats
        self.metric = metric
        self.rule = rule
        self.maximise = maximise
        self.random_state = random_state
        self.executor = executor

    def fit(self, X: Data, y: Data = None, groups: Data = None) -> Self:
        """Search, then refit. Cases that share a value of `groups` stay in one fold."""
        return self._fit(X, y, groups)

    def _learn(self, X: Array, y: Data, groups: Data) -> None:
        rule, settings = check_choice(self.rule, "rule", RULES), _settings(self.grid)
        data, rng = (
            as_cases([self.estimator], self._named(X), y, groups),
            generator(self.random_state),
        )
        candidates = [clone(self.estimator).set_params(**clone(each)) for each in settings]
        name, measures = self._measures(data)
        repeats = [
            (assign_folds(self.folds, data.strata, rng, data.groups), seed)
            for seed in seeds(rng, check_count(self.repeats, "repeats"))
        ]
        outcomes = run_tasks(partial(_assess, data, measures, repeats), candidates, self.executor)

        failures = [
            (s, why) for s, why in zip(settings, outcomes, strict=True) if isinstance(why, str)
        ]
        fitted = [i for i, outcome in enumerate(outcomes) if not isinstance(outcome, str)]
        if not fitted:
            raise ValueError(f"No setting could be fitted. {failures[0][1]}")
        table = np.transpose([outcomes[i] for i in fitted], (1, 2, 0))  # (2, metrics, settings)
        mean, se = (dict(zip(measures, part, strict=True)) for part in table)
        self.results_ = Tuning([settings[i] for i in fitted], mean, se, name, failures)

        is_merit = getattr(measures[name], "func", measures[name]) in MERITS  # also as a partial
        sign = -1 if is_merit or (self.maximise and callable(self.metric)) else 1
        losses = np.where(np.isfinite(mean[name]), sign * mean[name], np.inf)
        if np.isinf(losses).all():
            raise ValueError(f"No setting has a finite {name}. Use another metric.")
        best = fitted[choose(losses, se[name], rule)]
        self.best_params_ = settings[best]
        self.model_ = data.fitted(candidates[best], seeds(rng, 1)[0])

    def _measures(self, data: Cases) -> tuple[str, dict[str, Metric]]:
        usual = ["mse"] if data.classes is None else ["accuracy", "kappa"]
        measures, metric = {name: METRICS[name] for name in usual}, self.metric or usual[0]
        if callable(metric):
            name = getattr(getattr(metric, "func", metric), "__name__", "metric")
            return name, measures | {name: metric}
        check_choice(
            metric,
            "metric",
            usual if data.classes is None else [each for each in METRICS if each != "mse"],
        )
        return metric, measures | {metric: METRICS[metric]}

    @property
    def _template(self) -> Any:
        return self.estimator

    @property
    def _is_pairwise(self) -> bool:
        return getattr(self.estimator, "_is_pairwise", False)

    def _describe(self) -> str:
        best = ", ".join(f"{name}={value!r}" for name, value in self.best_params_.items())
        advice = "Its score is optimistic: cross-validate the whole Tuned model instead."
        return sections(repr(self.results_), f"Chosen: {best}\n{advice}")


def _settings(grid: Any) -> list[dict[str, Any]]:
    settings = []
    for part in grid if isinstance(grid, list | tuple) else [grid]:
        if not isinstance(part, Mapping) or any(
            isinstance(values, str) or not hasattr(values, "__len__") for values in part.values()
        ):
            raise ValueError(
                f"grid must give lists of values, as in {{'k': [1, 3]}}, not {grid!r}."
            )
        lists = [v.tolist() if isinstance(v, np.ndarray) else v for v in part.values()]
        settings += [dict(zip(part, values, strict=True)) for values in product(*lists)]
    if not settings:
        raise ValueError("grid holds no setting to try.")
    return settings


def _assess(
    data: Cases, measures: dict[str, Any], repeats: list[tuple[Array, int]], candidate: Any
) -> Array | str:
    """(2, metrics): means and standard errors; or the reason that the candidate gave up."""
    truth, found = data.labelled(data.y), []
    for fold, seed in repeats:
        try:
            run = cross_validate(candidate, data.X, truth, fold, 1, data.groups, seed)
        except ValueError as error:
            return str(error)
        tests = [fold == v for v in range(fold.max() + 1)]
        # Kappa and the like mean nothing on a fold that lacks a class. Then pool the folds, and
        # take the standard error from leaving out each in turn (the jackknife).
        needed = 2 if data.classes is None else len(data.classes)
        is_pooled = any(len(np.unique(data.y[test])) < needed for test in tests)
        parts = [~test for test in tests] if is_pooled else tests
        scores = np.array([[_score(m, truth, run, p) for m in measures.values()] for p in parts])
        is_finite = np.isfinite(scores).all(axis=0)  # the log loss of a certain mistake is not
        mean, se = mean_and_se(np.where(is_finite, scores, 0), np.ones(len(tests)))
        if is_pooled:
            mean = np.array([_score(m, truth, run, slice(None)) for m in measures.values()])
            se *= len(tests) - 1
        found.append([np.where(is_finite, mean, np.inf), se])
    return np.mean(found, axis=0)


def _score(measure: Any, truth: Array, run: Any, test: Any) -> float:
    if measure is not metrics.log_loss:
        return measure(truth[test], run.predictions[test])
    if run.probabilities is None:
        raise ValueError("metric='log_loss' needs an estimator with predict_proba.")
    return measure(truth[test], run.probabilities[test], run.classes)
