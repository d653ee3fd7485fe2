"""Small problems that more than one section uses as a counterexample."""

import numpy as np
import sympy as sp

from dlfe import GaussianProblem, exact

HALVES = [sp.S.Half, sp.S.Half]

# Homoscedastic, with a covariance that is no multiple of I: the Euclidean complement is wrong here.
OBLIQUE = exact.Mixture(HALVES, [[0, 0], [1, 1]], 2 * [sp.diag(1, 2)])


def shifted_and_stretched(n: int) -> GaussianProblem:
    """N(0, I) against N(e₁, diag(1, 5, 1, ...)). The source is the first two axes."""
    stretched = np.diag([1, 5, *[1] * (n - 2)])
    return GaussianProblem(HALVES, [np.zeros(n), np.eye(n)[0]], [np.eye(n), stretched])
