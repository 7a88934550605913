"""A study: every method on the same splits, the error of choosing among them, and the finding."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from classics.assessment.comparison import Comparison, compare
from classics.assessment.nesting import (
    BEST,
    NestedChoice,
    PermutationTest,
    nested_choice,
    permutation_test,
)
from classics.core.checks import collected_warnings
from classics.core.parallel import Executor, Progress
from classics.data.dataset import Dataset
from classics.numerics.arrays import TIE
from classics.study.design import Design, Units
from classics.study.methods import BASELINE, build
from classics.study.notes import what_was_read
from classics.study.verdict import LEVEL, Evidence, evidence

type Bars = Callable[[str], Progress]  # gives the progress bar for a stage, by its title


def run_study(
    data: Dataset,
    units: Units,
    names: list[str],
    design: Design,
    executor: Executor = None,
    bars: Bars = lambda title: None,
) -> Study:
    """Compare the named methods; then, as the design asks, nest the choice and permute it."""
    estimators, nested, test = build([*names, BASELINE], data, design), None, None
    shared: dict[str, Any] = {
        "X": data.X,
        "y": data.y,
        "groups": units.of_sample,
        "metric": design.metric,
        "random_state": design.seed,
        "executor": executor,
    }
    with collected_warnings() as messages:
        result = compare(estimators, n_splits=design.splits, progress=bars("splits"), **shared)
        fitted = contenders(result)
        rivals = {name: estimators[name] for name in names if name in fitted}
        shared["n_splits"] = min(design.nested or 20, design.splits)
        if design.nested and len(rivals) > 1:
            nested = nested_choice(rivals, progress=bars("nesting"), **shared)
        if design.permutations:
            shared["n_permutations"] = design.permutations
            test = permutation_test(rivals, progress=bars("shuffles"), **shared)
    first_of_each = {message.partition(":")[0]: message for message in reversed(messages)}
    return Study(data, units, design, result, nested, test, sorted(first_of_each.values()))


def contenders(result: Comparison) -> list[str]:
    """The methods that could be fitted, best first, without the baseline."""
    names = [name for name in result.ranked() if name != BASELINE]
    if not names:
        reasons = " ".join(map(result.failure, result.failures))
        raise ValueError(reasons or "Name a method beside the baseline.")
    return names


@dataclass(frozen=True)
class Study:
    """What `run_study` found. `cautions` are the warnings of the fits."""

    data: Dataset
    units: Units
    design: Design
    result: Comparison
    nested: NestedChoice | None
    test: PermutationTest | None
    cautions: list[str]

    @cached_property
    def methods(self) -> list[str]:
        """Those that could be fitted, best first."""
        return contenders(self.result)

    @property
    def best(self) -> str:
        """The method that does best by the criterion."""
        return self.methods[0]

    @property
    def notes(self) -> list[str]:
        """Sentences about the data."""
        return what_was_read(self.data, self.units)

    @property
    def _judged(self) -> tuple[Comparison, str]:
        """The predictions that stand for the whole study."""
        return (self.nested.comparison, BEST) if self.nested else (self.result, self.best)

    @property
    def headline(self) -> dict[str, float] | None:
        """The errors to expect on new samples. With only one method, nothing was chosen."""
        return _errors(*self._judged) if self.nested or len(self.methods) == 1 else None

    # The verdict

    @cached_property
    def _evidence(self) -> Evidence:
        chosen_among = 1 if self.nested else len(self.methods)
        return evidence(*self._judged, self.units.of_sample, chosen_among)

    @property
    def _beats_guessing(self) -> bool:
        """Whether the criterion is lower than it would be with one class named every time."""
        sizes = np.bincount(self.result.data.y)
        right = sizes.max() / sizes.sum() if self.design.metric == "error" else 1 / len(sizes)
        result, name = self._judged
        return bool(result.overall(name) < min(1 - right, self.result.overall(BASELINE)) - TIE)

    @property
    def predictable(self) -> bool:
        """Whether the classes are predicted better than by guessing, beyond what luck explains.

        The permutation test decides, if it had enough shuffles to reach the level.
        """
        if self.test and LEVEL * (self.design.permutations + 1) >= 1:
            return self._beats_guessing and self.test.p_value <= LEVEL
        return self._beats_guessing and self._evidence.found > self._evidence.needed

    def _verdict(self) -> str:
        units = f"{self.units.total:,} independent units"
        if self.predictable:
            return f"The classes can be predicted better than by guessing, as {units} show."
        if self._evidence.most <= self._evidence.needed:
            what = "groups" if self.units.total < len(self.data.y) else "samples"
            return (
                f"There are too few {what} to tell: with these {units}, even predictions that were "
                "all right could be luck."
            )
        return (
            f"By the {self.design.criterion}, {units} give no sign that the features predict the "
            "classes. A weak signal could have been missed."
        )

    # In words, and for programs

    def finding(self) -> list[str]:
        """In plain words."""
        sentences = []
        if self.headline:
            how = "choosing the best method inside each learning set" if self.nested else self.best
            sentences.append(f"On new samples, {how} has {self._both(self.headline)}.")
        baseline = self._both(_errors(self.result, BASELINE))
        sentences.append(f"Always naming the commonest class has {baseline}.")
        if len(self.methods) > 1:
            sentences.append(
                f"The best method here is {self.best}, at {self.result.overall(self.best):.1%}; "
                "but a winner's own figure tends to be optimistic."
            )
        if self.test:
            count, p = self.design.permutations, self.test.p_value
            sentences.append(
                f"Of {count} shuffles of the labels, {round(p * (count + 1)) - 1} did as well as "
                f"the real ones (p = {p:.3g})."
            )
        return [*sentences, self._verdict()]

    def _both(self, errors: dict[str, float]) -> str:
        """The criterion first."""
        plain, balanced = f"{errors['error']:.1%}", f"{errors['balanced_error']:.1%}"
        if self.design.metric == "error":
            return f"an error of {plain}, or {balanced} if every class counts alike"
        return f"a balanced error of {balanced}, or {plain} if every sample counts alike"

    def winners(self) -> str:
        """Which methods the nested choice took, and how often."""
        counts = Counter(self.nested.chosen if self.nested else [])
        return ", ".join(f"{name} {count}" for name, count in counts.most_common())

    def as_json(self) -> dict[str, Any]:
        """For programs."""
        return {
            "methods": {name: _errors(self.result, name) for name in self.result},
            "failed": self.result.failures,
            "metric": self.design.metric,
            "best": self.best,
            "baseline": _errors(self.result, BASELINE),
            "nested": self.headline,
            "p_value": self.test and self.test.p_value,
            "predictable": self.predictable,
            "samples": self.data.X.shape[0],
            "units": self.units.total,
            "features": self.data.X.shape[1],
            "notes": [*self.notes, *self.cautions],
        }


def _errors(result: Comparison, name: str) -> dict[str, float]:
    return {"error": result.error(name), "balanced_error": result.balanced_error(name)}
