"""A study's results as tables."""

from typing import Any, NamedTuple

import numpy as np

from classics.numerics.arrays import Array, ratio
from classics.study.methods import BASELINE
from classics.study.study import Study

WELL_PREDICTED = 0.2  # the most that any class's error may be, if a mistake is to stand out


class Rows(NamedTuple):
    """A header, and the rows under it."""

    header: list[Any]
    rows: list[list[Any]]


def methods(study: Study) -> Rows:
    """The quartiles are the criterion's over overlapping splits, and no confidence interval."""
    result = study.result
    header = ["method", "error", "balanced error", "lower quartile", "median", "upper quartile"]
    rows = []
    for name in [*study.methods, BASELINE]:
        quartiles = np.quantile(result[name], [0.25, 0.5, 0.75])
        rows.append([name, result.error(name), result.balanced_error(name), *quartiles])
    return Rows(header, rows)


def splits(study: Study) -> Rows:
    """The criterion for every method on every split."""
    errors = zip(*study.result.values(), strict=True)
    return Rows(["split", *study.result], [[i, *row] for i, row in enumerate(errors, 1)])


def confusion(study: Study) -> Rows:
    """The best method's test predictions, counted over all the splits."""
    counts, classes = study.result.confusion(study.best)
    rows = [[k, *row] for k, row in zip(classes, counts, strict=True)]
    return Rows(["truth \\ predicted", *classes], rows)


def features(study: Study) -> Rows:
    """How often each feature was selected, and its mean place when it was."""
    runs = next((r for r in study.result.results.values() if r[0].features is not None), [])
    places: dict[str, list[int]] = {}
    for run in runs:
        for place, name in enumerate(
            dict.fromkeys([] if run.features is None else run.features), 1
        ):
            places.setdefault(name, []).append(place)
    rows: list[list[Any]] = [
        [name, len(each) / len(runs), float(np.mean(each))] for name, each in places.items()
    ]
    return Rows(["feature", "selected", "mean rank"], sorted(rows, key=lambda r: (-r[1], r[2])))


def samples(study: Study) -> Rows:
    """Each sample's record as a test case, the most often misclassified first."""
    y, classes = study.result.data.y, np.unique(study.data.y).astype(str)
    own, pooled = _calls(study, [study.best]), _calls(study, study.methods)

    def share_wrong(calls: Array) -> Array:
        return ratio(calls.sum(axis=1) - calls[np.arange(len(y)), y], calls.sum(axis=1))

    columns: dict[str, Any] = {
        "sample": study.data.sample_names,
        "label": study.data.y,
        "times tested": own.sum(axis=1),
        "wrong by the best method": share_wrong(own),
        "wrong by all methods": share_wrong(pooled),
        "usually called": np.where(own.any(axis=1), classes[own.argmax(axis=1)], ""),
    }
    order = np.lexsort((-share_wrong(pooled), -share_wrong(own)))
    return Rows(list(columns), [[column[i] for column in columns.values()] for i in order])


def doubtful_samples(study: Study) -> Rows | None:
    """The samples that are usually misclassified, or None if that says nothing of their labels.

    Where classes overlap, or a rare one is ignored, such samples are many, and rightly labelled.
    """
    counts = study.result.confusion(study.best).counts
    class_errors = ratio(counts.sum(axis=1) - counts.diagonal(), counts.sum(axis=1))
    if not study.predictable or class_errors.max() > WELL_PREDICTED:
        return None
    header, rows = samples(study)
    return Rows(
        header, [row for row in rows if row[header.index("wrong by the best method")] > 0.5]
    )


def _calls(study: Study, names: list[str]) -> Array:
    """(n, K): how often these methods gave each sample each class."""
    y = study.result.data.y
    counts = np.zeros((len(y), y.max() + 1), dtype=int)
    for name in names:
        np.add.at(counts, study.result.held_out(name), 1)
    return counts


TABLES = (methods, splits, confusion, features, samples)
