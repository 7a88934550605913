"""A metric as a search uses it: which way is better, what it is given, and its mean over folds."""

from collections.abc import Callable
from typing import Any

import numpy as np

from classics.assessment import measures
from classics.assessment.curves import auc
from classics.assessment.estimates import CrossValidation
from classics.assessment.measures import Predictions
from classics.core import metrics
from classics.core.checks import check_choice
from classics.core.choice import mean_and_se
from classics.core.interop import arguments_of
from classics.numerics.arrays import Array

type Metric = Callable[[Array, Array], float]

CLASSIFICATION_METRICS: dict[str, Metric] = {
    "accuracy": metrics.accuracy,
    "kappa": measures.kappa,
    "error": metrics.error_rate,
    "balanced_error": metrics.balanced_error,
    "log_loss": measures.log_loss,
    "auc": auc,
}
REGRESSION_METRICS: dict[str, Metric] = {"mse": metrics.mean_squared_error}
MERITS = (
    auc,
    metrics.accuracy,
    measures.kappa,
    metrics.r_squared,
    measures.jaccard,
    measures.sensitivity,
    measures.specificity,
)


def metrics_to_report(
    metric: str | Metric | None, classes: Array | None
) -> tuple[str, dict[str, Metric]]:
    """The name of the metric that decides, and by name the usual metrics and that one."""
    known = REGRESSION_METRICS if classes is None else CLASSIFICATION_METRICS
    usual = {name: known[name] for name in (["mse"] if classes is None else ["accuracy", "kappa"])}
    if callable(metric):
        name = getattr(_function_in(metric), "__name__", "metric")
        return name, usual | {name: metric}
    name = check_choice(metric or next(iter(usual)), "metric", known)
    return name, usual | {name: known[name]}


def is_merit(metric: Metric) -> bool:
    """Whether more is known to be better. scikit-learn's names end in _score if it is."""
    function = _function_in(metric)
    is_theirs = str(getattr(function, "__module__", "")).startswith("sklearn.")
    return function in MERITS or (is_theirs and function.__name__.endswith("_score"))


def over_folds(metric: Metric, truth: Array, run: CrossValidation) -> tuple[float, float]:
    """The metric's mean over the folds, and its standard error.

    Kappa and the like mean nothing on a fold that lacks a class. Then the folds are pooled, and
    the standard error comes from leaving out each in turn (the jackknife).
    """
    argument = _second_argument(metric)

    def measured(rows: Array) -> float:
        return float(metric(truth[rows], _said(run, rows, argument, metric)))

    V = len(run.fold_errors)
    needed = 2 if run.classes is None else len(run.classes)
    is_pooled = any(len(set(truth[run.folds == v].tolist())) < needed for v in range(V))
    values = np.array([measured(run.folds != v if is_pooled else run.folds == v) for v in range(V)])
    if not np.isfinite(values).all():  # as the log loss of a certain mistake is not
        return np.inf, 0.0
    mean, se = mean_and_se(values, np.ones(V))
    if is_pooled:
        return measured(np.arange(len(truth))), float(se * (V - 1))
    return float(mean), float(se)


def _said(run: CrossValidation, rows: Array, argument: str, metric: Metric) -> Array:
    """What was said of these cases, in the form that the name of the metric's argument asks for."""
    if run.classes is None:
        return run.predictions[rows]
    said = run.predictions[rows].view(Predictions)
    said.classes = run.classes
    said.probabilities = None if run.probabilities is None else run.probabilities[rows]
    said.scores = said.probabilities if run.scores is None else run.scores[rows]

    if "prob" in argument:
        said.checked_probabilities()
    elif "score" not in argument and "decision" not in argument:
        return said
    if len(run.classes) == 2:
        options = getattr(metric, "keywords", {})
        values = said.scores_for(options.get("positive", options.get("pos_label", run.classes[1])))
    else:
        values = np.column_stack([said.scores_for(label) for label in run.classes])
    numbers = values.view(Predictions)
    vars(numbers).update(vars(said))
    return numbers


def _second_argument(metric: Metric) -> str:
    try:
        return arguments_of(metric)[1]
    except IndexError, ValueError:  # it takes *arguments, or is built in
        return ""


def _function_in(metric: Any) -> Any:
    """The function inside any `functools.partial`."""
    return _function_in(metric.func) if hasattr(metric, "func") else metric
