"""Statements about all the axes of a plane. Angles are in units of π."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import sympy as sp
from flint import acb, arb, fmpq_poly

from dlfe.certified.balls import enclose, rational, total
from dlfe.certified.line import check_plane, check_weights
from dlfe.exact import Mixture


class Peak(NamedTuple):
    """The one axis at which a criterion is largest, and its value there."""

    angle: arb
    value: arb


def angles_unless(excluded: Callable[[arb], bool], halvings: int = 9) -> list[arb]:
    """Balls that cover [0, 1], but for those on which `excluded` is true."""
    angles = [arb(0.5, 0.5)]
    for radius in (2.0 ** -(step + 2) for step in range(halvings)):
        halves = (arb(angle.mid() + side * radius, radius) for angle in angles for side in (-1, 1))
        angles = [half for half in halves if not excluded(half)]
    return angles


def lda_peak(problem: Mixture) -> Peak:
    """Of (8)."""
    return _peak(problem, [1], [problem.within])


def hda_peak(problem: Mixture) -> Peak:
    """Of (27)."""
    return _peak(problem, problem.priors, problem.covariances)


def _peak(problem: Mixture, weights: Sequence[object], covariances: Sequence[sp.Matrix]) -> Peak:
    """Of log aᵀΣa − Σ w log aᵀCa, where the weights sum to 1 and all entries are rational.

    With a = (1, t), the slope vanishes at the roots of a polynomial, which FLINT isolates. The
    only other candidate is a = (0, 1).
    """
    check_plane(problem)
    check_weights(problem)
    factors = [rational(1), *(-rational(weight) for weight in weights)]
    forms = [
        fmpq_poly([rational(sp.expand(entry)) for entry in (C[0, 0], 2 * C[0, 1], C[1, 1])])
        for C in (problem.total, *covariances)
    ]
    product, slope = math.prod(forms, start=fmpq_poly([1])), fmpq_poly([])
    for factor, form in zip(factors, forms, strict=True):
        slope += factor * form.derivative() * (product // form)
    if slope == 0:
        raise ValueError("the criterion is the same on every axis, so it has no peak")

    def value(volumes: Sequence[object]) -> arb:
        return total(w * enclose(volume).log() for w, volume in zip(factors, volumes, strict=True))

    candidates = [Peak(arb(0.5), value([form[2] for form in forms]))]
    # FLINT's type stubs leave out the multiplicities.
    roots = cast(list[tuple[acb, int]], slope.complex_roots())
    for t in (root.real for root, _ in roots if root.imag.contains(0)):
        angle = t.atan() / arb.pi() + (1 if t < 0 else 0)
        candidates.append(Peak(angle, value([f[0] + t * (f[1] + t * f[2]) for f in forms])))
    *others, best = sorted(candidates, key=lambda peak: peak.value.mid())
    if not all(other.value < best.value for other in others):
        raise ValueError("the criterion's two highest peaks are too close to tell apart")
    return best
