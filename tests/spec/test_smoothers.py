"""The smoothing spline and local regression."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import classics as c
from classics.nonlinear.local import smoother_rows
from tests.definitions.smoothers import local_weights, spline_matrix
from tests.strategies import generators


@st.composite
def curves(draw):
    rng, n = draw(generators), draw(st.integers(20, 60))
    x = rng.permutation(rng.uniform(0.05, 1, n).cumsum())
    return x, np.sin(6 * x / x.max()) + rng.normal(0, 0.3, n)


@given(curves(), st.floats(-8, 0))
def test_the_spline_is_the_natural_spline_that_minimises_the_penalised_squares(curve, log_lam):
    """Its degrees of freedom are the trace of its matrix, and either fixes the other."""
    (x, y), S = curve, spline_matrix(curve[0], 10**log_lam)
    model = c.SmoothingSpline(lam=10**log_lam).fit(x[:, None], y)
    assert_allclose(model.predict(x[:, None]), S @ y, atol=1e-7)
    assert model.df_ == pytest.approx(np.trace(S))
    assert c.SmoothingSpline(df=model.df_).fit(x[:, None], y).lam_ == pytest.approx(model.lam_)


@given(curves())
def test_the_spline_runs_from_a_line_to_interpolation_and_goes_on_straight(curve):
    """A line has no curvature to penalise, and beyond the data nothing pays for any."""
    X, y = curve[0][:, None], curve[1]
    line = c.LinearRegression().fit(X, y).predict(X * 2)
    assert_allclose(c.SmoothingSpline(df=2).fit(X, y).predict(X * 2), line, atol=1e-6)
    assert_allclose(c.SmoothingSpline(lam=0).fit(X, y).predict(X), y, atol=1e-7)
    slopes = np.diff(c.SmoothingSpline(df=6).fit(X, y).predict(X.max() + np.c_[[-1e-4, 0, 1, 2]]))
    assert_allclose(slopes / [1e-4, 1, 1], slopes[-1], atol=1e-6)


@given(curves(), st.integers(0, 2), st.floats(0.4, 1))
def test_local_regression_is_weighted_least_squares_around_each_point(curve, degree, span):
    """Its degrees of freedom are the trace of its matrix."""
    x, y = curve
    S = np.array([local_weights(x, point, int(len(x) * span + 1e-5), degree) for point in x])
    model = c.LocalRegression(span, degree).fit(x[:, None], y)
    assert_allclose(model.predict(x[:, None]), S @ y, atol=1e-6)
    assert model.df_ == pytest.approx(np.trace(S))


@given(curves())
def test_leave_one_out_needs_no_refitting(curve):
    """The refits keep the same penalty, or the same neighbourhood less the case itself."""
    (x, y), n = curve, len(curve[0])
    spline, local = [], []
    for i in range(n):
        X, others = np.delete(x, i)[:, None], np.delete(y, i)
        lam = 1e-4 * (np.ptp(x) / np.ptp(X)) ** 3
        spline.append(c.SmoothingSpline(lam=lam).fit(X, others).predict([[x[i]]])[0])
        local.append(local_weights(X[:, 0], x[i], n // 2 - 1, 1) @ others)
    for model, said in ((c.SmoothingSpline(lam=1e-4), spline), (c.LocalRegression(0.5, 1), local)):
        assert model.fit(x[:, None], y).loo_error_ == pytest.approx(c.mean_squared_error(y, said))


@given(curves(), generators, st.integers(2, 30))
def test_a_group_left_out_is_predicted_as_by_a_refit_without_it(curve, rng, count):
    """The spline is refitted in its own basis, by the ridge regression that it stands for."""
    (x, y), n = curve, len(curve[0])
    groups, spline, local = rng.permutation(n) % count, np.zeros(n), np.zeros(n)
    model = c.SmoothingSpline(lam=1e-4).fit(x[:, None], y, groups)
    U, penalty = model.basis_(x[:, None]), 1e-4 * np.diag(model.basis_.roughness)
    for i in range(n):
        rest = groups != groups[i]
        spline[i] = U[i] @ np.linalg.solve(U[rest].T @ U[rest] + penalty, U[rest].T @ y[rest])
        weights = (1 - (np.abs(x - x[i]) / np.abs(x - x[i]).max()) ** 3) ** 3
        local[i] = np.polyfit(x[rest] - x[i], y[rest], 1, w=np.sqrt(weights[rest]))[-1]
    assert model.loo_error_ == pytest.approx(c.mean_squared_error(y, spline))
    model = c.LocalRegression(1, 1).fit(x[:, None], y, groups)
    assert model.loo_error_ == pytest.approx(c.mean_squared_error(y, local))


@given(curves())
def test_the_default_smoothness_has_the_least_leave_one_out_error(curve):
    """For the spline, to within the spacing of its grid."""
    X, y = curve[0][:, None], curve[1]
    rivals = [c.SmoothingSpline(df).fit(X, y).loo_error_ for df in (2.5, 4, 6, 9, 15)]
    assert c.SmoothingSpline().fit(X, y).loo_error_ <= min(rivals) * 1.002
    rivals = [c.LocalRegression(span).fit(X, y).loo_error_ for span in (1, 0.5, 0.3)]
    assert c.LocalRegression().fit(X, y).loo_error_ <= min(rivals)


@given(curves())
def test_one_far_case_leaves_the_spline_free_to_fit_the_others(curve):
    """The long gap costs next to no curvature, so the far case takes one degree of freedom."""
    x, y = curve
    far = c.SmoothingSpline(df=9).fit(np.append(x, 1e5 * x.max())[:, None], np.append(y, 0))
    assert_allclose(
        far.predict(x[:, None]),
        c.SmoothingSpline(df=8).fit(x[:, None], y).predict(x[:, None]),
        atol=0.01,
    )


@given(generators)
def test_with_several_features_the_spline_is_additive_and_the_local_fit_exact_on_quadratics(rng):
    """Tied values and more cases than knots change neither."""
    X, new = rng.uniform(size=(400, 2)).round(3), rng.uniform(0.1, 0.9, (5, 2))
    additive = c.SmoothingSpline().fit(X, np.sin(5 * X[:, 0]) + X[:, 1] ** 2)
    assert_allclose(additive.predict(new), np.sin(5 * new[:, 0]) + new[:, 1] ** 2, atol=1e-3)
    assert_allclose(c.LocalRegression(0.2).fit(X, X.prod(axis=1)).predict(new), new.prod(axis=1))


@given(generators, st.integers(0, 3))
def test_a_row_of_the_local_smoother_is_the_first_of_weighted_least_squares(rng, count):
    """Terms that repeat others change nothing."""
    terms, weights = rng.normal(size=(count, 9)), rng.uniform(0.1, 1, 9)
    A = np.vstack([np.ones(9), terms])
    expected = np.linalg.solve(A * weights @ A.T, A * weights)[0]
    twice = np.vstack([terms, terms])
    assert_allclose(smoother_rows(twice[None], weights[None])[0], expected, atol=1e-9)
