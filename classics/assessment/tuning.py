"""Grid search by cross-validation, as a model that tunes itself.

The best score in the table is optimistic, since it was picked for being best. The search
is part of `fit`, so cross-validating a Tuned model repeats it inside every fold: that is
nested cross-validation, and its error is honest.

Properties: tests/spec/test_tuning.py.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, Self

import numpy as np

from classics.assessment.estimates import cross_validate
from classics.assessment.holdout import Cases, as_cases
from classics.assessment.scoring import Metric, is_merit, metrics_to_report, over_folds
from classics.core.checks import check_choice, check_count
from classics.core.choice import RULES, choose
from classics.core.estimator import clone
from classics.core.parallel import Executor, run_tasks
from classics.core.splits import Folds, assign_folds, generator, seeds
from classics.core.text import sections, text_table
from classics.numerics.arrays import Array, Data, Seed
from classics.preprocessing.wrapper import Wrapper

type Setting = dict[str, Any]  # one value for each argument of the grid
type Outcome = dict[str, Array] | str  # each metric's mean and se, or why the fit was refused


class Tuned(Wrapper):
    """An estimator or pipeline, with the setting of the grid that cross-validates best.

    `grid` maps arguments to values, of which all combinations are tried, or is a list of such
    mappings. List the simplest values first: a tie goes to the earliest setting, and
    `rule="1se"` takes the earliest within one standard error of the best.

    `metric` is "accuracy", "kappa", "error", "balanced_error", "log_loss", "auc", "mse", or a
    function of (truth, prediction). That is minimised, unless it is a known measure of merit or
    `maximise` is set. If its second argument is named `scores` or `probabilities`, it gets those.
    After `fit`: `results_`, `best_params_`, and `model_`, which makes the predictions.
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
        rule, rng = check_choice(self.rule, "rule", RULES), generator(self.random_state)
        data = as_cases([self.estimator], self._named(X), y, groups)
        name, metrics = metrics_to_report(self.metric, data.classes)
        settings = all_settings(self.grid)

        # Cross-validate every setting on the same folds.
        folds_by_seed = {
            seed: assign_folds(self.folds, data.strata, rng, data.groups)
            for seed in seeds(rng, check_count(self.repeats, "repeats"))
        }
        candidates = [self._with(setting) for setting in settings]
        outcomes = run_tasks(
            partial(assess, data, folds_by_seed, metrics), candidates, self.executor
        )
        self.results_ = tabulated(settings, outcomes, name)

        # Choose by the metric's mean and standard error.
        mean, se = self.results_.mean[name], self.results_.se[name]
        more_is_better = is_merit(metrics[name]) or (self.maximise and callable(self.metric))
        losses = np.where(np.isfinite(mean), -mean if more_is_better else mean, np.inf)
        self.best_params_ = self.results_.settings[choose(losses, se, rule)]

        # Fit that setting to all the cases.
        self.model_ = data.fitted(self._with(self.best_params_), seeds(rng, 1)[0])

    def _with(self, setting: Setting) -> Any:
        return clone(self.estimator).set_params(**clone(setting))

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


def assess(
    data: Cases, folds_by_seed: dict[int, Array], metrics: dict[str, Metric], candidate: Any
) -> Outcome:
    """Each metric's cross-validated mean and standard error, averaged over the repeats."""
    truth = data.labelled(data.y)
    try:
        runs = [
            cross_validate(candidate, data.X, truth, folds, groups=data.groups, random_state=seed)
            for seed, folds in folds_by_seed.items()
        ]
    except ValueError as refusal:
        return str(refusal)
    return {
        name: np.mean([over_folds(metric, truth, run) for run in runs], axis=0)
        for name, metric in metrics.items()
    }


def all_settings(grid: Any) -> list[Setting]:
    """Every combination of the grid's values, copied."""
    settings = []
    for part in grid if isinstance(grid, list | tuple) else [grid]:
        if not isinstance(part, Mapping) or not all(map(_is_list, part.values())):
            raise ValueError(
                f"grid must give lists of values, as in {{'k': [1, 3]}}, not {grid!r}."
            )
        lists = [v.tolist() if isinstance(v, np.ndarray) else v for v in part.values()]
        settings += [dict(zip(part, values, strict=True)) for values in product(*lists)]
    if not settings:
        raise ValueError("grid holds no setting to try.")
    return clone(settings)


def _is_list(values: Any) -> bool:
    return hasattr(values, "__len__") and not isinstance(values, str)


@dataclass(frozen=True, repr=False)
class Tuning:
    """For each setting that could be fitted, each metric's mean over the folds, and its se."""

    settings: list[Setting]
    mean: dict[str, Array]
    se: dict[str, Array]
    metric: str  # the one that decides
    failures: list[tuple[Setting, str]]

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


def tabulated(settings: list[Setting], outcomes: list[Outcome], metric: str) -> Tuning:
    """The outcomes as a table, if there is anything in it to choose."""
    fitted, rows, failures = [], [], []
    for setting, outcome in zip(settings, outcomes, strict=True):
        if isinstance(outcome, str):
            failures.append((setting, outcome))
        else:
            fitted.append(setting)
            rows.append(outcome)
    if not fitted:
        raise ValueError(f"No setting could be fitted. {outcomes[0]}")
    mean, se = {}, {}
    for name in rows[0]:
        mean[name], se[name] = np.transpose([row[name] for row in rows])
    if not np.isfinite(mean[metric]).any():
        raise ValueError(f"No setting has a finite {metric}. Use another metric.")
    return Tuning(fitted, mean, se, metric, failures)
