"""The SVM, the network, the smoothers, sparse LDA, componentwise boosting and tuning."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import classics as c
from tests.benchmarks.harness import Job, Peer, classes_data, fit_job, size_of

WRONG = '\nloss <- function(fit) mean(predict(fit, new, type = "class") != truth)'
E1071 = (
    'library(e1071); run <- function() svm(X, factor(y), kernel = "%s", cost = %g, fitted = FALSE)'
)
NNET = """library(nnet); d <- data.frame(scale(X), y = factor(y))
new <- data.frame(scale(new, colMeans(X), apply(X, 2, sd)))
run <- function() nnet(y ~ ., d, size = 4, decay = 0.1, maxit = 2000, trace = FALSE)"""
GLMBOOST = """suppressMessages(library(mboost))
run <- function() glmboost(X, factor(y), family = Binomial())"""


def jobs():
    for shape, kernel, cost in [
        ((114, 2000), "rbf", 1),
        ((2000, 20), "rbf", 1),
        ((145, 5, 3), "rbf", 1),
        ((20_000, 20), "rbf", 1),
        ((2000, 20), "rbf", 100),
        ((2000, 20), "linear", 1),
    ]:
        theirs = make_pipeline(StandardScaler(), SVC(kernel=kernel, C=cost, gamma="auto"))
        in_r = Peer("e1071", [E1071 % (kernel.replace("rbf", "radial"), cost) + WRONG])
        yield fit_job(f"SVM fit, {kernel}, cost {cost}", c.SVM(kernel, cost), theirs, shape, [in_r])

    theirs = make_pipeline(StandardScaler(), SVC(gamma="auto"))
    yield fit_job("SVM fit, 100 classes", c.SVM(), theirs, (1000, 2, 100))

    for shape in [(145, 5, 3), (5000, 20)]:
        options = {"solver": "lbfgs", "alpha": 0.2, "max_iter": 2000, "random_state": 0}
        theirs = make_pipeline(StandardScaler(), MLPClassifier(4, "logistic", **options))
        ours = c.NeuralNetwork(random_state=0)
        yield fit_job("Network fit", ours, theirs, shape, [Peer("nnet", [NNET + WRONG])])

    yield fit_job("Penalised LDA fit", c.PenalizedLDA(0.02), None, (72, 3571, 3))
    for shape in [(72, 3571), (10_000, 50)]:
        yield fit_job(
            "Componentwise lines",
            c.ComponentwiseBoosting(),
            None,
            shape,
            [Peer("mboost", [GLMBOOST])],
        )
    yield fit_job(
        "Componentwise splines", c.ComponentwiseBoosting(learner="spline"), None, (1000, 20)
    )
    grid = [1, 3, 5, 9, 15]
    theirs = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": grid}, cv=10)
    yield fit_job("Tuned kNN", c.Tuned(c.KNN(), {"k": grid}, random_state=0), theirs, (145, 5, 3))

    for name, model, in_r, sizes in [
        (
            "Spline by leave-one-out",
            c.SmoothingSpline(),
            "smooth.spline(X, y, cv = TRUE)",
            (100, 100_000),
        ),
        (
            "Loess",
            c.LocalRegression(0.3),
            'loess(y ~ c(X), span = 0.3, surface = "direct")',
            (100, 3000),
        ),
    ]:
        for n in sizes:
            X = classes_data(n, 1)[0]
            y = np.sin(2 * X[:, 0]) + np.random.default_rng(1).normal(0, 0.3, n)
            run = partial(lambda m, X, y: m.fit(X, y).df_, model, X, y)
            yield Job(
                name,
                size_of(X),
                run,
                [Peer("R", [f"run <- function() {in_r}"])],
                None,
                {"X": X, "y": y},
            )
