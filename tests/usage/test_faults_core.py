"""Metrics, labelled arguments, column types, grouped splits, and what a fitted model keeps."""

import datetime
import pickle
from functools import partial
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.core.splits import random_test_set
from tests.estimators import CLASSIFIERS, ESTIMATORS, answer, name_of

R = np.random.default_rng
y = 1 * (np.arange(300) < 30)
X = R(0).normal(size=(300, 5)) + 1.4 * np.outer(y, [1, 0, 0, 0, 0])
WORDS = np.array(["well", "ill"])[y]
FOLDS = np.arange(300) % 5
pytestmark = pytest.mark.filterwarnings("ignore::classics.FitWarning")


@pytest.fixture
def pd():
    return pytest.importorskip("pandas")


@pytest.fixture
def pl():
    return pytest.importorskip("polars")


def for_all(estimators):
    return pytest.mark.parametrize("estimator", estimators, ids=name_of)


# Metrics


@pytest.mark.parametrize(
    ("metric", "labels"),
    [
        (c.auc, y),
        ("auc", WORDS),
        (partial(c.auc, positive="ill"), WORDS),
        (partial(c.auc, positive="well"), WORDS),
        (lambda truth, said: c.auc(truth, said, "ill"), WORDS),
        (lambda truth, scores: c.auc(truth, scores, "ill"), WORDS),
        (lambda truth, scores: c.auc(truth == "well", np.array(scores)), WORDS),
    ],
)
def test_tuning_by_auc_uses_the_scores(metric, labels):
    tuned = c.Tuned(c.KNN(), {"k": [1, 51]}, FOLDS, metric=metric, maximise=True).fit(X, labels)
    assert_allclose(tuned.results_.mean[tuned.results_.metric], [0.56, 0.81], atol=0.005)
    assert tuned.best_params_ == {"k": 51}


@pytest.mark.parametrize("model", [c.SVM(), c.FisherLDA()], ids=name_of)
def test_a_classifier_without_probabilities_is_judged_by_its_decision_values(model):
    areas = []
    scores = c.cross_validate(model, X, y, FOLDS).scores
    for test in np.arange(5)[:, None] == FOLDS:
        values = c.clone(model).fit(X[~test], y[~test]).decision_function(X[test])
        assert_allclose(scores[test], np.column_stack([-values, values]))
        areas.append(c.auc(y[test], values))
    tuned = c.Tuned(model, {}, FOLDS, metric=partial(c.auc, positive="ill")).fit(X, WORDS)
    assert tuned.results_.mean["auc"] == pytest.approx([np.mean(areas)], abs=1e-3)
    with pytest.raises(ValueError, match="predict_proba"):
        c.Tuned(model, {}, metric=partial(c.log_loss)).fit(X, y)


def test_log_loss_gets_probabilities_through_a_partial():
    plain, wrapped = (
        c.Tuned(c.LDA(), {}, FOLDS, metric=metric).fit(X, WORDS).results_.mean["log_loss"]
        for metric in ("log_loss", partial(c.log_loss, classes=["well", "ill"]))
    )
    assert wrapped == pytest.approx(plain)


@pytest.mark.parametrize(
    "metric",
    [
        *(c.error_rate, c.accuracy, c.balanced_error, c.kappa, c.confusion_table, c.jaccard),
        *(c.sensitivity, c.specificity, c.predictive_values, partial(c.risk, loss=None)),
    ],
)
def test_a_metric_of_labels_refuses_scores(metric):
    for arguments in [([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9]), ([0, 0.2, 0.8, 1], [0, 0, 1, 1])]:
        with pytest.raises(ValueError, match="looks like scores"):
            metric(*arguments)


# Labelled arguments


@pytest.fixture(params=["frame", "crossed", "nested", "pairs"])
def loss(request, pd):
    frame = pd.DataFrame([[0, 1], [9, 0]], index=["well", "ill"], columns=["well", "ill"])
    return {
        "frame": frame,
        "crossed": frame[["ill", "well"]],
        "nested": {"well": {"ill": 1}, "ill": {"well": 9}},
        "pairs": {("well", "ill"): 1, ("ill", "well"): 9},
    }[request.param]


