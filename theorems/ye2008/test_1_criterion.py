"""§1: the scatter matrices, the generalised Fisher criterion, and equivalent transformations."""

import sympy as sp
from hypothesis import strategies as st

from dlfe import ye
from dlfe.exact import general_matrix
from dlfe.exact.ye import rank
from theorems.draws import datasets, datasets_with_matrices
from theorems.runner import AtMost, Equal, Holds
from theorems.ye2008 import claim
from theorems.ye2008.proofs import DERIVATIONS
from theorems.ye2008.reference import Reference, exactly, labelled, null_part

scatter_sum = claim("ye-scatter-sum", "§1", "$S_t = S_b + S_w$.")
scatter_sum.derive(DERIVATIONS["ye-scatter-sum"])


# An entry of a scatter matrix involves two coordinates, so d = 2 covers every dimension.
@scatter_sum.identity([(2, (1, 1)), (2, (2, 3)), (2, (1, 2, 2))])
def in_general_symbols(d, sizes):
    data = labelled(general_matrix("a", sum(sizes), d), sizes)
    return Equal(data.total, data.between + data.within)


@scatter_sum.for_all(datasets())
def on_any_data(data):
    return Equal(data.total, data.between + data.within, error=Reference(data).scatter_error)


criterion = claim(
    "ye-criterion",
    "§1, (1)",
    r"For $G$ of any rank, $\operatorname{trace}((G^\top S_t G)^+ G^\top S_b G)$ is at most the "
    r"sum of the top $\operatorname{rank}(S_t G)$ eigenvalues of $S_t^+ S_b$.",
    uses=["ye-scatter-sum"],
    extension=True,
)


@criterion.for_all(datasets_with_matrices(count=2), st.booleans())
def is_bounded_by_the_eigenvalues(instance, with_a_constant_feature):
    data, (entries, other) = instance
    exact, reference = exactly(data), Reference(data)
    G = sp.Matrix(entries)
    if with_a_constant_feature:
        G = G.row_join(null_part(exact.total, other[:, :1]))
    value, kept = float(exact.criterion(G)), rank(exact.total * G)
    return AtMost(value, reference.maximum(kept), error=kept * reference.relative_error, scale=1)


equivalence = claim(
    "ye-equivalence-relation",
    "§1.1, Definition 1.1",
    "Definition 1.1 is an equivalence relation, and holds if and only if $S_t (G_1 - G_2) = 0$.",
)


@equivalence.for_all(datasets_with_matrices(count=2))
def two_matrices_are_equivalent_if_the_scatter_kills_their_difference(instance):
    data, (G1, G2) = instance
    killed = (exactly(data).total * sp.Matrix(G1 - G2)).is_zero_matrix
    return Equal(ye.are_equivalent(data, G1, G2), killed, "equivalent, S_t kills it")


@equivalence.for_all(
    datasets_with_matrices(count=3, singular=True), st.booleans(), st.booleans(), evidence="exact"
)
def is_the_kernel_of_the_total_scatter(instance, *strays):
    """Three matrices, each a step along the null space from the last, or a step anywhere."""
    data, (first, *steps) = instance
    exact, chain = exactly(data), [sp.Matrix(first)]
    for step, stray in zip(steps, strays, strict=True):
        chain.append(chain[-1] + (sp.Matrix(step) if stray else null_part(exact.total, step)))
    (G1, G2, G3), same = chain, exact.are_equivalent
    yield Holds(same(G1, G1), "reflexive")
    yield Equal(same(G1, G2), same(G2, G1), "symmetric")
    yield Holds(same(G1, G3) or not (same(G1, G2) and same(G2, G3)), "transitive")
    yield Equal(same(G1, G2), (exact.total * (G1 - G2)).is_zero_matrix, "equivalent, S_t kills it")
