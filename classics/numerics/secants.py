"""The product of a vector with a matrix that is known by its latest updates of rank two."""

import numpy as np

from classics.numerics.arrays import Array


class InverseHessian:
    """H⁻¹ starts as scale × I. Each recent step s, over which the gradient changed by y, does

        H⁻¹ ← (I − s yᵀ / sᵀy) H⁻¹ (I − y sᵀ / sᵀy) + s sᵀ / sᵀy

    The code is only a quick form of that (Byrd, Nocedal and Schnabel, 1994). S and Y have the s
    and y as rows; R[i, j] is s_i · y_j, or 0 if step i is later than step j; D is its diagonal.

    >>> inverse = InverseHessian(size=1, memory=5)
    >>> inverse.update(s=np.array([1.0]), y=np.array([4.0]))
    >>> inverse.times(np.array([2.0]))
    array([0.5])
    """

    def __init__(self, size: int, memory: int) -> None:
        self.S, self.Y = np.zeros((2, memory, size))
        self.D, self.R_inverse = np.zeros(memory), np.zeros((memory, memory))
        self.count, self.scale = 0, 1.0

    def update(self, s: Array, y: Array) -> None:
        """Take this step in the place of the oldest; if it shows no convexity, forget them all."""
        i, curvature = self.count % len(self.D), s @ y
        if curvature <= 1e-10 * (y @ y):
            self.R_inverse[:], self.count = 0.0, 0
            return
        self.R_inverse[i] = self.R_inverse[:, i] = 0.0
        self.S[i], self.Y[i], self.D[i] = s, y, curvature
        self.R_inverse[:, i] = self.R_inverse @ (self.S @ y) / -curvature
        self.R_inverse[i, i] = 1 / curvature
        self.count, self.scale = self.count + 1, curvature / (y @ y)

    def times(self, gradient: Array) -> Array:
        """H⁻¹ gradient. With no step to go by, the gradient itself, cut to a length of 1."""
        if self.count == 0:
            return gradient / max(np.sqrt(gradient @ gradient), 1.0)
        a = self.R_inverse @ (self.S @ gradient)
        q = self.scale * (gradient - a @ self.Y)
        return q + (self.D * a - self.Y @ q) @ self.R_inverse @ self.S