def test_a_loss_is_matched_by_name(loss, pd):
    assert c.risk(["ill", "well"], ["well", "well"], loss) == 4.5
    assert c.risk(["ill", "ill"], ["ill", "ill"], loss) == 0
    assert_array_equal(c.LDA(loss=loss).fit(X, WORDS).loss_, [[0, 9], [1, 0]])
    posteriors = pd.DataFrame({"ill": [0.2], "well": [0.8]})
    assert_allclose(c.expected_loss(posteriors, loss), [[0.8, 1.8]])
    assert c.bayes_decision(posteriors[["well", "ill"]], loss) == 1
    assert c.bayes_risk([[0.2, 0.8]], loss, classes=["ill", "well"]) == pytest.approx(0.8)
    with pytest.raises(ValueError, match="classes="):
        c.bayes_decision([[0.2, 0.8]], loss)
    with pytest.raises(ValueError, match=r"loss names .*, but the classes are 0, 1"):
        c.LDA(loss=loss).fit(X, y)


def test_a_labelled_loss_and_priors_survive_a_learning_set_that_lacks_a_class(pd):
    labels, costs = np.append(WORDS[1:], "odd"), np.array([[0, 2, 9], [1, 0, 1], [1, 5, 0]])
    order = ["ill", "odd", "well"]
    frame = pd.DataFrame(costs, order, order).iloc[::-1, ::-1]
    priors = pd.Series([0.1, 0.2, 0.7], order)
    by_name, in_order = (
        c.cross_validate(model, X, labels, FOLDS).predictions
        for model in (c.LDA(priors[::-1], frame), c.LDA(priors.to_numpy(), costs))
    )
    assert_array_equal(by_name, in_order)


def test_a_loss_without_row_labels_or_with_a_gap_is_refused(pl):
    for loss in pl.DataFrame({"well": [0, 9], "ill": [1, 0]}), {("ill", "well"): 9}, {"ill": 9}:
        with pytest.raises(ValueError, match="loss"):
            c.risk(["ill", "well"], ["well", "well"], loss)


def test_probabilities_are_matched_by_name(pd, pl):
    columns, truth = {"well": [0.1, 0.8], "odd": [0.0, 0.0], "ill": [0.9, 0.2]}, ["ill", "well"]
    for frame in pd.DataFrame(columns), pl.DataFrame(columns):
        for given in frame, frame[["well", "ill"]], frame["ill"], frame["well"]:
            assert c.log_loss(truth, given) == pytest.approx(-np.log(0.9 * 0.8) / 2)
        assert c.auc(truth, frame, "ill") == 1
        with pytest.raises(ValueError, match="probabilities names"):
            c.log_loss(["a", "b"], frame)


# The types of columns


@for_all(
    [e for e in ESTIMATORS if e._accepts_categories and name_of(e) not in ("Pipeline", "Tuned")]
)
def test_numbered_categories_are_not_mistaken_for_codes(estimator, pd):
    frame, labels = pd.DataFrame({"dose": pd.Categorical([1, 2, 3] * 4)}), list("abc") * 4
    model = c.clone(estimator).fit(frame, labels)
    assert_array_equal(answer(model, frame), answer(model, frame.astype(int)))
    with pytest.raises(ValueError, match="'dose' has the numbered categories"):
        answer(model, frame.to_numpy())


@pytest.mark.parametrize(
    "words", [["1_11", "11_1", "2_1"], ["01", "1", "001"], ["nan", "inf", "1"]]
)
def test_text_stays_text(words, pd, pl):
    cells = [[word] for word in words]
    for table in pd.DataFrame({"x0": words}), pl.DataFrame({"x0": words}), cells, np.array(cells):
        coded = c.Indicators().fit_transform(table)
        assert coded.names.tolist() == [f"x0={word}" for word in sorted(words)]


