"""Small inputs of the kinds that other libraries have got wrong."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.estimators import CLASSIFIERS, name_of

A = np.array([[1, 2], [2, 1], [3, 4], [4, 3], [5, 7], [6, 5], [7, 8], [8, 6]], dtype=float)
b = np.repeat([0, 1], 4)
every_classifier = pytest.mark.parametrize("model", CLASSIFIERS, ids=name_of)
quietly = pytest.mark.filterwarnings("ignore::classics.FitWarning")


def column(*values):
    return np.array(values, dtype=float)[:, None]


def test_lda_posteriors_and_priors():
    model = c.LDA().fit(column(0, 2, 3, 5, 6, 8), [0, 0, 1, 1, 2, 2])
    assert_allclose(model.predict_proba([[2]]), [[0.678037, 0.320282, 0.001681]], atol=5e-7)
    model = c.LDA("equal").fit(column(0, 1, 2, 3, 4, 4, 10), [0, 0, 0, 0, 0, 1, 1])
    assert model.predict_proba([[6]])[0, 0] == pytest.approx(0.207628, abs=5e-7)


@pytest.mark.parametrize("Rule", [c.LDA, c.QDA, c.DLDA, c.DQDA])
@pytest.mark.parametrize("X", [A * 1e-5, A * 0.01, A * 1e-100, A * 1e100, A + 1e9])
def test_units_and_offsets(Rule, X):
    model = Rule().fit(X, b)
    assert_array_equal(model.predict(X), b)
    assert_allclose(model.predict_proba(X), Rule().fit(A, b).predict_proba(A), atol=1e-9)


def test_a_constant_row_is_uncorrelated_with_the_others():
    rows = [[1, 2, 4], [3, 3, 3], [7, 7, 7]]
    assert_allclose(c.pairwise_distances(rows, metric="correlation")[1], [1, 0, 0], atol=1e-12)


def test_bss_wss_far_from_zero():
    X = column(1, 2, 3, 5, 6, 7) + 1e8
    assert c.SelectFeatures(1).fit(X, [0, 0, 0, 1, 1, 1]).scores_ == pytest.approx(6, rel=1e-12)


@pytest.mark.parametrize("Rule", [c.LDA, c.DLDA, c.DQDA, c.FisherLDA])
def test_the_perfect_column_decides(Rule):
    X, y = np.array([[0, 0, 0, 1, 1, 1], [1, 2, 3, 1, 2, 4]]).T, [0, 0, 0, 1, 1, 1]
    assert_array_equal(Rule().fit(X, y).predict([*X, [0, 100], [1, -100]]), [*y, 0, 1])


@pytest.mark.parametrize("extra", [A.sum(axis=1), np.full(8, 0.1), A[:, 0]])
def test_useless_columns_change_nothing(extra):
    X = np.column_stack([A, extra])
    assert_allclose(c.LDA().fit(X, b).predict_proba(X), c.LDA().fit(A, b).predict_proba(A))


@pytest.mark.parametrize("extra", [A.sum(axis=1), np.ones(8), A**2])
def test_qda_refuses_a_singular_class_by_name(extra):
    with pytest.raises(ValueError, match=r"class 'low'.*DQDA or LDA"):
        c.QDA().fit(np.column_stack([A, extra]), np.where(b, "up", "low"))


def test_a_tie_among_neighbours_is_not_settled_by_row_order():
    X, y = column(-1, 1, 1), np.array(["a", "b", "b"])
    assert c.KNN(1).fit(X, y).predict([[0]]) == c.KNN(1).fit(X[::-1], y[::-1]).predict([[0]]) == "b"


@quietly
@pytest.mark.parametrize("folds", [3, "loo"])
@pytest.mark.parametrize("lonely", [0, 2])
@pytest.mark.parametrize(
    "model",
    [m for m in CLASSIFIERS if name_of(m) != "QDA"] + [c.LDA([0.2, 0.3, 0.5], 1 - np.eye(3))],
    ids=name_of,
)
def test_a_class_of_one_can_be_cross_validated(model, lonely, folds):
    X, y = column(*range(1, 13), 30), np.array([1] * 6 + [2 - lonely] * 6 + [lonely])
    result = c.cross_validate(model, X, y, folds, random_state=0)
    assert 1 / 13 <= result.error <= 1
    if result.probabilities is not None:
        assert result.probabilities[-1, lonely] == 0
        assert_allclose(result.probabilities.sum(axis=1), 1)


def test_a_learning_set_of_one_class_predicts_it():
    assert c.cross_validate(c.DLDA(), column(1, 2, 3, 9), [0, 0, 0, 1], "loo").error == 1 / 4


@every_classifier
def test_one_class_is_refused(model):
    with pytest.raises(ValueError, match="only one class, 'a'"):
        c.clone(model).fit(A, ["a"] * 8)


@quietly
def test_leave_one_out_of_wide_lda_is_what_refitting_gives():
    X, y = np.random.default_rng(0).normal(size=(20, 60)), np.arange(20) % 2
    refitted = [
        c.LDA().fit(np.delete(X, i, 0), np.delete(y, i)).predict_proba(X[[i]])[0] for i in range(20)
    ]
    assert_allclose(c.cross_validate(c.LDA(), X, y, "loo").probabilities, refitted)


@quietly
@every_classifier
@pytest.mark.parametrize("labels", [[-3, 7], [False, True], ["no", "yes"], [1.0, 2.0]])
def test_labels_come_back_as_they_were_given(model, labels):
    y = np.array(labels)[b]
    predictions = c.clone(model).fit(A, y.tolist()).predict(A)
    assert predictions.dtype == y.dtype
    assert set(predictions) <= set(labels)


@every_classifier
@pytest.mark.parametrize(
    "y", [[0, 1] * 3 + [1, np.nan], ["a", "b"] * 3 + ["a", None], ["a", "b"] * 3 + ["a", np.nan]]
)
def test_a_missing_label_is_refused(model, y):
    with pytest.raises(ValueError, match=r"missing.* row 7"):
        c.clone(model).fit(A, y)


def test_awkward_names_are_reported_as_written():
    names = ["HLA-A", "1007_s_at", "HLA-A"]
    X = c.Table(np.column_stack([A, A[:, 0] ** 2]), names)
    model = c.Pipeline([c.SelectFeatures(3), c.LDA()]).fit(X, b)
    assert_array_equal(model.predict(X), b)
    assert sorted(model[-1].feature_names_) == sorted(names)
    assert "1007_s_at" in model.summary()
    with pytest.raises(ValueError, match="Several columns are named 'HLA-A'"):
        model.predict(X[:, [1, 0, 2]])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: c.LDA([0.5, 0.6]).fit(A, b), "priors must sum to 1"),
        (lambda: c.LDA([1.0]).fit(A, b), "one value for each"),
        (lambda: c.LDA({0: 0.5, 2: 0.5}).fit(A, b), "priors names 0, 2"),
        (lambda: c.LDA("uniform").fit(A, b), "'equal'"),
        (lambda: c.LDA(loss=np.eye(3)).fit(A, b), "loss must be 2 × 2"),
        (lambda: c.LDA(loss=[[0, -1], [1, 0]]).fit(A, b), "not negative"),
        (lambda: c.LDA().fit(A, b[:5]), "5 values for 8 cases"),
        (lambda: c.LDA().fit(A, b + 0.5), "continuous"),
        (lambda: c.LDA().fit(A, [0, "a"] * 4), "mixes text and numbers"),
        (lambda: c.LDA().fit(A * 1e200, b), "Column 'x0'.*within"),
        (lambda: c.LDA().fit(A * 1e-200, b), "too small"),
        (lambda: c.LDA().fit([[1, 2], [3]], [0, 1]), "differ in length"),
        (lambda: c.LDA().fit([[1.0], ["n/a"]], [0, 1]), "mixes numbers and text"),
        (lambda: c.LDA().fit(np.ma.masked_equal(A, 8), b), "missing value"),
        (lambda: c.LDA().fit(c.load_heart().X, c.load_heart().y), "'gender'.*Indicators"),
        (lambda: c.FisherLDA(0).fit(A, b), "n_components"),
        (lambda: c.KNN(9).fit(A, b), "k=9 needs more cases"),
        (lambda: c.KNN(2.5).fit(A, b), "whole number"),
        (lambda: c.KNN(metric="cosine").fit(A, b), "metric must be one of"),
        (lambda: c.KNN(1, "correlation").fit([[1], [3]], [0, 1]), "no correlation"),
        (lambda: c.ApplyFunction("log").fit_transform(A - 1), "at 0, in column 'x0'"),
        (lambda: c.Pipeline([c.KNN(), c.LDA()]).fit(A, b), "only be the last"),
        (lambda: c.GaussianRule([[0, 0], [1, 1]], [[1, 2], [2, 1]]), "positive definite"),
        (lambda: c.cross_validate(c.LDA, A, b), "such as LDA"),
        (lambda: c.cross_validate(c.LDA(), A, b, folds=1), "at least 2"),
        (lambda: c.cross_validate(c.LDA(), A, b, folds=b, groups=[0, 1] * 4), "one group"),
        (lambda: c.error_rate(["0", "1"], [0, 1]), "name the classes differently"),
        (lambda: c.sensitivity([0, 0], [0, 1]), "no case is positive"),
        (lambda: c.pairwise_distances(np.zeros((10**5, 1))), "80 GB"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
