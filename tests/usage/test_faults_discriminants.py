"""A discriminant predicts from what it shows, holds no cases, and follows a changed source."""

import pickle
from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import classics as c
from classics.discriminant import diagonal, lda, qda
from classics.discriminant.sphering import sphere
from tests.definitions import discriminants as textbook
from tests.estimators import answer

pytestmark = pytest.mark.filterwarnings("ignore::classics.FitWarning")
RULES = [c.LDA, c.QDA, c.DLDA, c.DQDA, c.FisherLDA, c.PenalizedLDA]
ABOUT_THE_INPUT = {"classes_", "feature_names_", "feature_names_in_", "n_features_in_", "levels_"}


def sample(n=45, p=4, K=3):
    rng, y = np.random.default_rng(0), np.arange(n) % K
    return rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(K, p))[y], y


@pytest.mark.parametrize("Model", [*RULES, c.KNN])
def test_changing_a_shown_array_takes_effect_or_is_refused(Model):
    X, y = sample()
    fitted = Model().fit(X, y)
    shown = {name for name in dir(fitted) if name.endswith("_") and not name.startswith("_")}
    arrays = [name for name in shown - ABOUT_THE_INPUT if np.ndim(getattr(fitted, name))]
    assert arrays
    for name in arrays:
        model = pickle.loads(pickle.dumps(fitted))
        value = getattr(model, name)
        if value.flags.writeable:
            value[0] *= 2
            assert not np.allclose(answer(model, X), answer(fitted, X)), name
        elif name != "covariances_":
            with pytest.raises(AttributeError):
                setattr(model, name, value)


def test_qda_predicts_from_covariances_that_are_assigned():
    X, y = sample()
    model = c.QDA().fit(X, y)
    model.covariances_ = [textbook.pooled_covariance(X, y)] * 3
    assert_allclose(model.predict_proba(X), c.LDA().fit(X, y).predict_proba(X))
    with pytest.raises(ValueError, match="3 × 4 × 4"):
        model.covariances_ = np.eye(4)
    with pytest.raises(ValueError, match="collinear"):
        model.covariances_ = np.ones((3, 4, 4))


def shrunk(S):
    return 0.5 * S + 0.5 * np.eye(S.shape[-1])


@pytest.mark.parametrize("p", [4, 60])
def test_shrinking_the_pooled_covariance_takes_effect_however_wide_the_data(p):
    X, y = sample(p=p)
    with mock.patch.object(lda, "sphere", lambda W: sphere(shrunk(W))):
        model = c.LDA().fit(X, y)
    means, W = textbook.class_means(X, y), shrunk(textbook.pooled_covariance(X, y))
    assert_allclose(model.predict_proba(X), textbook.posteriors(X, means, [W] * 3, np.ones(3)))


@pytest.mark.parametrize(
    ("Model", "module", "name", "changed"),
    [
        (c.LDA, lda, "sphere", lambda W: sphere(shrunk(W))),
        (c.QDA, qda, "sphere", lambda S: sphere(shrunk(S))),
        (c.DLDA, diagonal, "with_perfect_features", lambda variances, _: variances + 1),
        (c.LDA, lda, "sphere", lambda W: sphere(np.diag(W.diagonal()))),
        (c.QDA, qda, "log", lambda priors: 3 * priors.cumsum()),
        (c.DQDA, diagonal, "log", lambda priors: 3 * priors.cumsum()),
    ],
)
def test_leave_one_out_does_not_bypass_a_shrunken_covariance(Model, module, name, changed):
    X, y = sample()
    with mock.patch.object(module, name, changed):
        bare, refitted = (
            c.cross_validate(m, X, y, "loo") for m in (Model(), c.Pipeline([Model()]))
        )
    assert_allclose(bare.probabilities, refitted.probabilities)


@pytest.mark.parametrize(
    ("Model", "p"), [(M, p) for M in RULES for p in (4, 60)[: 2 - (M is c.QDA)]]
)
def test_a_pickle_holds_no_case_and_no_residual(Model, p):
    X, y = sample(p=p)
    model = Model().fit(X, y)
    stored = pickle.dumps(model)
    assert not any(value.tobytes() in stored for value in np.append(X, X - model.means_[y]))


@pytest.mark.parametrize("Model", [c.LDA, c.QDA, c.DLDA, c.DQDA, c.PenalizedLDA])
def test_the_callers_priors_and_loss_are_copied(Model):
    (X, y), priors, loss = sample(), np.array([0.2, 0.3, 0.5]), 1 - np.eye(3)
    model = Model(priors=priors, loss=loss).fit(X, y)
    before = model.predict(X)
    priors[:], loss[0] = [1, 0, 0], 0
    assert_array_equal(model.predict(X), before)


@pytest.mark.parametrize("Model", [c.LDA, c.DLDA, c.PenalizedLDA])
def test_a_linear_rule_classifies_a_case_however_far_off(Model):
    model = Model().fit([[1], [2], [8], [9]], [0, 0, 1, 1])
    assert_array_equal(model.predict([[-1e100], [1e100]]), [0, 1])


