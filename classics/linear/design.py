"""The features and their penalties as the solver takes them, and the way back.

    penalty = λ Σ_j f_j [α |b_j| + (1 − α) b_j² / 2]

α is `l1_ratio`, and the `penalty_factors` f_j average 1. The solver always sees standardised
features (divisor n). Not to standardise is to penalise b_j / sd_j in place of b_j.
"""

import numpy as np

from classics.core.checks import as_numbers, as_weights, check_number
from classics.core.text import quoted
from classics.numerics.arrays import Array, Data, blocks, ratio
from classics.numerics.columns import means_and_sds
from classics.numerics.spans import equal_columns


class DesignMatrix:
    """`Z`, a column of ones and the standardised features; each column's `l1` and `l2` at λ = 1.

    Features that are equal once standardised become one column, and share its coefficient.
    Left apart they would make the lasso's solution ambiguous, and slow.
    """

    def __init__(
        self, X: Array, weights: Array, l1_ratio: float, standardize: bool, penalty_factors: Data
    ) -> None:
        n, p = X.shape
        self.means, self.sds = means_and_sds(X, weights, ddof=0)
        Z = np.ones((n, 1 + p), order="F" if n > p else "C")
        scales = ratio(1.0, self.sds)  # a constant feature becomes 0
        for rows in blocks(n, p):
            Z[rows, 1:] = (X[rows] - self.means) * scales

        self.alpha = check_number(l1_ratio, "l1_ratio", 0, 1)
        units = 1.0 if standardize else scales
        factors = np.append(0.0, _checked_factors(penalty_factors, p) * units)
        squared_factors = factors * np.append(0.0, np.broadcast_to(units, p))

        kept, column, signs = equal_columns(Z, tags=np.array([factors, squared_factors]))
        copies = np.bincount(column)
        self.Z = Z if len(kept) == 1 + p else Z[:, kept]
        self.factors = factors[kept]
        self.l1 = self.alpha * self.factors
        self.l2 = (1 - self.alpha) * squared_factors[kept] / copies
        self._column = column[1:]  # of Z, for each feature
        self._to_data_units = ratio((signs / copies[column])[1:], self.sds)

    def in_data_units(self, b: Array, columns: Array) -> tuple[Array, Array, Array]:
        """Which features b (..., columns) covers, their slopes, and the intercept."""
        position = np.zeros(self.Z.shape[1], dtype=int)
        position[columns] = np.arange(len(columns))  # 0 is the intercept, or a column left out
        is_used = position[self._column] > 0
        slopes = b.take(position[self._column[is_used]], axis=-1)
        slopes *= self._to_data_units[is_used]
        return is_used, slopes, b[..., 0] - slopes @ self.means[is_used]


def weighted_cases(
    X: Array, y: Array, sample_weight: Data, classes: Array | None = None
) -> tuple[Array, Array, Array]:
    """X and y without the cases of weight 0, and weights that sum to 1."""
    weights = as_weights(sample_weight, len(y))
    if classes is not None and not (totals := np.bincount(y, weights)).all():
        raise ValueError(f"Every case of class {quoted(classes[totals.argmin()])} has weight 0.")
    kept = slice(None) if weights.all() else weights > 0
    return X[kept], y[kept], weights[kept] / weights.sum()


def _checked_factors(penalty_factors: Data, p: int) -> Array:
    if penalty_factors is None:
        return np.ones(p)
    factors = as_numbers(penalty_factors, name="penalty_factors")
    if len(factors) != p or (factors < 0).any() or not factors.any():
        raise ValueError(f"penalty_factors must be {p} numbers from 0 up, not all of them 0.")
    return factors / factors.mean()
