"""Examples 1, 2 and 4 of `dlfe.examples`, for an exact or symbolic prior."""

import sympy as sp

from dlfe.exact.problems import Mixture

_CENTRE = sp.sqrt(2) * sp.Matrix([-1, 1])
_STRETCHED = [[2, -1], [-1, 2]]


def direction(angle: sp.Expr) -> sp.Matrix:
    return sp.Matrix([sp.cos(angle), sp.sin(angle)])


def example_1(prior: sp.Expr = sp.S.Half) -> Mixture:
    return Mixture([prior, 1 - prior], [_CENTRE, [0, 0]], [sp.eye(2), _STRETCHED])


def example_2(prior: sp.Expr = sp.S.Half, *, mirrored: bool = False) -> Mixture:
    """If `mirrored`, the extra cluster's mean has the other sign."""
    weights = [prior, (1 - prior) / 2, (1 - prior) / 2]
    means = [_CENTRE, [0, 0], (2 if mirrored else -2) * _CENTRE]
    return Mixture(weights, means, [sp.eye(2), _STRETCHED, sp.eye(2)], [0, 1, 1])


def example_4(prior: sp.Expr = sp.S.Half) -> Mixture:
    covariances = [sp.eye(2), sp.Matrix([[3, -1], [-1, 3]]) / 2]
    return Mixture([prior, 1 - prior], [_CENTRE, [0, 0]], covariances)
