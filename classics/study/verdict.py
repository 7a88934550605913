"""Whether held-out predictions show that the classes can be predicted.

On one split the model is fixed, and has never seen the test units. If the features say nothing
of the classes, its predictions would fit another unit's labels as well as they fit their own.
That gives each split a z score, in which a unit counts once however many samples it has.

The splits overlap, so their scores are far from independent. A score is a sum over sets of one
test unit and m learning units, and another 2:1 split tests exactly one unit of such a set with
probability (m + 1) × 1/3 × (2/3)^m, which is at most 4/9. Taking that as the correlation, the
mean of J scores has variance 4/9 + 5/9 / J.

Properties: tests/spec/test_study.py. tests/verdicts.py measures the rates of its mistakes.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from classics.assessment.comparison import Comparison
from classics.numerics.arrays import Array

LEVEL = 0.05
OVERLAP = 4 / 9


class Evidence(NamedTuple):
    """Mean z scores over the splits."""

    found: float
    most: float  # had every prediction been right
    needed: float


def evidence(result: Comparison, name: str, units: Array, chosen_among: int = 1) -> Evidence:
    """How strongly a method's held-out predictions follow the classes.

    If it was picked from several on these very splits, each of them had a chance to be lucky.
    """
    y, runs = result.data.y, result.results[name]
    worth = 1 / np.bincount(y) if result.metric == "balanced_error" else np.ones(y.max() + 1)
    found = [
        z_score(y[test], run.predictions, units[test], worth)
        for test, run in zip(result.test_sets, runs, strict=True)
    ]
    most = [z_score(y[test], y[test], units[test], worth) for test in result.test_sets]
    sd = np.sqrt(OVERLAP + (1 - OVERLAP) / len(runs))
    # The mean has a longer upper tail than a normal's, which halving the level makes up for.
    needed = sd * NormalDist().inv_cdf(1 - LEVEL / 2 / chosen_among)
    return Evidence(float(np.mean(found)), float(np.mean(most)), float(needed))


def z_score(y: Array, predictions: Array, units: Array, worth: Array) -> float:
    """By how many standard deviations the right predictions exceed what chance would give.

    A right prediction of class k is worth `worth[k]`. The excess has two parts. Between units,
    those with more of a class get more predictions of it: its variance is that over all ways to
    pair labels with predictions. Within a unit, they fall on the right samples: by chance each
    unit's part would as likely have had the other sign.
    """
    unit, K = np.unique(units, return_inverse=True)[1], len(worth)
    U = unit.max() + 1
    labels = np.bincount(unit * K + y, minlength=U * K).reshape(U, K) * worth
    counts = np.bincount(unit * K + predictions, minlength=U * K).reshape(U, K)
    calls = counts / counts.sum(axis=1, keepdims=True)  # (U, K) shares of each unit's predictions

    within = np.bincount(unit, worth[y] * (y == predictions)) - np.vecdot(labels, calls)  # (U,)
    labels, calls = labels - labels.mean(axis=0), calls - calls.mean(axis=0)
    between = np.vdot(labels, calls)
    variance = np.vdot(labels.T @ labels, calls.T @ calls) / max(U - 1, 1) + within @ within
    is_rounding = variance < (1e-9 * worth[y].sum()) ** 2
    return 0.0 if is_rounding else float((between + within.sum()) / np.sqrt(variance))
