"""What users do with fitted models: predict one row or a million, explain, impute and plot."""

from functools import partial
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from sklearn import impute, inspection, model_selection, preprocessing
from sklearn.tree import DecisionTreeClassifier

import classics as c
from tests.benchmarks.harness import Job, Peer, classes_data, counterparts, size_of

FOREST = """suppressMessages(library(randomForest))
run <- function() randomForest(X, factor(y), ntree = 100, %s)"""
RPART = """library(rpart); d <- data.frame(X, y = factor(y)); for (j in %s) d[[j]] <- factor(d[[j]])
run <- function() rpart(y ~ ., d, minsplit = 2, minbucket = 1, cp = 0, xval = 0, maxcompete = 0)"""


def drawn(plot, *arguments):
    figure = Figure()
    plot(*arguments, ax=figure.subplots())
    figure.savefig(BytesIO())


def jobs():
    X, y, new, _ = classes_data(2000, 20, new=1_000_000)
    for name, (ours, theirs) in counterparts().items():
        for rows in (1, 100_000 if name in ("kNN", "Forest", "AdaBoost", "SVM") else 1_000_000):
            peer = Peer("scikit-learn", [partial(theirs[0].fit(X, y).predict, new[:rows])])
            yield Job(
                f"{name} predict {rows:,}",
                size_of(X),
                partial(ours.fit(X, y).predict, new[:rows]),
                [peer],
            )

    data, forest = {"X": X, "y": y}, c.RandomForest(100, random_state=0).fit(X, y)
    their_forest = counterparts()["Forest"][1][0]
    peers = [
        Peer(
            "scikit-learn",
            [lambda: inspection.permutation_importance(their_forest.fit(X, y), X, y, n_repeats=1)],
        ),
        Peer("randomForest", [FOREST % "importance = TRUE"]),
    ]
    yield Job(
        "Forest and importance",
        size_of(X),
        lambda: forest.fit(X, y).permutation_importance(),
        peers,
        None,
        data,
    )
    peer = Peer("randomForest", [FOREST % "proximity = TRUE, oob.prox = FALSE"])
    yield Job(
        "Forest and proximities",
        size_of(X),
        lambda: forest.fit(X, y).proximities(),
        [peer],
        None,
        data,
    )
    yield Job("Outlier scores", size_of(X), forest.outlier_scores)
    yield Job("Proximity map", size_of(X), forest.proximity_map)
    peer = Peer("scikit-learn", [partial(DecisionTreeClassifier(ccp_alpha=0.001).fit, X, y)])
    yield Job(
        "Tree pruned at a given α",
        size_of(X),
        partial(c.ClassificationTree(prune=0.001).fit, X, y),
        [peer],
    )

    gaps = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)
    coded = np.hstack([np.round(X[:, :10]), X[:, 10:]])
    for name, Z, columns in [("surrogates", gaps, None), ("categories", coded, range(10))]:
        run = partial(c.ClassificationTree(categorical=columns and list(columns)).fit, Z, y)
        yield Job(
            f"Tree with {name}",
            size_of(Z),
            run,
            [Peer("rpart", [RPART % ("1:10" if columns else "c()")])],
            None,
            {"X": Z, "y": y},
        )
    for ours, theirs in [
        (c.Impute(), impute.SimpleImputer(strategy="median")),
        (c.KNNImpute(), impute.KNNImputer()),
        (c.Standardize(), preprocessing.StandardScaler()),
    ]:
        yield Job(
            type(ours).__name__,
            size_of(gaps),
            partial(ours.fit_transform, gaps),
            [Peer("scikit-learn", [partial(theirs.fit_transform, gaps)])],
        )
    peer = Peer(
        "scikit-learn",
        [partial(model_selection.cross_val_predict, counterparts()["LDA"][1][0], X, y, cv=10)],
    )
    yield Job("LDA 10-fold CV", size_of(X), partial(c.cross_validate, c.LDA(), X, y), [peer])
    yield Job(
        "Plot of a forest's regions", size_of(X), partial(drawn, c.plots.plot_regions, forest, X, y)
    )
    yield Job(
        "Plot of a tree",
        size_of(X),
        partial(drawn, c.plots.plot_tree, c.ClassificationTree().fit(X, y)),
    )
