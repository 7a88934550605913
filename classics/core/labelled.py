"""Arguments that name their classes. They are matched by name or refused, never read in order."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from classics.core.features import word_for
from classics.core.table import Table
from classics.core.text import listing, quoted
from classics.numerics.arrays import Array, Data


def column_labels(values: Data) -> list[Any] | None:
    """The labels of the columns of a frame or a Table, if it has any."""
    labels = values.names if isinstance(values, Table) else getattr(values, "columns", None)
    return None if labels is None else list(labels)


def is_labelled(values: Data) -> bool:
    """Whether this is a mapping, a pandas Series, or a table with labelled columns."""
    return hasattr(values, "items") or column_labels(values) is not None


def positions(classes: Data, labels: Data, name: str) -> Array:
    """The position of each class among the labels. The label "2" will do for the class 2."""
    labels = list(labels)
    position = {word_for(label): i for i, label in enumerate(labels)}
    position |= {label: i for i, label in enumerate(labels)}
    found = [position.get(each, position.get(word_for(each))) for each in classes]
    if None in found or len(set(labels)) < len(labels):
        raise ValueError(
            f"{name} names {listing(labels)}, but the classes are {listing(list(classes))}."
        )
    return np.array(found)


def vector_by_class(priors: Data, classes: Array) -> list[Any]:
    """The values of a mapping or a Series that has every class, and nothing else."""
    items = list(priors.items()) if hasattr(priors, "items") else []
    labels = [label for label, _ in items]
    if len(labels) != len(classes):
        raise ValueError(f"priors names {listing(labels)}, but the classes are {listing(classes)}.")
    return [items[i][1] for i in positions(classes, labels, "priors")]


def matrix_by_class(loss: Data, classes: Data) -> Data:
    """K × K costs from a frame with the truth in rows, {true: {called: cost}}, or
    {(true, called): cost}. A mapping may leave out the cost, 0, of being right."""
    if classes is None:
        raise ValueError("loss is given by class, so say which class each column is: classes=.")
    if isinstance(loss, Mapping):
        return _from_mapping(loss, list(classes))
    rows = loss.row_names if isinstance(loss, Table) else getattr(loss, "index", None)
    if rows is None or (columns := column_labels(loss)) is None:
        raise ValueError("loss must name the classes of both its rows and its columns, or neither.")
    cells = np.ix_(positions(classes, rows, "loss"), positions(classes, columns, "loss"))
    return np.asarray(loss)[cells]


def _from_mapping(loss: Mapping[Any, Any], classes: list[Any]) -> list[list[Any]]:
    costs: dict[tuple[Any, ...], Any] = {}
    for key, value in loss.items():
        if hasattr(value, "items"):
            costs |= {(key, called): cost for called, cost in value.items()}
        elif isinstance(key, tuple) and len(key) == 2:
            costs[key] = value
        else:
            raise ValueError("loss must be {true: {called: cost}} or {(true, called): cost}.")
    labels = list(dict.fromkeys(label for pair in costs for label in pair))
    labels = [labels[i] for i in positions(classes, labels, "loss")]
    costs = {(label, label): 0 for label in labels} | costs
    try:
        return [[costs[true, called] for called in labels] for true in labels]
    except KeyError as error:
        true, called = map(quoted, error.args[0])
        raise ValueError(f"loss has no cost for calling {true} {called}.") from None
