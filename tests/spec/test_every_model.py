"""The rules that hold for every estimator, including any that is added to the package."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from tests.estimators import CLASSIFIERS, ESTIMATORS, answer, is_random, name_of
from tests.strategies import any_samples, gaussian_samples, other_units, tied_samples, wide_samples

pytestmark = pytest.mark.filterwarnings("ignore::classics.FitWarning")
fewer = settings(max_examples=settings().max_examples // 3)

# These measure distances or apply functions in the units that they are given, or return them.
DEPEND_ON_UNITS = {"KNN", "ApplyFunction", "Impute", "KNNImpute", "Indicators", "SelectFeatures"}


def for_all(estimators):
    return pytest.mark.parametrize("estimator", estimators, ids=name_of)


def fitted(estimator, X, y):
    return c.clone(estimator).fit(X, y)


def refuses(estimator, X, y):
    """Whether fitting is refused, as it may be only with a message that names the cause."""
    try:
        fitted(estimator, X, y)
    except ValueError as error:
        assert not isinstance(error, np.linalg.LinAlgError)
        assert any(
            word in str(error) for word in ("class", "column", "Column", "distinct", "chance")
        )
        return True
    return False


@for_all(ESTIMATORS)
@fewer
@given(st.one_of(tied_samples(), wide_samples()))
def test_degenerate_data_get_a_finite_answer_or_a_reason(estimator, sample):
    """NumPy's warnings are errors in these tests, so none escapes either."""
    X, y, new, _ = sample
    if not refuses(estimator, X, y):
        model = fitted(estimator, X, y)
        assert np.isfinite(answer(model, new)).all()
        assert "nan" not in model.summary().split()


@for_all([e for e in ESTIMATORS if not is_random(e)])
@fewer
@given(any_samples())
def test_row_order_does_not_matter(estimator, sample):
    """A learning set is a set. Ties are settled by stated rules, never by position."""
    X, y, new, rng = sample
    if not refuses(estimator, X, y):
        order = rng.permutation(len(y))
        assert_allclose(
            answer(fitted(estimator, X[order], y[order]), new),
            answer(fitted(estimator, X, y), new),
            rtol=1e-5,
            atol=1e-5,
        )


@for_all([e for e in CLASSIFIERS if not is_random(e)])
@fewer
@given(gaussian_samples())
def test_class_names_do_not_matter(estimator, sample):
    """Renaming the classes renames the answers, except that a tie goes to the first name."""
    X, y, new, rng = sample
    names = rng.permutation(list("wxyz"))[: sample.K]
    plain, renamed = fitted(estimator, X, y), fitted(estimator, X, names[y])
    assert_array_equal(renamed.classes_, np.sort(names))
    before, after = answer(plain, new), answer(renamed, new)
    expected = (
        before[:, np.argsort(names)]
        if before.ndim == 2
        else before * (1 if names[0] < names[1] else -1)
    )
    assert_allclose(after, expected, rtol=1e-5, atol=1e-5)


@for_all([e for e in ESTIMATORS if name_of(e) not in DEPEND_ON_UNITS])
@fewer
@given(gaussian_samples())
def test_units_and_offsets_do_not_matter(estimator, sample):
    """These methods standardise, or use only the order of the values."""
    X, y, new, rng = sample
    convert = other_units(rng, X.shape[1])
    converted = answer(fitted(estimator, convert(X), y), convert(new))
    assert_allclose(converted, answer(fitted(estimator, X, y), new), rtol=1e-5, atol=1e-5)


@for_all(CLASSIFIERS)
@fewer
@given(any_samples())
def test_the_prediction_is_the_first_class_of_highest_probability_or_score(estimator, sample):
    """Without a loss matrix, that is the Bayes decision."""
    X, y, new, _ = sample
    if not refuses(estimator, X, y):
        model = fitted(estimator, X, y)
        said = answer(model, new)
        assert_array_equal(model.predict(new), said.argmax(axis=1) if said.ndim == 2 else said > 0)
        if hasattr(model, "predict_proba"):
            assert (said >= 0).all()
            assert_allclose(said.sum(axis=1), 1)


@for_all(ESTIMATORS)
@fewer
@given(gaussian_samples())
def test_a_model_stands_alone_and_leaves_no_trace(estimator, sample):
    """It changes neither its input nor the global random state, and keeps no view of the input."""
    X, y, new, _ = sample
    mine, labels = X.copy(), y.copy()
    state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    model = fitted(estimator, mine, labels)
    before = np.array(answer(model, new))
    assert_array_equal(mine, X)
    assert_array_equal(labels, y)
    assert state == pickle.dumps(np.random.get_state())  # noqa: NPY002
    mine[:], labels[:] = 0, 0
    assert_array_equal(answer(model, new), before)
    assert_allclose(answer(pickle.loads(pickle.dumps(model)), new), before, atol=1e-12)
    assert_allclose(
        answer(fitted(estimator, np.asfortranarray(X), y), new), before, rtol=1e-5, atol=1e-5
    )


@for_all(ESTIMATORS)
@fewer
@given(gaussian_samples())
def test_a_prediction_does_not_depend_on_the_other_new_cases(estimator, sample):
    """Nothing is learned at prediction."""
    X, y, new, _ = sample
    model = fitted(estimator, X, y)
    assert_allclose(answer(model, new[:1]), answer(model, new)[:1], atol=1e-9)


@for_all(ESTIMATORS)
def test_named_columns_are_found_by_name(estimator, diabetes):
    """Their order at prediction is of no account, and one that is absent is named."""
    X, y = diabetes.X, np.unique(diabetes.y, return_inverse=True)[1]
    model = fitted(estimator, X, y)
    assert_allclose(answer(model, X[:, ::-1]), answer(model, X), atol=1e-12)
    with pytest.raises(ValueError, match="'rw'"):
        answer(model, X[:, 1:])


@for_all(ESTIMATORS)
def test_a_failed_fit_leaves_the_model_unfitted(estimator, diabetes):
    """Half of an old fit and half of a new one would give nonsense."""
    X, y = diabetes.X, np.unique(diabetes.y, return_inverse=True)[1]
    model = fitted(estimator, X, y)
    with pytest.raises(ValueError, match="inf"):
        model.fit(np.full(X.shape, np.inf), y)
    with pytest.raises(ValueError, match="not fitted"):
        answer(model, X)
