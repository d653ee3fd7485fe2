"""What the stored counterexamples need to know of a criterion's optima, with no search."""

from collections.abc import Callable, Iterator
from functools import reduce

import sympy as sp
from flint import arb

from dlfe import certified, exact
from theorems.petridis2004.stored import DISCS
from theorems.runner import AtMost, Relation

# Enough for balls whose width comes from that of an angle.
_COARSE = 1e-5


def is_lda_optimal(problem: exact.Moments, A: sp.Matrix) -> bool:
    """Whether the ratio in (8) is the product of the top eigenvalues: `lda-eigenvectors`."""
    eigenvalues = sorted((problem.within.inv() * problem.total).eigenvals(multiple=True))
    ratio = exact.volume(A, problem.total) / exact.volume(A, problem.within)
    return sp.cancel(ratio - sp.prod(eigenvalues[-A.cols :])) == 0


def a_bayes_optimal_axis_scores_as_high(
    score: Callable[[certified.Line, float], arb],
    problem: exact.Mixture,
    favourite: sp.Rational,
    rival: sp.Rational,
) -> Relation:
    """In the plane, with angles in units of π.

    A Bayes optimal axis errs no more than the `rival`. If all such axes score less than the
    `favourite`, then no maximiser is Bayes optimal, wherever the maximisers are.
    """

    def at(angle: object, measure: Callable[[certified.Line, float], arb]) -> arb:
        return measure(certified.along(problem, angle), _COARSE)

    error = at(rival, certified.bayes_error)
    angles = certified.angles_unless(lambda angle: at(angle, certified.bayes_error) > error)
    best = reduce(arb.max, (at(angle, score) for angle in angles))
    return AtMost(at(favourite, score), best, "a score, against those of the axes that err least")


def shadow_distances(angle: arb) -> Iterator[arb]:
    """In Example 3, from the first class's centre to the other two, on the axis at `angle` π.

    The shadows of two unit discs are disjoint exactly when this is at least 2.
    """
    (first,), others = certified.along(DISCS, angle)
    return (abs(other.mean - first.mean) for other in others)
