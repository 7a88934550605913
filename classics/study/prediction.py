"""Classifying new samples: choose a method, fit it to the whole table, and calibrate it."""

from dataclasses import replace
from typing import Any, NamedTuple

from classics.core.checks import collected_warnings
from classics.core.parallel import Executor
from classics.core.text import quoted
from classics.data.dataset import Dataset
from classics.numerics.arrays import Array
from classics.preprocessing.pipeline import Pipeline
from classics.study.calibration import Calibrated
from classics.study.design import Design, Units
from classics.study.methods import METHODS, Recipes
from classics.study.notes import what_is_unfamiliar
from classics.study.study import Bars, run_study


class Prediction(NamedTuple):
    """Each new sample's class and risks, and what the user should know of them."""

    predicted: Array  # (m,)
    risks: Array  # (m, K)
    classes: Array  # (K,)
    notes: list[str]


def predict_new(
    data: Dataset,
    units: Units,
    new: Dataset,
    names: list[str],
    design: Design,
    executor: Executor = None,
    bars: Bars = lambda title: None,
) -> Prediction:
    """By the one named method, or by the one of several that does best on the design's splits."""
    name, notes = names[0], []
    if len(names) > 1:
        study = run_study(data, units, names, replace(design, nested=0), executor, bars)
        name = study.best
        notes.append(
            f"{name} did best over {design.splits} splits: its {design.criterion} was "
            f"{study.result.overall(name):.1%}. That is optimistic: `classics compare` gives the "
            "figure to expect."
        )
    method = METHODS[name](Recipes(data, design, may_be_incomplete=True))
    model = Calibrated(method, design.metric, random_state=design.seed)
    with collected_warnings() as messages:
        model.fit(data.X, data.y, units.of_sample if units.total > 1 else None)
    notes += [f"{name} is fitted to all {len(data.y)} samples.", *dict.fromkeys(messages)]
    notes += [_meaning(model), _rule(model), *what_is_unfamiliar(data, new, _used(model.model_))]
    return Prediction(model.predict(new.X), model.predict_proba(new.X), model.classes_, notes)


def _used(model: Any) -> set[str]:
    """The features that get past the selection."""
    return set((model[-1] if isinstance(model, Pipeline) else model).feature_names_)


def _meaning(model: Calibrated) -> str:
    if model.slope_ == 0:
        return (
            "Beware: in cross-validation it predicted nothing, so every sample's risks are just "
            "the classes' shares of the training table."
        )
    return (
        "The probabilities are risks, calibrated by cross-validation, for a population in which "
        "the classes are as common as in the training table."
    )


def _rule(model: Calibrated) -> str:
    """How the risks become a class."""
    classes, shares = model.classes_, model.shares_
    if model.metric == "error":
        return "The rule, for the least error: predict the class of highest probability."
    start = "The rule, for the least balanced error: predict"
    if len(classes) == 2:
        return (
            f"{start} {quoted(classes[1])} where P({classes[1]}) is above the threshold "
            f"{shares[1]:.4g}, its prevalence in training."
        )
    listed = ", ".join(f"{k} {share:.4g}" for k, share in zip(classes, shares, strict=True))
    return f"{start} the class of highest probability ÷ prevalence in training ({listed})."
