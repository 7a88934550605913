"""Against R's t.test, pt and oneway.test, and the curves of ROCR."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import classics as c
from classics.preprocessing.t_tests import two_sided_p
from tests.reference import values

R = values("assessment")


@pytest.mark.parametrize("kind", ["student", "welch"])
def test_t_tests(leukemia, kind):
    tests = c.t_tests(leukemia.X[:, ::20], leukemia.y, "AML", equal_variance=kind == "student")
    assert_allclose(tests.statistic, R[kind]["t"], rtol=1e-9)
    assert_allclose(tests.degrees_of_freedom, R[kind]["df"], rtol=1e-9)
    assert_allclose(tests.p_value, R[kind]["p"], rtol=1e-9)


def test_p_values_far_into_the_tails():
    t, degrees = np.array(R["tails"]["t"]), np.array(R["tails"]["df"])
    assert_allclose(two_sided_p(t, degrees), R["tails"]["p"], rtol=1e-8)


def test_bss_wss_is_the_f_statistic(leukemia):
    scores = c.SelectFeatures().fit(leukemia.X[:, ::20], leukemia.y).scores_
    assert_allclose(scores * (72 - 3) / (3 - 1), R["f"], rtol=1e-9)


@pytest.mark.parametrize(("key", "column"), [("age", "age"), ("depression", "ST by exercise")])
def test_curves(heart, key, column):
    expected, scored = R["curves"][key], (heart.y, heart.X[:, column], "present")
    roc, pr = c.roc_curve(*scored), c.precision_recall_curve(*scored)
    assert_allclose(roc[:2], [expected["fpr"], expected["tpr"]], atol=1e-12)
    assert_allclose(roc.area, expected["auc"], atol=1e-12)
    assert_allclose(pr[:2], [expected["tpr"][1:], expected["precision"]], atol=1e-12)
