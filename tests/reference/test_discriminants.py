"""Against MASS and class, and against the two fits that Holmes and Huber print."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.reference import values

R = values("discriminants")


@pytest.fixture(params=["diabetes", "heart", "leukemia_4", "leukemia_40", "leukemia_all"])
def case(request, diabetes, heart, leukemia):
    data = {
        "diabetes": diabetes,
        "heart": heart.subset(features=["age", "rest SBP", "cholesterol", "max HR"]),
        "leukemia_4": leukemia.subset(features=slice(4)),
        "leukemia_40": leukemia.subset(features=slice(40)),
        "leukemia_all": leukemia,
    }[request.param]
    test = np.arange(1, len(data.y) + 1) % 4 == 0
    return data.X[~test], data.y[~test], data.X[test], R[request.param]


@pytest.mark.filterwarnings("ignore::classics.FitWarning")
@pytest.mark.parametrize("kind", ["default", "unequal"])
def test_posteriors_and_scores_match_mass(case, kind):
    X, y, new, expected = *case[:3], case[3][kind]
    ranks = np.arange(1, len(set(y)) + 1)
    priors = None if kind == "default" else ranks / ranks.sum()
    lda = c.LDA(priors).fit(X, y)
    assert_allclose(lda.predict_proba(new), expected["lda"], rtol=0, atol=1e-8)
    assert_allclose(lda.proportion_of_trace_, expected["trace"], rtol=0, atol=1e-8)
    scores = np.asarray(lda.transform(new))
    assert_allclose(
        scores * np.sign(scores[0] * expected["scores"][0]), expected["scores"], rtol=0, atol=1e-8
    )
    if "qda" in expected:
        assert_allclose(
            c.QDA(priors).fit(X, y).predict_proba(new), expected["qda"], rtol=0, atol=1e-8
        )


@pytest.mark.parametrize("k", [1, 3, 8])
def test_knn_matches_class_where_r_does_not_toss_a_coin(case, k):
    X, y, new, expected = *case[:3], case[3]["knn"][str(k)]
    clear, model = ~np.array(expected["tied"]), c.KNN(k).fit(X, y)
    assert clear.mean() > 0.5
    assert_array_equal(model.predict(new)[clear], np.array(expected["label"])[clear])
    assert_allclose(model.predict_proba(new).max(axis=1)[clear], np.array(expected["share"])[clear])


PRINTED = [
    (
        ["sspg", "glucose"],
        "0.005036943 0.01539281 0.005461400 0.00449050 0.9683 0.0317",
        [[69, 12, 1], [7, 24, 6], [0, 0, 26]],
        "0.1793103",
    ),
    (
        ["rw", "fpg", "glucose", "sspg", "insulin"],
        "1.3624356881 3.784142444 0.0336487883 0.036633317 0.0125763942 0.007092017 "
        "0.0042431866 0.001134070 0.0001022245 0.006173424 0.8812 0.1188",
        [[73, 5, 1], [3, 31, 5], [0, 0, 27]],
        "0.09655172",
    ),
]


@pytest.mark.parametrize(("features", "numbers", "confusion", "error"), PRINTED)
def test_the_diabetes_fits_match_the_book_to_every_digit(
    diabetes, features, numbers, confusion, error
):
    X, y = diabetes.X[:, features], diabetes.y
    model = c.LDA().fit(X, y)
    words = model.summary().partition("Coefficients")[2].replace("-", "").split()
    assert [word for word in words if word[0].isdigit()] == numbers.split()
    assert all(number in model.summary() for number in ("0.5241379", "208.9722", "1043.7576"))
    table = c.confusion_table(y, model.predict(X), ["normal", "chemical", "overt"])
    assert_array_equal(table.counts.T, confusion)
    assert f"{c.error_rate(y, model.predict(X)):.7g}" == error


def test_leave_one_out_refits_the_priors_and_mass_does_not(diabetes):
    X, y = diabetes.X[:, ["sspg", "glucose"]], diabetes.y
    assert round(145 * c.cross_validate(c.LDA(), X, y, "loo").error) == 27
    held = c.LDA(priors=c.LDA().fit(X, y).priors_)
    assert round(145 * c.cross_validate(held, X, y, "loo").error) == 26
