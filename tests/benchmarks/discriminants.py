"""The Gaussian rules and BSS/WSS. The loss is the error on new cases."""

from functools import partial

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.feature_selection import f_classif
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid

import classics as c
from tests.benchmarks.harness import Job, Peer, classes_data, error_on, size_of


def pairs(X, y):
    """Each rule that suits the data, with scikit-learn's ways to get it."""
    n, p = X.shape
    solvers = ["svd", "lsqr", "eigen"] if p < n else ["svd"]
    yield c.LDA(), [LinearDiscriminantAnalysis(solver=solver) for solver in solvers]
    if p < np.bincount(y).min() - 1:
        yield c.QDA(), [QuadraticDiscriminantAnalysis(solver=solver) for solver in ("svd", "eigen")]
    yield c.DLDA(), [NearestCentroid(priors="empirical")]
    yield c.DQDA(), [GaussianNB()]


def jobs():
    for n, p in [(145, 5), (72, 3571), (200_000, 50)]:
        X, y, new, truth = classes_data(n, p, K=3)
        for ours, theirs in pairs(X, y):
            name = type(ours).__name__
            peers = [Peer("scikit-learn", [partial(model.fit, X, y) for model in theirs])]
            if name in ("LDA", "QDA"):
                peers.append(
                    Peer("MASS", [f"library(MASS); run <- function() {name.lower()}(X, factor(y))"])
                )
            yield Job(
                f"{name} fit",
                size_of(X),
                partial(ours.fit, X, y),
                peers,
                error_on(new, truth),
                {"X": X, "y": y},
            )
        peer = Peer("scikit-learn", [partial(f_classif, X, y)])
        yield Job("BSS/WSS", size_of(X), partial(c.SelectFeatures(40).fit, X, y), [peer])

    for n, p in [(145, 5), (48, 40)]:
        X, y, _, _ = classes_data(n, p, K=3)
        for ours, theirs in pairs(X, y):
            refits = [partial(cross_val_predict, model, X, y, cv=LeaveOneOut()) for model in theirs]
            yield Job(
                f"{type(ours).__name__} leave-one-out",
                size_of(X),
                lambda ours=ours, X=X, y=y: c.cross_validate(ours, X, y, "loo").predictions,
                [Peer("scikit-learn", refits)],
                partial(c.error_rate, y),
            )
