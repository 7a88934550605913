"""Names and categories, as they come with a Table or a pandas or polars frame."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import classics as c
from classics.core.models import Transformer

COLUMNS = {"dose": [1.0, 2, 3, 4, 6, 7, 8, 9], "age": [3, 1, 4, 1, 5, 9, 2, 6]}
SITES = ["arm", "leg", "hip", "arm", "leg", "leg", None, "hip"]
y = np.repeat([0, 1], 4)


@pytest.fixture(params=["pandas", "polars"])
def Frame(request):
    return pytest.importorskip(request.param).DataFrame


def test_names_reach_the_summary_and_columns_are_aligned(Frame):
    frame = Frame(COLUMNS)
    model = c.LDA().fit(frame, y)
    assert "dose" in model.summary()
    assert_array_equal(model.predict_proba(frame[["age", "dose"]]), model.predict_proba(frame))
    with pytest.raises(ValueError, match="no column 'dose'"):
        model.predict(Frame({"Dose": [1], "age": [2]}))


def test_categories_are_matched_by_word_whichever_the_new_cases_have(Frame):
    step = c.Indicators().fit(Frame(COLUMNS | {"site": SITES}))
    coded = step.transform(Frame({"site": ["leg"], "age": [1], "dose": [2.0]}))
    assert coded.names.tolist() == ["dose", "age", "site=arm", "site=hip", "site=leg"]
    assert_array_equal(coded, [[2, 1, 0, 0, 1]])
    with pytest.raises(ValueError, match="'site' held 'arm'"):
        step.transform(Frame({"site": [2], "age": [1], "dose": [2.0]}))


@pytest.mark.parametrize("dtype", ["Int64", "category", "boolean", "string", "object"])
def test_pandas_labels_come_back_and_a_missing_one_is_refused(dtype):
    pd = pytest.importorskip("pandas")
    labels = pd.Series(y).astype(dtype)
    assert (
        c.LDA().fit(pd.DataFrame(COLUMNS), labels).predict(pd.DataFrame(COLUMNS)).tolist()
        == labels.tolist()
    )
    with pytest.raises(ValueError, match="missing"):
        c.LDA().fit(pd.DataFrame(COLUMNS), labels.where(labels.index != 2))


def test_pandas_nullable_and_categorical_columns():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"n": pd.array([1, None, 3], "Int64"), "stage": pd.Categorical([1, 2, 3])})
    steps = c.Pipeline([c.Indicators(), c.Impute()]).fit(frame)
    assert_array_equal(steps.transform(frame), [[1, 1, 0, 0], [2, 0, 1, 0], [3, 0, 0, 1]])
    assert_array_equal(steps.transform(pd.DataFrame({"n": [5], "stage": [3]})), [[5, 0, 0, 1]])


def test_a_table_keeps_its_names_only_where_they_stay_true(heart):
    X = heart.X[:13]
    for same in (
        X.copy(),
        copy.deepcopy(X),
        pickle.loads(pickle.dumps(X)),
        X[::-1],
        X[[0, 1], ...],
    ):
        assert same.names.tolist() == heart.feature_names
        assert same.levels == X.levels
    assert X[:, ["thal", "age"]].levels == {0: X.levels[12]}
    assert (2 * X).names.tolist() == heart.feature_names
    for moved in (X.T, X @ np.eye(13), X.mean(axis=0), X[:, 0], np.sort(X.T, axis=1)):
        assert getattr(moved, "names", None) is None


def test_sorting_or_rolling_the_columns_of_a_table_forgets_its_names(diabetes):
    for moved in (np.sort(diabetes.X, axis=1), np.roll(diabetes.X, 1, axis=1)):
        assert getattr(moved, "names", None) is None


def test_a_category_that_reads_as_a_number_stays_that_category():
    coder = c.Indicators().fit([["1"], ["2"], ["4+"]])
    assert_array_equal(coder.transform([["1"], ["2"]]), [[1, 0, 0], [0, 1, 0]])
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"x": [1.0, 2, 3], "code": ["01", "10", "X"]})
    coder = c.Indicators().fit(frame)
    assert_array_equal(coder.transform(frame[["code", "x"]][:2]), coder.transform(frame)[:2])


def test_a_step_of_ones_own_may_return_a_plain_array():
    class Sums(Transformer):
        def _learn(self, X, y):
            pass

        def _transform(self, X):
            return X @ np.ones((2, 1))

    assert_array_equal(Sums().fit_transform([[1, 2], [3, 4]]), [[3], [7]])