@pytest.mark.parametrize("K", [2, 3])
def test_ldas_coefficients_are_scikit_learns_but_for_the_divisor(K):
    """It divides the scatter by n, and we by n − K. Equal priors keep that a mere factor."""
    peer = pytest.importorskip("sklearn.discriminant_analysis").LinearDiscriminantAnalysis()
    X, y = sample(n=48, K=K)
    model, peer = c.LDA().fit(X, y), peer.fit(X, y)
    assert_allclose(model.coef_, peer.coef_ * (48 - K) / 48, strict=True)
    log_prior = np.log(1 / K) if K > 2 else 0
    expected = (peer.intercept_ - log_prior) * (48 - K) / 48 + log_prior
    assert_allclose(model.intercept_, expected, strict=True)


@pytest.mark.parametrize("Model", [c.LDA, c.FisherLDA])
@pytest.mark.parametrize("offset", [0, 1e8])
@pytest.mark.parametrize("K", [2, 3, 5])
def test_a_perfect_category_decides(Model, offset, K):
    """Each class has two levels of its own, so no single indicator is perfect."""
    levels = np.arange(100) % (2 * K)
    X, y = np.eye(2 * K)[levels] + offset, levels // 2
    assert_array_equal(Model().fit(X, y).predict(X), y)
    assert c.cross_validate(Model(), X, y, "loo").error == 0


def test_a_perfect_category_decides_among_more_indicators_than_cases():
    levels, noise = np.arange(40) % 4, np.random.default_rng(0).integers(2, size=(40, 20))
    X, y = np.column_stack([np.eye(4)[levels], noise, 1 - noise]), levels // 2
    assert c.cross_validate(c.LDA(), X, y, "loo").error == 0


def test_copies_of_wide_cases_make_no_direction_perfect():
    X, y = sample(n=12, p=60)
    twice = c.LDA().fit(np.vstack([X, X]), np.append(y, y))
    assert_allclose(twice.scaling_, c.LDA().fit(X, y).scaling_ * np.sqrt(21 / 18))


@pytest.mark.parametrize("Model", [c.LDA, c.DLDA, c.PenalizedLDA])
def test_distant_classes_are_told_apart_however_far_off_the_case(Model):
    model = Model().fit([[-1], [0], [1], [199], [200], [201]], [0, 0, 0, 1, 1, 1])
    assert_array_equal(model.predict_proba([[-1e19], [1e19]]), np.eye(2))


@pytest.mark.parametrize("Model", [c.LDA, c.DLDA])
def test_a_perfect_feature_says_nothing_of_classes_that_share_its_value(Model):
    X, y = sample()
    model = Model().fit(np.column_stack([X, y > 0]), y)
    near, far = (model.predict_proba(np.column_stack([X, [x] * len(X)])) for x in (1, 1e4))
    assert_allclose(far, near, atol=1e-7)


@pytest.mark.parametrize("Model", [c.LDA, c.DLDA, c.QDA, c.DQDA])
def test_overflow_is_refused(Model):
    X, y = sample()
    X = X * 1e-120 + (Model in (c.LDA, c.DLDA)) * 1e-105 * y[:, None]
    with pytest.raises(ValueError, match="overflow"):
        Model().fit(X * 1e-25, y).predict_proba(np.full((1, 4), 1e149))


def test_qda_checks_its_covariances():
    with pytest.raises(AttributeError, match="not fitted"):
        _ = c.QDA().covariances_
    model = c.QDA().fit(*sample())
    with pytest.raises(ValueError, match="symmetric"):
        model.covariances_ = [np.tri(4)] * 3
    with pytest.raises(ValueError, match="positive definite"):
        model.covariances_ = [-np.eye(4)] * 3


def test_qda_takes_a_shrunken_covariance_from_few_cases():
    X, y = sample(p=20)
    with mock.patch.object(qda, "sphere", lambda S: sphere(shrunk(S))):
        assert c.QDA().fit(X, y).covariances_.shape == (3, 20, 20)


def test_a_class_of_prior_zero_is_not_chosen_for_want_of_a_finite_distance():
    X, y = np.array([[0, 1e4, 2e4, 0, 1e-100, 2e-100]]).T, [0, 0, 0, 1, 1, 1]
    for Rule in (c.DQDA, c.QDA):
        with pytest.raises(ValueError, match="overflow"):
            Rule(priors=[0, 1]).fit(X, y).predict([[1e60]])


def test_many_datasets_at_once_treat_constant_and_perfect_columns_as_one_does():
    rng, y = np.random.default_rng(0), np.arange(12) % 2
    datasets = [np.column_stack([rng.normal(size=12), column]) for column in (0 * y, y)]
    training, held_out = c.lda_errors(datasets, [y, y])
    for X, *found in zip(datasets, training, held_out, strict=True):
        refits = c.cross_validate(c.Pipeline([c.LDA()]), X, y, "loo")
        assert found == pytest.approx([c.resubstitution_error(c.LDA(), X, y), refits.error])
