"""Elastic-net paths. The loss is the objective at the last λ, or the cross-validated deviance."""

from functools import partial

import numpy as np
from sklearn import linear_model

import classics as c
from tests.benchmarks.harness import Job, Peer, classes_data, error_on, size_of

PATH = """suppressMessages(library(glmnet))
run <- function() glmnet(X, y, "%s", alpha = alpha, lambda = lambdas)
loss <- function(fit) { last <- length(fit$lambda); b <- fit$beta[, last] * sds
  deviance(fit)[last] / 2 / nrow(X) +
    fit$lambda[last] * sum(alpha * abs(b) + (1 - alpha) * b^2 / 2) }"""
CV = """suppressMessages(library(glmnet))
run <- function() cv.glmnet(X, y, family = "binomial", alpha = alpha, lambda = lambdas,
                            foldid = folds + 1)
loss <- function(fit) min(fit$cvm)"""


def objective(X, y, alpha, lam, coef, intercept, family="binomial"):
    scores, b = X @ coef + intercept, coef * X.std(axis=0)
    losses = np.logaddexp(0, scores) - y * scores if family == "binomial" else (y - scores) ** 2 / 2
    return losses.mean() + lam * np.sum(alpha * np.abs(b) + (1 - alpha) * b**2 / 2)


def liblinear_path(X, y, lambdas):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    for lam in lambdas:
        fit = linear_model.LogisticRegression(
            C=1 / (lam * len(y)), l1_ratio=1, solver="liblinear", intercept_scaling=100
        ).fit(Z, y)
    coef = fit.coef_[0] / X.std(axis=0)
    return coef, fit.intercept_[0] - coef @ X.mean(axis=0)


def path_job(name, X, y, alpha, family="binomial", against_liblinear=False):
    path = c.logistic_path if family == "binomial" else c.linear_path
    lambdas = path(X, y, alpha).lambdas
    if against_liblinear:
        lambdas = np.geomspace(lambdas[0], lambdas[-1], 100)
    loss = partial(objective, X, y, alpha, lambdas[-1], family=family)
    peers = [Peer("glmnet", [PATH % family])]
    if against_liblinear:
        peers = [Peer("scikit-learn", [partial(liblinear_path, X, y, lambdas)])]

    def ours():
        fitted = path(X, y, alpha, lambdas)
        return fitted.coef[-1], fitted.intercept[-1]

    data = {"X": X, "y": y, "lambdas": lambdas, "alpha": alpha, "sds": X.std(axis=0)}
    return Job(f"{name} path", size_of(X), ours, peers, lambda fit: loss(*fit), data)


def jobs():
    for shape in [(38, 3051), (114, 2000), (10_000, 100)]:
        yield path_job("Lasso logistic, 100 λ,", *classes_data(*shape)[:2], 1, "binomial", True)
    shapes = [(114, 2000), (60, 45_000), (10_000, 100), (100_000, 50)]
    for name, alpha in [("Lasso", 1), ("Elastic-net", 0.5), ("Ridge", 0)]:
        for shape in shapes if alpha else shapes[:3]:
            X, y, _, _ = classes_data(*shape)
            job, folds = path_job(f"{name} logistic", X, y, alpha), np.arange(len(y)) % 10
            yield job
            yield Job(
                f"{name} logistic 10-fold CV",
                size_of(X),
                partial(c.LogisticRegressionCV(alpha, job.data["lambdas"], folds).fit, X, y),
                [Peer("cv.glmnet", [CV])],
                lambda model: model.cv_mean_.min(),
                job.data | {"folds": folds},
            )
    for shape in [(114, 2000), (100_000, 50)]:
        X, y, _, _ = classes_data(*shape)
        yield path_job("Lasso linear", X, (y - y.mean()) / y.std(), 1, "gaussian")
    for shape in [(145, 5, 3), (100_000, 50)]:
        X, y, new, truth = classes_data(*shape)
        solvers = ("lbfgs", "newton-cholesky")
        theirs = [linear_model.LogisticRegression(C=np.inf, solver=s, tol=1e-9) for s in solvers]
        peer = Peer("scikit-learn", [partial(model.fit, X, y) for model in theirs])
        ours = partial(c.LogisticRegression().fit, X, y)
        yield Job("Logistic fit", size_of(X), ours, [peer], error_on(new, truth))
