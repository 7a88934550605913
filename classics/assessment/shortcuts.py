"""Leave-one-out without refitting, for the methods that have a formula for it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from classics.assessment.holdout import Cases
from classics.core.decision import bayes_decision
from classics.core.estimator import clone
from classics.discriminant.diagonal import DLDA, DQDA
from classics.discriminant.fisher import FisherLDA
from classics.discriminant.lda import LDA
from classics.discriminant.leave_one_out import dlda, dqda, fisher, lda, qda
from classics.discriminant.qda import QDA
from classics.neighbors.knn import KNN
from classics.neighbors.leave_one_out import knn
from classics.numerics.arrays import Array

# By exact class: a subclass may fit differently from its parent, so it is refitted.
FORMULAS: dict[type, Callable[[Any, Array, Array], tuple[Array, Array]]] = {
    LDA: lda,
    FisherLDA: fisher,
    QDA: qda,
    DLDA: dlda,
    DQDA: dqda,
    KNN: knn,
}


def has_leave_one_out(estimator: Any) -> bool:
    """Whether there is a formula for this estimator."""
    return type(estimator) in FORMULAS


def leave_one_out(estimator: Any, data: Cases) -> tuple[Array, Array, Array]:
    """Each case's class and probabilities or scores without it, and where these are exact."""
    model = clone(estimator).fit(data.X, data.labelled(data.y))
    probabilities, is_exact = FORMULAS[type(model)](model, np.asarray(data.X), data.y)
    loss = None if isinstance(model, FisherLDA) else model.loss_
    return bayes_decision(probabilities, loss), probabilities, is_exact
