"""Leave-one-out without refitting, for the methods that have a formula for it."""

from typing import Any

import numpy as np

from classics.assessment.holdout import Cases
from classics.core.decision import bayes_decision
from classics.core.estimator import clone
from classics.neighbors.knn import KNN
from classics.neighbors.leave_one_out import knn
from classics.numerics.arrays import Array


def has_leave_one_out(estimator: Any) -> bool:
    """A subclass may fit differently from its parent, so a shortcut is not inherited."""
    return type(estimator) is KNN or "_leave_one_out" in vars(type(estimator))


def leave_one_out(estimator: Any, data: Cases) -> tuple[Array, Array, Array]:
    """Each case's class and probabilities without it, and a mask of where these are exact."""
    model = clone(estimator).fit(data.X, data.labelled(data.y))
    formula = knn if type(model) is KNN else type(model)._leave_one_out
    probabilities, exact = formula(model, np.asarray(data.X), data.y)
    return bayes_decision(probabilities, getattr(model, "loss_", None)), probabilities, exact
