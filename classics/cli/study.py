"""All that one run of `classics compare` finds, as tables and as sentences."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

import classics as c
from classics.assessment.comparison import Comparison
from classics.assessment.nesting import BEST, NestedChoice, PermutationTest
from classics.cli.methods import BASELINE
from classics.numerics.arrays import Array, ratio

Rows = tuple[list[Any], list[list[Any]]]  # a header, and the rows under it


def ranked(result: Comparison) -> list[str]:
    """The methods that could be fitted, best first, without the baseline."""
    names = [name for name in result.ranked() if name != BASELINE]
    if not names:
        reasons = " ".join(map(result.failure, result.failures))
        raise ValueError(reasons or "Name a method beside the baseline.")
    return names


@dataclass
class Study:
    """`notes` are about the data, and `cautions` about the fits."""

    data: c.Dataset
    result: Comparison
    nested: NestedChoice | None
    test: PermutationTest | None
    notes: list[str]
    cautions: list[str]

    @cached_property
    def best(self) -> str:
        """The method of least mean error."""
        return ranked(self.result)[0]

    @property
    def headline(self) -> dict[str, float] | None:
        """The errors to expect on new samples. With only one method, nothing was chosen."""
        if self.nested is not None:
            return _errors(self.nested.comparison, BEST)
        return _errors(self.result, self.best) if len(ranked(self.result)) == 1 else None

    def finding(self) -> list[str]:
        """In plain words."""
        best, baseline = _errors(self.result, self.best), _errors(self.result, BASELINE)
        expected, sentences = self.headline or best, []
        if self.headline:
            how = "Choosing the best method inside each learning set" if self.nested else self.best
            sentences.append(
                f"{how} misclassifies {expected['error']:.1%} of new samples, or "
                f"{expected['balanced_error']:.1%} if every class counts alike."
            )
        sentences.append(
            f"Always naming the commonest class misclassifies {baseline['error']:.1%}, or "
            f"{baseline['balanced_error']:.1%} if every class counts alike."
        )
        if len(ranked(self.result)) > 1:
            sentences.append(
                f"The best method here is {self.best}, at {best['error']:.1%}; but a winner's own "
                "figure tends to be optimistic."
            )
        return [*sentences, self._verdict(expected["balanced_error"], baseline["balanced_error"])]

    def _verdict(self, balanced: float, chance: float) -> str:
        if self.test is not None:
            count = len(self.test.shuffled_errors)
            return (
                f"Of {count} shuffles of the labels, {round(self.test.p_value * (count + 1)) - 1} "
                f"did as well as the real ones (p = {self.test.p_value:.3g})."
            )
        sizes = np.bincount(self.result.data.y)
        luck = np.sqrt(chance * (1 - chance) * np.sum(1 / sizes)) / len(sizes)
        if balanced > chance - 2.5 * luck:
            return (
                "With so few samples that could be luck: no sign that the classes can be "
                "predicted. --permutations tests it."
            )
        return (
            "The classes can be predicted better than by guessing; --permutations tests that "
            "formally."
        )

    def as_json(self) -> dict[str, Any]:
        """For programs."""
        return {
            "methods": {name: _errors(self.result, name) for name in self.result},
            "failed": self.result.failures,
            "best": self.best,
            "baseline": _errors(self.result, BASELINE),
            "nested": self.headline,
            "p_value": self.test and self.test.p_value,
            "samples": self.data.X.shape[0],
            "features": self.data.X.shape[1],
            "notes": [*self.notes, *self.cautions],
        }

    def methods(self) -> Rows:
        """The quartiles describe the overlapping splits. They are no confidence interval."""
        rows = [
            [
                name,
                *_errors(self.result, name).values(),
                *np.quantile(self.result[name], [0.25, 0.5, 0.75]),
            ]
            for name in [*ranked(self.result), BASELINE]
        ]
        return [
            "method",
            "error",
            "balanced error",
            "lower quartile",
            "median",
            "upper quartile",
        ], rows

    def splits(self) -> Rows:
        """Every method's error on every split."""
        errors = zip(*self.result.values(), strict=True)
        return ["split", *self.result], [[i, *row] for i, row in enumerate(errors, 1)]

    def confusion(self) -> Rows:
        """The best method's test predictions, counted over all the splits."""
        counts, classes = self.result.confusion(self.best)
        return ["truth \\ predicted", *classes], [
            [k, *row] for k, row in zip(classes, counts, strict=True)
        ]

    def features(self) -> Rows:
        """How often each feature was selected, and its mean place when it was."""
        runs = next((r for r in self.result.results.values() if r[0].features is not None), [])
        places: dict[str, list[int]] = {}
        for run in runs:
            for place, name in enumerate(
                dict.fromkeys([] if run.features is None else run.features), 1
            ):
                places.setdefault(name, []).append(place)
        rows = [
            [name, len(each) / len(runs), float(np.mean(each))] for name, each in places.items()
        ]
        return ["feature", "selected", "mean rank"], sorted(rows, key=lambda row: (-row[1], row[2]))

    def samples(self) -> Rows:
        """Each sample's record as a test case, the most often misclassified first."""
        y, classes = self.result.data.y, self.result.data.classes
        calls = {name: self._calls(name) for name in ranked(self.result)}
        own, pooled = calls[self.best], np.sum(list(calls.values()), axis=0)
        wrong = [
            ratio(c.sum(axis=1) - c[np.arange(len(y)), y], c.sum(axis=1)) for c in (own, pooled)
        ]
        called = np.where(own.any(axis=1), np.asarray(classes)[own.argmax(axis=1)].astype(str), "")
        columns = (self.data.sample_names, self.data.y, own.sum(axis=1), wrong[0], wrong[1], called)
        header = [
            "sample",
            "label",
            "times tested",
            "wrong by the best method",
            "wrong by all methods",
            "usually called",
        ]
        return header, [
            [column[i] for column in columns] for i in np.lexsort((-wrong[1], -wrong[0]))
        ]

    def winners(self) -> str:
        """Which methods the nested choice took, and how often."""
        counts = Counter(self.nested.chosen if self.nested else [])
        return ", ".join(f"{name} {count}" for name, count in counts.most_common())

    def _calls(self, name: str) -> Array:
        counts = np.zeros((len(self.data.y), self.result.data.y.max() + 1), dtype=int)
        np.add.at(counts, self.result.held_out(name), 1)
        return counts


def _errors(result: Comparison, name: str) -> dict[str, float]:
    return {"error": float(result[name].mean()), "balanced_error": result.balanced_error(name)}
