"""§2.1, The DLFE problem."""

from hypothesis import strategies as st

from dlfe import hda, lda
from strategies import nonsingular_matrices
from theorems.draws import MAX_N, problems, projection
from theorems.laws import basis_invariance
from theorems.petridis2004 import claim
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.quantities import at_chance, bayes_error, information

subspace_invariance = claim(
    "subspace-invariance",
    "§2.1",
    "The Bayes error and the three criteria depend on $A$ only through its span: each has the "
    "same value at $AT$ as at $A$, for any nonsingular $T$.",
)
subspace_invariance.derive(DERIVATIONS["subspace-invariance"])


def projection_and_basis(widest=MAX_N):
    def with_basis(A):
        return st.tuples(st.just(A), nonsingular_matrices(A.shape[1]))

    return lambda problem: projection(widest)(problem).flatmap(with_basis)


@subspace_invariance.for_all(problems(), projection_and_basis())
def lda_and_hda_ignore_the_basis(problem, matrices):
    for criterion in (lda, hda):
        yield basis_invariance(criterion, problem, *matrices)


@subspace_invariance.for_all(problems(), projection_and_basis(2), unless=at_chance)
def information_and_error_ignore_the_basis(problem, matrices):
    for measure in (information, bayes_error):
        yield basis_invariance(measure, problem, *matrices)
