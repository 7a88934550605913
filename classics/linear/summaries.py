"""A linear or logistic regression as text."""

from typing import Any

import numpy as np

from classics.core.text import MOST_ROWS, matrix_table, sections
from classics.linear.inference import StandardErrors, wald_table
from classics.numerics.arrays import Array, nonzero_by_size


def ranked_features(coef: Array, sds: Array) -> Array:
    """The features with a coefficient, the largest on the standardised scale first."""
    return nonzero_by_size(np.abs(np.atleast_2d(coef) * sds).max(axis=0))


def describe(model: Any, title: str, sds: Array, errors: StandardErrors | None) -> str:
    """The penalty, the deviance explained, and the coefficients."""
    penalty = f"lambda = {model.lambda_:.4g}, l1_ratio = {model.l1_ratio:g}; "
    explained = f"{model.deviance_explained_:.1%} of the deviance explained"
    heading = f"{title}\n{penalty if model.lambda_ > 0 else ''}{explained}"
    if errors is None or len(sds) > 2 * MOST_ROWS:
        return sections(heading, _coefficient_table(model, sds))
    estimates = np.append(model.intercept_, model.coef_[..., sds > 0])
    table = wald_table(estimates, errors, model.feature_names_[sds > 0])
    constant = ", ".join(model.feature_names_[sds == 0])
    return sections(heading, table + (f"\nConstant, so left out: {constant}" if constant else ""))


def _coefficient_table(model: Any, sds: Array) -> str:
    chosen, intercept = model.selected_, np.atleast_1d(model.intercept_)
    coef, names = np.atleast_2d(model.coef_).T[chosen], model.feature_names_[chosen]
    lines = [f"{len(chosen)} of {len(sds)} features, ranked on the standardised scale:"]
    if len(intercept) > 1:
        values = np.vstack([intercept, coef])
        return "\n".join([*lines, matrix_table(values, ["(intercept)", *names], model.classes_, 4)])
    if len(chosen):
        values = np.hstack([coef, coef * sds[chosen, None]])
        lines.append(matrix_table(values, names, ["coefficient", "times sd"], 4))
    return "\n".join([*lines, f"Intercept: {intercept[0]:.4g}"])
