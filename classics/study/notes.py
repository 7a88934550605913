"""Sentences about the data, for the user to check before trusting any result."""

from collections.abc import Collection

import numpy as np

from classics.core.text import listing
from classics.data.dataset import Dataset
from classics.numerics.arrays import Array, log
from classics.study.design import Units

FAR = 1.5  # times the width of the learning set's range, beyond its end


def what_was_read(data: Dataset, units: Units) -> list[str]:
    """The table, its oddities and its units. A grouping that nobody asked for comes first."""
    notes, names = [repr(data), *data.notes], data.X.labels
    if data.X.levels:
        notes.append(f"Categorical: {listing(names[list(data.X.levels)], 8)}.")
    if missing := np.count_nonzero(np.isnan(data.X)):
        notes.append(f"{missing:,} value(s) are missing, and are dealt with inside each split.")
    if units.statement:
        notes.insert(0 if units.is_automatic else len(notes), units.statement)
    if len(data.y) >= 20 and (copies := _copies_of_the_label(data)):
        notes.append(
            f"Beware: {listing(copies)} only restates the classes. If so by design, use --drop."
        )
    return notes


def _copies_of_the_label(data: Dataset) -> list[str]:
    _, first, y = np.unique(data.y, return_index=True, return_inverse=True)
    X = np.asarray(data.X)
    alike = np.flatnonzero(
        (X[:20] == X[first[y[:20]]]).all(axis=0) & (X[first] != X[0]).any(axis=0)
    )
    return [data.X.labels[j] for j in alike if (X[:, j] == X[first[y], j]).all()]


def what_is_unfamiliar(data: Dataset, new: Dataset, used: Collection[str]) -> list[str]:
    """What new samples hold that the learning set did not. `used` names the model's features."""
    samples = np.array(new.sample_names)
    notes = [
        f"{new.X.labels[j]!r} has the new value(s) {listing(unseen)}, which count as missing."
        for j, levels in new.X.levels.items()
        if (unseen := sorted(set(levels) - set(data.X.levels[j])))
    ]
    if missing := np.count_nonzero(np.isnan(new.X)):
        notes.append(f"{missing:,} value(s) of the new samples are missing.")
    if blank := samples[np.isnan(new.X).all(axis=1)].tolist():
        notes.append(f"Beware: {listing(blank)} has no value at all, so its class is a guess.")

    numeric = [j for j, name in enumerate(data.X.labels) if name in used and j not in data.X.levels]
    X, names = np.asarray(new.X)[:, numeric], data.X.labels[numeric]
    learned = np.asarray(data.X)[:, numeric]
    low, high = np.fmin.reduce(learned), np.fmax.reduce(learned)
    if (is_far := _is_far(X, low, high)).any():
        i, j = np.argwhere(is_far)[0]
        notes.append(
            f"Beware: sample(s) {listing(samples[is_far.any(axis=1)])} lie far outside the "
            f"training range in {listing(names[is_far.any(axis=0)])}, so their predictions are not "
            f"to be trusted. {names[j]!r} is {X[i, j]:g}, but ran from {low[j]:g} to {high[j]:g} "
            "in training. Are the units the same?"
        )
    return notes


def _is_far(X: Array, low: Array, high: Array) -> Array:
    """Smaller units show as a difference. Larger ones may show only as a ratio, so logs count."""
    is_far = (low - FAR * (high - low) > X) | (high + FAR * (high - low) < X)
    with np.errstate(invalid="ignore"):  # what is not positive has no log, and compares as False
        is_tiny = (X > 0) & (log(X) < log(low) - FAR * (log(high) - log(low)))
    return (is_far | is_tiny) & (high > low)
