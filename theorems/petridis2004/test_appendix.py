"""Appendix A, Proofs: the steps that stand as claims of their own."""

import numpy as np
import sympy as sp

from dlfe import exact
from dlfe.exact import finite
from theorems.petridis2004 import claim
from theorems.petridis2004.draws import (
    FEW,
    LARGE,
    SMALL,
    gaussians,
    lattices,
    nonsingular,
    problems,
    projection,
)
from theorems.petridis2004.quantities import information, negentropy
from theorems.runner import AtMost, Equal

equation_a7 = claim(
    "equation-a7",
    "§A.2, (A.7)",
    r"$I(\Omega; M^\top X) = I(\Omega; X)$ for every nonsingular $M$.",
    uses=["equation-14"],
)


@equation_a7.for_all(lattices(), nonsingular, evidence="exact")
def on_a_lattice_a_nonsingular_map_keeps_information(instance, M):
    problem = instance.problem
    return Equal(finite.mutual_information(problem.project(M)), finite.mutual_information(problem))


@equation_a7.for_all(problems(n=(1, 3)), nonsingular)
@equation_a7.for_all(problems(n=LARGE), nonsingular, instances=FEW)
def a_nonsingular_map_keeps_information(problem, M):
    return Equal(information(problem, M), information(problem))


equation_a12 = claim(
    "equation-a12",
    "§A.3, (A.12)",
    r"No projection gains information: $I(\Omega; A^\top X) \le I(\Omega; X)$.",
    uses=["equation-a7"],
)


@equation_a12.for_all(lattices(), projection(), evidence="exact")
def on_a_lattice_no_projection_gains_information(instance, A):
    problem = instance.problem
    return AtMost(finite.mutual_information(problem.project(A)), finite.mutual_information(problem))


@equation_a12.for_all(problems(n=SMALL), projection())
@equation_a12.for_all(problems(n=LARGE), projection(), instances=FEW)
def no_projection_gains_information(problem, A):
    return AtMost(information(problem, A), information(problem))


equation_a27 = claim(
    "equation-a27",
    "§A.4, (A.27)",
    r"With $Q^\top \Sigma Q = I$, $\log |A^{c\top} \Sigma A^c| = -2 \log |Q| + "
    r"2 \log |\tilde{A}| + \log |A^\top \Sigma A|$.",
    kind="misprint",
)
equation_a27_repaired = equation_a27.repaired(
    r"If $A^\top \Sigma A^c = 0$, then $\log |A^{c\top} \Sigma A^c| = -2 \log |Q| + "
    r"2 \log |\tilde{A}| - \log |A^\top \Sigma A|$."
)


def a27(total, A, last_sign):
    """Both sides, exponentiated. |Q|⁻² is |Σ|."""
    complement = exact.euclidean_complement(total * A)
    jacobian = exact.determinant(A.row_join(complement)) ** 2
    right = exact.determinant(total) * jacobian * exact.volume(A, total) ** last_sign
    return Equal(exact.volume(complement, total), right)


def integer_covariance(problem):
    """The strategies build class covariances from integers, so one serves as an exact Σ."""
    return sp.Matrix(np.rint(problem.covariances[0]).astype(int))


@equation_a27.counterexample(sp.diag(2, 1), [1, 0], evidence="exact")
def with_the_last_sign_plus(total, A):
    return a27(total, sp.Matrix(A), +1)


@equation_a27.search(gaussians(), projection(), evidence="exact")
def on_any_covariance_with_the_last_sign_plus(problem, A):
    return with_the_last_sign_plus(integer_covariance(problem), A)


@equation_a27_repaired.identity([(2, 1), (3, 1), (3, 2)])
def with_the_last_sign_minus(n, m):
    return a27(exact.general_symmetric("t", n), exact.general_matrix("a", n, m), -1)


@equation_a27_repaired.for_all(gaussians(), projection(), evidence="exact")
def on_any_covariance_with_the_last_sign_minus(problem, A):
    return a27(integer_covariance(problem), sp.Matrix(A), -1)


equation_a38 = claim(
    "equation-a38",
    "§A.6, (A.38)",
    r"No projection gains negentropy: $J(A^\top X) \le J(X)$.",
    uses=["negentropy-properties"],
)


@equation_a38.for_all(problems(n=SMALL), projection())
@equation_a38.for_all(problems(n=LARGE), projection(), instances=FEW)
def no_projection_gains_negentropy(problem, A):
    return AtMost(negentropy(problem, A), negentropy(problem))
