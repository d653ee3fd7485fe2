"""Appendix A, Proofs: the steps that stand as claims of their own."""

from fractions import Fraction

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from dlfe import FiniteProblem, exact
from dlfe.exact import finite
from theorems.draws import (
    APART,
    FEW,
    LARGE,
    SMALL,
    gaussians,
    kah,
    lattices,
    nonsingular,
    problems,
    projection,
    superset,
    zil,
)
from theorems.petridis2004 import claim
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.quantities import information, negentropy, rounding
from theorems.runner import OPTIMISED, AtMost, Equal, Less

equation_a7 = claim(
    "equation-a7",
    "§A.2, (A.7)",
    r"$I(\Omega; M^\top X) = I(\Omega; X)$ for every nonsingular $M$.",
)
equation_a7.derive(DERIVATIONS["equation-a7"])


@equation_a7.for_all(lattices(), nonsingular, evidence="exact")
def on_a_lattice_a_nonsingular_map_keeps_information(instance, M):
    problem = instance.problem
    return Equal(finite.mutual_information(problem.project(M)), finite.mutual_information(problem))


@equation_a7.for_all(problems(n=(1, 3)), nonsingular)
@equation_a7.for_all(problems(n=LARGE), nonsingular, instances=FEW)
def a_nonsingular_map_keeps_information(problem, M):
    return Equal(information(problem, M), information(problem))


equation_a10 = claim(
    "equation-a10",
    "§A.3, (A.10), (A.11)",
    r"$H(R_1 \mid R_2) \le H(R_1)$, with equality if and only if the two are independent.",
)


@st.composite
def tables(draw):
    """The joint counts of two variables: a product, with one cell raised half of the time."""
    margins = st.lists(st.integers(1, 9), min_size=2, max_size=5)
    counts = np.outer(draw(margins), draw(margins))
    counts[0, 0] += draw(st.sampled_from((0, 0, 1, 20)))
    return FiniteProblem(range(len(counts)), counts * Fraction(1, int(counts.sum())))


@equation_a10.for_all(tables(), evidence="exact")
def conditioning_lowers_entropy_unless_independent(problem):
    joint = problem.probabilities
    independent = (joint == np.outer(joint.sum(axis=1), joint.sum(axis=0))).all()
    relation = Equal if independent else Less
    return relation(finite.equivocation(problem), finite.class_entropy(problem))


equation_a12 = claim(
    "equation-a12",
    "§A.3, (A.12)",
    r"No projection gains information: $I(\Omega; A^\top X) \le I(\Omega; X)$.",
)
equation_a12.derive(DERIVATIONS["equation-a12"])


@equation_a12.for_all(lattices(), lambda i: projection()(i) | superset(i), evidence="exact")
def on_a_lattice_no_projection_gains_information(instance, A):
    problem = instance.problem
    return AtMost(finite.mutual_information(problem.project(A)), finite.mutual_information(problem))


@equation_a12.for_all(problems(n=SMALL), projection())
@equation_a12.for_all(problems(n=LARGE), projection(), instances=FEW)
@equation_a12.for_all(zil(n=SMALL), superset, instances=OPTIMISED)
def no_projection_gains_information(problem, A):
    return AtMost(information(problem, A), information(problem))


equation_a14 = claim(
    "equation-a14",
    "§A.3, (A.14)",
    r"$I(\Omega; A^\top X, A^{c\top} X) = I(\Omega; A^\top X) + "
    r"I(\Omega; A^{c\top} X \mid A^\top X)$.",
)


@equation_a14.for_all(lattices(), projection(), evidence="exact")
def the_chain_rule(instance, A):
    """The last term averages the information within each set of points that A merges."""
    problem, conditional = instance.problem, 0
    images = [tuple(image) for image in problem.points @ A]
    for image in set(images):
        rows = [other == image for other in images]
        mass = problem.probabilities[rows].sum()
        part = FiniteProblem(problem.points[rows], problem.probabilities[rows] / mass)
        conditional += mass * finite.mutual_information(part)
    kept = finite.mutual_information(problem.project(A))
    return Equal(finite.mutual_information(problem), kept + conditional)


equation_a21 = claim(
    "equation-a21",
    "§A.4, (A.21)",
    r"If $\Sigma = V \Lambda V^\top$, then $Q = (\Lambda^{1/2} V^\top)^{-1}$ has "
    r"$Q^\top \Sigma Q = I$. The text leaves the order of the two factors open.",
)


@equation_a21.for_all(problems())
def the_eigenvectors_give_a_sphering_matrix(problem):
    values, V = np.linalg.eigh(problem.total)
    Q = np.linalg.inv(np.diag(np.sqrt(values)) @ V.T)
    # An eigenvalue is known to the rounding of the largest one.
    error = rounding(problem, Q).error * values[-1] / values[0]
    return Equal(Q.T @ problem.total @ Q, np.eye(problem.dimension), error=error)


equation_a27 = claim(
    "equation-a27",
    "§A.4, (A.27)",
    r"With $Q^\top \Sigma Q = I$, $\log |A^{c\top} \Sigma A^c| = -2 \log |Q| + "
    r"2 \log |\tilde{A}| + \log |A^\top \Sigma A|$.",
    kind="misprint",
)
equation_a27.printed_proof(DERIVATIONS["equation-a27"], fails_at="A.27")
equation_a27_repaired = equation_a27.repaired(
    r"If $A^\top \Sigma A^c = 0$, then $\log |A^{c\top} \Sigma A^c| = -2 \log |Q| + "
    r"2 \log |\tilde{A}| - \log |A^\top \Sigma A|$."
)
equation_a27_repaired.derive(DERIVATIONS["equation-a27-repaired"])


def a27(total, A, last_sign):
    """Both sides, exponentiated. |Q|⁻² is |Σ|."""
    complement = exact.euclidean_complement(total * A)
    jacobian = exact.determinant(A.row_join(complement)) ** 2
    right = exact.determinant(total) * jacobian * exact.volume(A, total) ** last_sign
    return Equal(exact.volume(complement, total), right, "(A.27), exponentiated")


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
)
equation_a38.derive(DERIVATIONS["equation-a38"])


@equation_a38.for_all(problems(n=SMALL), projection())
@equation_a38.for_all(problems(n=LARGE, separation=APART), projection(), instances=FEW)
@equation_a38.for_all(kah(n=SMALL), superset, instances=OPTIMISED)
def no_projection_gains_negentropy(problem, A):
    return AtMost(negentropy(problem, A), negentropy(problem))
