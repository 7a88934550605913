"""Checks on labels, responses, weights and arguments. Each error names what is wrong."""

import math
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral, Real
from typing import Any

import numpy as np

from classics.core.features import LARGEST, SMALLEST, is_missing
from classics.core.text import listing, quoted
from classics.numerics.arrays import Array, Data

LARGEST_RESULT = 8e9
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class FitWarning(UserWarning):
    """The fit exists, but is not the unique, converged answer that the method promises."""


class DataConversionWarning(UserWarning):
    """An input was reshaped to make it usable."""


def warn(message: str) -> None:
    """Issue a FitWarning, unless they are being collected."""
    if (collected := _collected.get()) is None:
        warnings.warn(message, FitWarning, stacklevel=2)
    else:
        collected.append(message)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Hold back this thread's FitWarnings, so that a worker can return them with its result."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def as_vector(values: Data, n: int | None = None, name: str = "y") -> Array:
    """One value a case, none of them missing."""
    if values is None:
        raise ValueError(f"{name} should be a 1d array with one value a case, not None.")
    vector = np.asarray(values)
    if vector.dtype.kind == "U" and not isinstance(values, np.ndarray):
        _check_objects(np.asarray(values, dtype=object).ravel(), name)  # else NaN reads "nan"
    if vector.ndim == 2 and vector.shape[1] == 1:
        message = f"A column-vector {name} was passed when a 1d array was expected."
        warnings.warn(message, DataConversionWarning, stacklevel=2)
        vector = vector[:, 0]
    if vector.ndim != 1 or len(vector) == 0:
        raise ValueError(f"{name} should be a 1d array of values, but has shape {vector.shape}.")
    if n is not None and len(vector) != n:
        raise ValueError(f"{name} has {len(vector)} values for {n} cases.")
    if vector.dtype == object:
        return _check_objects(vector, name)
    if vector.dtype.kind in "fmM" and not np.isfinite(vector).all():
        row = np.flatnonzero(~np.isfinite(vector))[0]
        raise ValueError(f"{name} is missing or infinite ({vector[row]}) in row {row}.")
    return vector


def _check_objects(vector: Array, name: str) -> Array:
    distinct = set(vector.tolist())
    if any(is_missing(value) for value in distinct):
        row = next(i for i, value in enumerate(vector) if is_missing(value))
        raise ValueError(f"{name} is missing in row {row}. Drop that case, or fill it in.")
    is_text = {isinstance(value, str) for value in distinct}
    if len(is_text) > 1:
        raise ValueError(f"{name} mixes text and numbers: {listing(sorted(distinct, key=str))}.")
    return vector if True in is_text else np.array(vector.tolist())


def encode(vector: Array) -> tuple[Array, Array]:
    """The sorted distinct values, and the position of each value among them."""
    if vector.dtype == object:
        values = vector.tolist()
        code = {value: k for k, value in enumerate(sorted(set(values)))}
        return np.array(list(code), dtype=object), np.array([code[value] for value in values])
    if vector.dtype.kind == "i" and vector.min() >= 0 and vector.max() <= len(vector):
        present = np.bincount(vector) > 0  # small whole numbers need no sorting
        return present.nonzero()[0].astype(vector.dtype), (present.cumsum() - 1)[vector]
    distinct = np.unique(vector)
    return distinct, np.searchsorted(distinct, vector)


def as_classes(y: Data, n: int | None = None) -> tuple[Array, Array]:
    """The sorted classes, and each case's class as a number from 0 to K − 1."""
    classes, codes = encode(as_vector(y, n))
    if has_fractions(classes):
        raise ValueError(f"y looks continuous ({listing(classes)}), but classes are needed.")
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {quoted(classes[0])}; at least two are needed.")
    return classes, codes


def has_fractions(vector: Array) -> bool:
    """Whether these are amounts or scores, which no classes are."""
    return vector.dtype.kind == "f" and bool((vector != np.round(vector)).any())


def find_class(label: Any, classes: Array, name: str = "class") -> int:
    """The position of a class that the user named."""
    known = classes.tolist()
    if label not in known:
        raise ValueError(f"{name} is {quoted(label)}, but the classes are {listing(classes)}.")
    return known.index(label)


def encode_as(labels: Array, classes: Data) -> tuple[Array, Array]:
    """As `encode`, but among the `classes` and in their order, if they are given."""
    seen, codes = encode(labels)
    if classes is None:
        return seen, codes
    classes = as_vector(classes, name="classes")
    return classes, np.array([find_class(label, classes, "A label") for label in seen])[codes]


def as_numbers(values: Data, n: int | None = None, name: str = "y") -> Array:
    """One finite number a case."""
    vector = as_vector(values, n, name)
    if vector.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold numbers, not {listing(vector[:3])}.")
    vector = vector.astype(float)
    if np.abs(vector).max() > LARGEST:
        raise ValueError(f"{name} must be within ±{LARGEST}.")
    return vector


def as_response(y: Data, n: int | None = None, name: str = "y") -> Array:
    """As `as_numbers`, for numbers whose differences will be squared."""
    vector = as_numbers(y, n, name)
    if 0 < np.ptp(vector) < SMALLEST:
        raise ValueError(f"{name} varies by under {SMALLEST}, too small to square: rescale it.")
    return vector


def as_weights(sample_weight: Data, n: int) -> Array:
    """Case weights: all 1 if none are given."""
    if sample_weight is None:
        return np.ones(n)
    weights = as_numbers(sample_weight, n, "sample_weight")
    if (weights < 0).any() or not weights.any():
        raise ValueError("sample_weight must not be negative, nor all zero.")
    if weights.max() < SMALLEST:
        raise ValueError(f"sample_weight is under {SMALLEST}, too small to square: rescale it.")
    return weights


def check_count(value: Any, name: str, minimum: int = 1) -> int:
    """A whole number of at least `minimum`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def check_number(
    value: Any, name: str, low: float = 0.0, high: float = np.inf, *, strict: bool = False
) -> float:
    """A finite number from `low` to `high`, the ends excluded if `strict`."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else np.nan
    if not (np.isfinite(number) and low <= number <= high) or (strict and number in (low, high)):
        span = f"above {low:g}" if strict else f"of at least {low:g}"
        if high < np.inf:
            span += f" and {'below' if strict else 'at most'} {high:g}"
        raise ValueError(f"{name} must be a number {span}, not {value!r}.")
    return number


def check_choice(value: Any, name: str, choices: Collection[str]) -> str:
    """One of a few words."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {listing(list(choices), 20)}, not {value!r}.")
    return value


def check_fits_in_memory(shape: tuple[int, ...], what: str) -> None:
    """Refuse at once a result of more than LARGEST_RESULT bytes."""
    size = 8 * math.prod(shape)
    if size > LARGEST_RESULT:
        raise ValueError(
            f"{what} would be {' × '.join(f'{side:,}' for side in shape)} numbers, or "
            f"{size / 1e9:,.0f} GB. The limit is {LARGEST_RESULT / 1e9:.0f} GB: use fewer cases."
        )