@pytest.mark.parametrize("drop_first", [False, True])
@pytest.mark.parametrize("steps", [[], [c.Standardize()]])
@pytest.mark.parametrize("fill", [c.Impute(), c.Impute("mean"), c.KNNImpute()])
@pytest.mark.parametrize("words", ["aaabbcc", "zzzbbcc", "aabb", "aabbcc"])
def test_a_missing_category_is_the_commonest_in_any_coding(words, fill, steps, drop_first):
    pipeline = c.Pipeline([c.Indicators(drop_first=drop_first), *steps, fill])
    coded = pipeline.fit_transform([[word] for word in [*words, None]])
    assert_array_equal(coded[-1], coded[0])


def test_times_are_refused(pd, pl):
    days = np.array(["2024-01-01", "2024-01-02"], dtype="datetime64[ns]")
    stamps, spans = pl.Series(days), pl.Series(days - days[0])
    columns = [days, days - days[0], pd.Series(days).dt.tz_localize("UTC")]
    columns += [pd.Series(days).dt.to_period("D"), [datetime.date(2024, 1, 1)] * 2]
    frames = [pd.DataFrame({"t": column}) for column in columns]
    frames += [pl.DataFrame({"t": t}) for t in (stamps, spans, stamps.dt.date(), stamps.dt.time())]
    frames += [pl.DataFrame({"x": [1.0, 2.0], "t": stamps}), days[:, None], np.diff(days)[:, None]]
    for table in [*frames, [[np.timedelta64(1, "ns"), "a"]]]:
        with pytest.raises(TypeError, match="dates or times"):
            c.Impute().fit(table)


