"""The inverse Hessian of limited-memory BFGS."""

import numpy as np

from classics.numerics.arrays import Array


class InverseHessian:
    """A multiple of I, corrected for each recent step s and change in gradient y so that H⁻¹y = s.

    >>> inverse = InverseHessian(size=2, memory=5)
    >>> inverse.update(step=np.array([1.0, 0]), change=np.array([2.0, 1]))
    >>> inverse.times(np.array([2.0, 1])).round(9) + 0
    array([1., 0.])
    """

    # With the steps and changes as the rows of S and Y, the corrections add up to
    #     H⁻¹g = q + Sᵀ R⁻ᵀ (D a − Y q),      a = R⁻¹ S g,      q = scale × (g − Yᵀ a).
    # R[i, j] is s_i · y_j, or 0 if step i is later than step j, and D is its diagonal. R is
    # triangular, so to forget a step is to clear its row and column of R⁻¹.

    def __init__(self, size: int, memory: int) -> None:
        self.S, self.Y = np.zeros((2, memory, size))
        self.D, self.R_inverse = np.zeros(memory), np.zeros((memory, memory))
        self.count, self.scale = 0, 1.0

    def update(self, step: Array, change: Array) -> None:
        """Take this step in the place of the oldest; if it shows no convexity, forget them all."""
        i, curvature, size = self.count % len(self.D), step @ change, change @ change
        if curvature <= 1e-10 * size:
            self.R_inverse[:], self.count = 0.0, 0
            return
        self.R_inverse[i] = self.R_inverse[:, i] = 0.0
        self.S[i], self.Y[i], self.D[i] = step, change, curvature
        self.R_inverse[:, i] = self.R_inverse @ (self.S @ change) / -curvature
        self.R_inverse[i, i] = 1 / curvature
        self.count, self.scale = self.count + 1, curvature / size

    def times(self, gradient: Array) -> Array:
        """H⁻¹ gradient. With no step to go by, the gradient itself, cut to a length of 1."""
        if self.count == 0:
            return gradient / max(np.sqrt(gradient @ gradient), 1.0)
        a = self.R_inverse @ (self.S @ gradient)
        q = self.scale * (gradient - a @ self.Y)
        return q + (self.D * a - self.Y @ q) @ self.R_inverse @ self.S
