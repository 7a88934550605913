"""Sparse discriminant vectors."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import classics as c
from tests.definitions.discriminants import penalized_criterion, scaled_between_covariance
from tests.strategies import gaussian_samples, random_priors, wide_samples

pytestmark = pytest.mark.filterwarnings("ignore::classics.FitWarning")
samples = st.one_of(gaussian_samples(), wide_samples())


@given(samples)
def test_without_a_penalty_it_is_dlda(sample):
    """The vectors then span the class means, and no other direction tells the classes apart."""
    X, y, new, rng = sample
    priors = random_priors(rng, sample.K)
    expected = c.DLDA(priors).fit(X, y).predict_proba(new)
    assert_allclose(
        c.PenalizedLDA(0, priors=priors).fit(X, y).predict_proba(new), expected, atol=1e-8
    )


@given(samples, st.floats(0.01, 0.3))
def test_the_first_vector_beats_fishers_and_its_neighbours_on_the_criterion(sample, lam):
    """Each step can only raise it, and the steps end at a local maximum."""
    X, y, _, rng = sample
    model, (between, sds) = c.PenalizedLDA(lam).fit(X, y), scaled_between_covariance(X, y)
    assume(model.scaling_.size)
    beta = model.scaling_[:, 0] * sds
    assert beta @ beta == pytest.approx(1)
    for rival in [
        np.linalg.eigh(between)[1][:, -1],
        *(beta + 1e-3 * rng.normal(size=(20, len(beta)))),
    ]:
        rival = rival / np.linalg.norm(rival)
        assert (
            penalized_criterion(beta, between, lam)
            >= penalized_criterion(rival, between, lam) - 1e-10
        )
    pull, threshold = between @ beta, lam * np.linalg.eigvalsh(between)[-1] / 2
    shrunk = np.sign(pull) * np.maximum(np.abs(pull) - threshold, 0)
    assert_allclose(beta, shrunk / np.linalg.norm(shrunk), atol=1e-7)


def test_with_two_classes_it_keeps_the_genes_of_largest_bss_wss_and_fewer_as_lambda_rises():
    """B has rank one, so Bβ is in proportion to the t statistics."""
    data = c.load_leukemia(2)
    kept = [c.PenalizedLDA(lam).fit(data.X, data.y).selected_ for lam in (0.005, 0.02, 0.03)]
    assert 3571 > len(kept[0]) > len(kept[1]) > len(kept[2]) > 0
    assert set(kept[2]) == set(c.SelectFeatures(len(kept[2])).fit(data.X, data.y).selected_)
    with pytest.warns(c.FitWarning, match="no feature is left"):
        assert_allclose(
            c.PenalizedLDA(1).fit(data.X, data.y).predict_proba(data.X)[0], [47 / 72, 25 / 72]
        )
