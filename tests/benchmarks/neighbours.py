"""Nearest neighbours. The loss is the error on the predicted cases."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from sklearn.neighbors import KNeighborsClassifier

import classics as c
from tests.benchmarks.harness import Job, Peer, classes_data, fit_and_predict, size_of

IN_R = """library(class); run <- function() knn(X, new, factor(y), 5)
loss <- function(said) mean(said != truth)"""


def jobs():
    for n, p, m, metric in [
        (48, 50, 24, "euclidean"),
        (20_000, 50, 5000, "euclidean"),
        (5000, 784, 1000, "euclidean"),
        (100_000, 3, 20_000, "euclidean"),
        (5000, 50, 1000, "manhattan"),
        (5000, 50, 1000, "correlation"),
    ]:
        X, y, new, truth = classes_data(n, p, new=m)
        theirs = KNeighborsClassifier(5, metric=metric, algorithm="kd_tree" if p < 10 else "brute")
        peers = [Peer("scikit-learn", [partial(fit_and_predict, theirs, X, y, new)])]
        yield Job(
            f"kNN fit and predict {m:,}, {metric}",
            size_of(X),
            partial(fit_and_predict, c.KNN(5, metric), X, y, new),
            peers + [Peer("class", [IN_R])] * (metric == "euclidean"),
            partial(c.error_rate, truth),
            {"X": X, "y": y, "new": new, "truth": truth},
        )

    X, y, new, truth = classes_data(16_000, 2, new=16_000)
    cases = 1.0 * (X > 0), y, 1.0 * (new > 0)
    peer = Peer("scikit-learn", [partial(fit_and_predict, KNeighborsClassifier(), *cases)])
    ours, loss = partial(fit_and_predict, c.KNN(), *cases), partial(c.error_rate, truth)
    yield Job("kNN fit and predict 16,000, yes-or-no features", size_of(X), ours, [peer], loss)

    candidates = list(range(1, 22, 2))
    for n, p in [(145, 5), (48, 40)]:
        X, y, _, _ = classes_data(n, p)
        search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": candidates}, cv=LeaveOneOut())
        peer = Peer("scikit-learn", [partial(search.fit, X, y)], lambda fit: 1 - fit.best_score_)
        ours = partial(c.KNN(candidates).fit, X, y)
        yield Job("kNN choice of k", size_of(X), ours, [peer], lambda fit: np.min(fit.loo_errors_))
