"""`classics compare` against the same study in R, with MASS, class and rpart."""

import numpy as np
import pytest

import classics as c
from classics.study import methods
from classics.study.design import Design

# Mean numbers of test errors over 150 splits, measured in R on the bundled files.
IN_R = {
    2: {"FLDA": 3.41, "DLDA": 0.77, "DQDA": 1.16, "kNN": 0.93, "CART": 2.85, "Bagging": 1.31},
    3: {"FLDA": 3.70, "DLDA": 1.05, "DQDA": 1.15, "kNN": 0.66, "CART": 2.29, "Bagging": 0.94},
}


@pytest.mark.parametrize("classes", IN_R)
def test_leukemia_errors_agree_within_sampling_noise(classes):
    """Both means come from 150 random splits, so their difference has twice the variance of one."""
    data, expected = c.load_leukemia(classes), IN_R[classes]
    estimators = methods.build(list(expected), data, Design("error", is_published=True))
    result = c.compare(estimators, data.X, data.y, random_state=0)
    for name, theirs in expected.items():
        mistakes = 24 * result[name]
        assert abs(mistakes.mean() - theirs) < 3.5 * mistakes.std() * np.sqrt(2 / 150), name