@for_all(ESTIMATORS)
@pytest.mark.parametrize("unit", [1e-170, 1e-149])
def test_tiny_units_change_nothing_or_are_refused(estimator, unit):
    x, labels = X[20:40, :1], y[20:40]
    try:
        tiny = answer(c.clone(estimator).fit(x * unit, labels), x * unit)
    except ValueError as error:
        assert unit < 1e-150
        assert "'x0'" in str(error)
        assert name_of(estimator) not in ("ClassificationTree", "RandomForest", "AdaBoost")
        return
    if name_of(estimator) != "ApplyFunction":
        keeps_units = name_of(estimator) in ("Impute", "KNNImpute", "Indicators", "SelectFeatures")
        usual = answer(c.clone(estimator).fit(x, labels), x)
        assert_allclose(tiny / unit if keeps_units else tiny, usual, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize(
    "call",
    [
        lambda: c.t_tests(X * 1e-170, y),
        lambda: c.logistic_path(X * 1e-170, y),
        lambda: c.linear_path(X, X[:, 0] * 1e-170),
        lambda: c.pairwise_distances(X * 1e-170),
        lambda: c.LinearRegression().fit(X, X[:, 0] * 1e-170),
        lambda: c.LogisticRegression().fit(X, y, np.full(300, 1e-170)),
        lambda: c.r_squared(X[:, 0] * 1e-170, X[:, 1] * 1e-170),
        lambda: c.Standardize().fit(np.c_[X, 1e-170 * (np.arange(300) == 7)]),
    ],
)
def test_what_is_too_small_to_square_is_refused(call):
    with pytest.raises(ValueError, match="too small to square"):
        call()


def test_new_cases_may_be_tiny():
    assert len(c.LDA().fit(X, y).predict(X * 1e-170)) == 300
    assert c.logistic_path(X, y, lambdas=[0.1]).predict_proba(X * 1e-170).size == 600


# Groups


@pytest.mark.parametrize("seed", range(12))
def test_grouped_folds_spread_the_events(seed):
    labels, groups = np.array([1, 0, 0, 1] + [0] * 8), np.arange(12) // 3
    folds = c.cross_validate(c.Majority(), X[:12], labels, 2, 1, groups, seed).folds
    assert_array_equal(np.bincount(folds, labels), [1, 1])
    assert_array_equal(np.bincount(folds), [6, 6])


def test_a_grouped_test_set_has_every_class_on_both_sides_whenever_that_can_be():
    rng, masks = R(0), np.array(list(product([False, True], repeat=6)))
    for _ in range(200):
        groups, labels = np.arange(18) // 3, rng.choice(4, 18, p=[0.6, 0.15, 0.15, 0.1])
        has = np.array([np.bincount(groups, labels == k) > 0 for k in range(4)])
        has = has[has.sum(axis=1) > 1].T
        is_good = ((masks @ has) & (~masks @ has)).all(axis=1)
        test = random_test_set(labels, 1 / 3, rng, groups)
        assert_array_equal(test, test[::3].repeat(3))
        assert is_good[(masks == test[::3]).all(axis=1)].all() or not is_good.any()


def test_grouped_test_sets_are_random_and_take_their_share_of_every_group():
    rng = R(0)
    groups, labels = rng.integers(30, size=300), 1 * (rng.random(300) < 0.1)
    tests = np.array([random_test_set(labels, 1 / 3, rng, groups) for _ in range(600)])
    assert len(np.unique(tests, axis=0)) > 590
    assert_allclose(tests.mean(axis=0), 1 / 3, atol=4 * (2 / 9 / 600) ** 0.5)


def test_a_pipeline_hands_groups_to_the_steps_that_take_them():
    rng = R(0)
    noise, labels = rng.normal(size=(300, 2)).repeat(2, 0), (rng.random(300) < 0.2).repeat(2)
    tuned, groups = c.Tuned(c.KNN(), {"k": [1, 25]}, random_state=0), np.arange(600) // 2
    pipeline = c.Pipeline([c.Standardize(), tuned])
    assert pipeline.fit(noise, labels)[-1].best_params_ == {"k": 1}
    assert pipeline.fit(noise, labels, groups=groups)[-1].best_params_ == {"k": 25}
    outer = c.Tuned(c.Pipeline([c.KNN([1, 25])]), {}, 2).fit(noise, labels, groups)
    assert outer.model_[-1].k_ == 25


# A finished model


@for_all(ESTIMATORS)
def test_a_pickle_holds_no_names_of_cases(estimator):
    table = c.Table(X[20:40], list("abcde"), row_names=[f"patient{i}" for i in range(20)])
    assert b"patient" not in pickle.dumps(c.clone(estimator).fit(table, y[20:40]))


@pytest.mark.parametrize("p", [5, 50])
def test_knn_imputation_keeps_nothing_that_tells_the_cases_apart(p):
    cases = R(0).normal(size=(20, p))
    kept, shuffled = (vars(c.KNNImpute().fit(rows)) for rows in (cases, cases[::-1]))
    for name, value in kept.items():
        if isinstance(value, np.ndarray):
            assert_allclose(np.abs(value), np.abs(shuffled[name]), atol=1e-9)


@for_all(CLASSIFIERS)
def test_a_model_keeps_its_own_names(estimator):
    table = c.Table(X[20:40], list("abcde"))
    model = c.clone(estimator).fit(table, y[20:40])
    table.names[:], table.levels[0] = list("edcba"), ("low", "high")
    assert model.feature_names_.tolist() == list("abcde")
    assert not model.levels_


def test_grids_and_steps_may_be_changed_after_the_fit():
    priors, steps = np.array([0.5, 0.5]), [c.Standardize(), c.LDA()]
    tuned = c.Tuned(c.LDA(), {"priors": [priors]}, 2).fit(X, y)
    pipeline = c.Pipeline(steps).fit(X, y)
    before = pipeline.predict_proba(X)
    priors[:], steps[:] = 0, [c.SVM()]
    assert_array_equal(tuned.best_params_["priors"], 0.5)
    assert_array_equal(pipeline.predict_proba(X), before)
