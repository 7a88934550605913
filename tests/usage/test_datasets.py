"""The bundled data are what their documentation says."""

from collections import Counter

import numpy as np
import pytest

import classics as c


@pytest.mark.parametrize(
    ("load", "shape", "sizes"),
    [
        (c.load_diabetes, (145, 5), {"normal": 76, "chemical": 36, "overt": 33}),
        (c.load_heart, (303, 13), {"absent": 164, "present": 139}),
        (c.load_leukemia, (72, 3571), {"B-ALL": 38, "T-ALL": 9, "AML": 25}),
        (lambda: c.load_leukemia(2, raw=True), (72, 7129), {"ALL": 47, "AML": 25}),
    ],
)
def test_shapes_and_classes(load, shape, sizes):
    data = load()
    assert np.asarray(data.X).shape == shape == (len(data.sample_names), len(data.feature_names))
    assert Counter(data.y) == sizes


def test_nci60_has_eight_classes_of_standardised_samples():
    data = c.load_nci60()
    assert data.X.shape == (61, 6830)
    assert sorted(Counter(data.y).values()) == [5, 6, 7, 8, 8, 9, 9, 9]
    np.testing.assert_allclose(data.X.std(axis=1, ddof=1), 1)
    assert len(c.load_nci60(raw=True).y) == 64


def test_heart_has_categories_and_six_missing_cells(heart):
    assert np.isnan(heart.X).sum() == 6
    assert heart.X.levels[1] == ("female", "male")


def test_prostate_has_a_continuous_response_and_the_corrected_weight():
    data = c.load_prostate()
    assert "97 samples × 8 features; a continuous response" in repr(data)
    assert np.exp(data.X[31, "lweight"]) == pytest.approx(44.9, abs=0.01)


def test_a_subset_keeps_its_names(leukemia):
    part = leukemia.subset(slice(38, None), leukemia.feature_names[:2])
    assert (part.sample_names[0], part.feature_names) == ("S39", leukemia.feature_names[:2])
    assert len(part.y) == 34
