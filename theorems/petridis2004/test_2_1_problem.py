"""§2.1, The DLFE problem."""

import sympy as sp

from dlfe import exact, hda, lda
from strategies import nonsingular_matrices
from theorems.laws import basis_invariance
from theorems.petridis2004 import claim
from theorems.petridis2004.draws import MAX_N, problems, projection
from theorems.petridis2004.quantities import bayes_error, information
from theorems.runner import Equal

subspace_invariance = claim(
    "subspace-invariance",
    "§2.1",
    "The Bayes error and the three criteria depend on $A$ only through its span: each has the "
    "same value at $AT$ as at $A$, for any nonsingular $T$.",
)


@subspace_invariance.identity([(2, 1), (3, 1), (2, 2)])
def a_basis_scales_all_volumes_alike(n, m):
    """So the factor cancels from (8), and from (27) since the priors sum to 1."""
    A, T = exact.general_matrix("a", n, m), exact.general_matrix("b", m, m)
    C = exact.general_symmetric("c", n)
    return Equal(exact.volume(A * T, C), sp.det(T) ** 2 * exact.volume(A, C))


def projection_and_basis(widest=MAX_N):
    def with_basis(A):
        return nonsingular_matrices(A.shape[1]).map(lambda T: (A.tolist(), T.tolist()))

    return lambda problem: projection(widest)(problem).flatmap(with_basis)


@subspace_invariance.for_all(problems(), projection_and_basis())
def lda_and_hda_ignore_the_basis(problem, matrices):
    for criterion in (lda, hda):
        yield basis_invariance(criterion, problem, *matrices)


@subspace_invariance.for_all(problems(), projection_and_basis(2))
def information_and_error_ignore_the_basis(problem, matrices):
    for measure in (information, bayes_error):
        yield basis_invariance(measure, problem, *matrices)
