"""For a matrix S = Rᵀ R, find an A with Aᵀ S A = I, so that A Aᵀ = S⁻¹.

Write S = D C D, with D diagonal and 1s on the diagonal of C. Then A = D⁻¹ B, where Bᵀ C B = I.
Usually B = L⁻ᵀ, from Cholesky's C = L Lᵀ. If C may be singular, B = V Λ^(−1/2), from C = V Λ Vᵀ,
without the eigenvalues that are next to 0. Because C has no units, neither has that decision.

Arrays may have leading axes, to treat many matrices in one call.
"""

from typing import Any, NamedTuple

import numpy as np

from classics.numerics.arrays import Array, ratio

LEAST_EIGENVALUE = 1e-8  # of C, as in R's MASS


class WideProducts(np.lib.mixins.NDArrayOperatorsMixin):
    """Stands for Rᵀ R / divisor, which is formed only if some arithmetic is done with it."""

    def __init__(self, R: Array, divisor: int) -> None:
        self.R, self.divisor = R, divisor
        self.shape = (*R.shape[:-2], R.shape[-1], R.shape[-1])

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return self.R.mT @ self.R / self.divisor

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        return ufunc(*map(np.asarray, inputs)) if method == "__call__" else NotImplemented


def cross_products(R: Array, divisor: int) -> Any:
    """Rᵀ R / divisor, (..., p, p), for R (..., n, p). If p > n it takes no memory until it is used.

    A divisor of 0 counts as 1.

    >>> cross_products(np.array([[1.0, 0], [-1, 2], [0, -2]]), 2).tolist()
    [[1.0, -1.0], [-1.0, 4.0]]
    """
    products = WideProducts(R, max(divisor, 1))
    return products if R.shape[-1] > R.shape[-2] else products.__array__()


class Sphering(NamedTuple):
    """The matrix A. For each direction in which S is singular it has a column of zeros."""

    matrix: Array  # (..., p, min(n, p))
    diagonal: Array  # (..., p): that of S
    pivots: Array  # (..., min(n, p)): their product is det C, and a dropped direction has 0
    least: Array  # (...): no eigenvalue of C that is kept is below this

    @property
    def rank(self) -> Any:
        """(...): that of S."""
        return (self.pivots > 0).sum(axis=-1)

    @property
    def log_determinant(self) -> Array:
        """(...): log det S, if S has full rank."""
        return np.log(self.pivots * self.diagonal).sum(axis=-1)

    def root(self) -> Array:
        """A matrix F with F Fᵀ = S."""
        scales = np.sqrt(self.diagonal)[..., None]
        return scales * np.linalg.pinv(scales * self.matrix, 1e-10).mT


def sphere(S: Array | WideProducts) -> Sphering:
    """The A with Aᵀ S A = I, for a symmetric (..., p, p) matrix with no negative eigenvalue.

    >>> sphere(np.array([[4.0, 0], [0, 16]])).matrix.tolist()
    [[0.5, 0.0], [0.0, 0.25]]
    """
    if isinstance(S, WideProducts):
        return _sphere_wide(S.R, S.divisor)
    diagonal = S.diagonal(axis1=-2, axis2=-1)
    scales = ratio(1.0, np.sqrt(diagonal))[..., None]  # D⁻¹
    C = scales * S * scales.mT
    B, pivots, least = _by_cholesky(C) or _by_eigenvectors(C)
    return Sphering(scales * B, diagonal.copy(), pivots, least)


def _sphere_wide(R: Array, divisor: int) -> Sphering:
    """C = Zᵀ Z has the eigenvalues of the small matrix Z Zᵀ = U Λ Uᵀ, and V = Zᵀ U Λ^(−1/2)."""
    diagonal = np.einsum("...ij,...ij->...j", R, R) / divisor
    scales = ratio(1.0, np.sqrt(diagonal))[..., None, :]
    Z = R * (scales / np.sqrt(divisor))
    B, eigenvalues, least = _by_eigenvectors(Z @ Z.mT)
    Z *= scales
    matrix = (ratio(B, np.sqrt(eigenvalues[..., None, :])).mT @ Z).mT
    return Sphering(matrix, diagonal, eigenvalues, least)


def _by_cholesky(C: Array) -> tuple[Array, Array, Array] | None:
    """None unless C is surely regular. No eigenvalue is below 1 / trace C⁻¹ = 1 / Σ B²."""
    try:
        L = np.linalg.cholesky(C)
    except np.linalg.LinAlgError:
        return None
    B = _triangular_inverse(L).mT
    least = 1 / np.einsum("...ij,...ij->...", B, B)
    is_regular = (least > LEAST_EIGENVALUE).all()
    return (B, L.diagonal(axis1=-2, axis2=-1) ** 2, least) if is_regular else None


def _triangular_inverse(L: Array) -> Array:
    """By halves, since `inv` would spend most of its time on the zeros."""
    half = L.shape[-1] // 2
    if half < 16:
        return np.linalg.inv(L)
    inverse = np.zeros_like(L)
    inverse[..., :half, :half] = first = _triangular_inverse(L[..., :half, :half])
    inverse[..., half:, half:] = second = _triangular_inverse(L[..., half:, half:])
    inverse[..., half:, :half] = -second @ L[..., half:, :half] @ first
    return inverse


def _by_eigenvectors(C: Array) -> tuple[Array, Array, Array]:
    eigenvalues, V = np.linalg.eigh(C)
    kept = eigenvalues >= LEAST_EIGENVALUE
    eigenvalues[~kept] = 0.0
    least = eigenvalues.min(axis=-1, where=kept, initial=1.0)
    return ratio(V, np.sqrt(eigenvalues[..., None, :])), eigenvalues, least
