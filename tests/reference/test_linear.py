"""Paths and cross-validation against tightly converged glmnet; plain fits against lm and glm."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.reference import values

R = values("linear")


@pytest.fixture(scope="module")
def tasks(diabetes, leukemia):
    prostate, genes = c.load_prostate(), leukemia.X[:, :150]
    return {
        "gaussian_tall": (prostate.X, prostate.y),
        "gaussian_wide": (genes, leukemia.X[:, 199]),
        "binomial_tall": (diabetes.X, diabetes.y == "chemical"),
        "binomial_wide": (genes, leukemia.y == "AML"),
        "multinomial_tall": (diabetes.X, diabetes.y),
        "multinomial_wide": (genes, leukemia.y),
    }


def assert_same_coefficients(path, expected):
    expected = np.swapaxes(expected, 0, 1)  # (λ, M, 1 + p)
    coef = path.coef.reshape(*expected.shape[:2], -1)
    assert_allclose(coef * path.sds, expected[..., 1:] * path.sds, atol=1e-5, rtol=0)
    assert_allclose(path.intercept.reshape(expected.shape[:2]), expected[..., 0], atol=1e-5)


@pytest.mark.parametrize("case", R["paths"])
def test_coefficients_and_the_automatic_grid(case, tasks):
    (name, alpha), theirs = case.split(), R["paths"][case]
    (X, y), path_of = tasks[name], c.logistic_path
    if name.startswith("gaussian"):
        y, path_of = y / y.std(), c.linear_path
    path = path_of(X, y, float(alpha), theirs["lambda"])
    assert_same_coefficients(path, theirs["coef"])
    assert_allclose(path.deviance_explained, theirs["explained"], atol=1e-7)
    assert_array_equal(path.n_nonzero, theirs["df"])
    grid = path_of(X, y, float(alpha)).lambdas
    assert_allclose(grid[[1, 4]], theirs["grid"])
    assert len(grid) == theirs["length"]


def test_weights_and_penalty_factors_without_standardisation(tasks):
    X, y = tasks["binomial_wide"]
    factors, weights = np.append(0, np.arange(2, 41) % 4 + 1), 1 + np.arange(1, 73) % 3
    path = c.logistic_path(X[:, :40], y, 0.5, [0.1, 0.02], False, factors, weights)
    assert_same_coefficients(path, R["options"])


@pytest.mark.parametrize("case", R["curves"])
def test_the_cross_validated_curve_and_both_choices(case, tasks):
    (name, measure), theirs = case.split(), R["curves"][case]
    X, y = tasks[name]
    Model = c.LinearRegressionCV if name.startswith("gaussian") else c.LogisticRegressionCV
    folds, measure = np.arange(1, len(y) + 1) % 5, measure.replace("class", "misclassification")
    model = Model(1.0, theirs["lambda"], folds, measure).fit(X, y)
    assert_allclose([model.cv_mean_, model.cv_se_], [theirs["cvm"], theirs["cvsd"]], atol=1e-6)
    assert (model.lambda_min_, model.lambda_1se_) == (theirs["lambda.min"], theirs["lambda.1se"])


@pytest.mark.parametrize(
    ("model", "task", "name"),
    [
        (c.LinearRegression(), "gaussian_tall", "lm"),
        (c.LogisticRegression(), "binomial_tall", "glm"),
    ],
)
def test_the_table_of_an_unpenalised_fit(model, task, name, tasks):
    expected = np.array(R["unpenalised"][name])
    lines = model.fit(*tasks[task]).summary().splitlines()[-len(expected) :]
    assert_allclose(np.append(model.intercept_, model.coef_), expected[:, 0], rtol=1e-8)
    printed = np.array([line.split()[-4:] for line in lines], dtype=float)
    assert_allclose(printed[:, [0, 1, 3]], expected[:, [0, 1, 3]], rtol=5e-3)


def test_the_lasso_on_the_microbiome_with_all_its_duplicate_columns(downloaded):
    data, theirs = downloaded("microbiome", adenomas=False), values("microbiome")
    path = c.logistic_path(data.X, data.y, lambdas=theirs["lambda"])
    P = path.predict_proba(data.X)
    penalty = path.lambdas * np.abs(path.coef * path.sds).sum(axis=1)
    assert_allclose([c.log_loss(data.y, each) for each in P] + penalty, theirs["objective"], 1e-9)
    probes = np.sin(np.outer(np.arange(1, 11), np.arange(1, 115)))
    assert_allclose(probes @ P[..., 1].T, theirs["sums"], atol=1e-6)
    tables = [c.confusion_table(data.y, said).counts.T for said in path.predict(data.X)[:2]]
    assert_array_equal(tables, [[[38, 6], [15, 55]], [[51, 0], [2, 61]]])
    leading = " ".join(path.feature_names[np.argsort(-np.abs(path.coef[0]))[:6]])
    assert leading.index("TM7b") < leading.index("variabile") < leading.index("7_1_58FAA")
