"""§1: the scatter matrices, the generalised Fisher criterion, and equivalent transformations."""

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from dlfe import ye
from dlfe.arrays import EPS
from dlfe.exact import general_matrix
from dlfe.exact.ye import rank
from strategies.datasets import datasets_with_matrices
from theorems.runner import AtMost, Equal, Holds, Undecided
from theorems.ye2008 import claim
from theorems.ye2008.instances import ANY_DATA, SIZES, null_part
from theorems.ye2008.reference import Reference, exactly, floats, labelled

scatter_sum = claim("ye-scatter-sum", "§1", "$S_t = S_b + S_w$.")


# An entry of a scatter matrix involves two coordinates, so d = 2 covers every dimension.
@scatter_sum.identity([(2, (1, 1)), (2, (2, 3)), (2, (1, 2, 2))])
def in_general_symbols(d, sizes):
    data = labelled(general_matrix("a", sum(sizes), d), sizes)
    return Equal(data.total, data.between + data.within)


@scatter_sum.for_all(ANY_DATA)
def in_floats_as_in_fractions(data):
    exact, error = exactly(data), Reference(data).scatter_error
    yield Holds(exact.total == exact.between + exact.within, "in fractions")
    yield Equal(data.total, data.between + data.within, error=error)
    for name in ("total", "between", "within"):
        expected = floats(getattr(exact, name))
        yield Equal(getattr(data, name), expected, name, error=error, scale=data.total.max())


@scatter_sum.example(150_000)
def on_many_points(n):
    """The points (i mod 2, i mod 5), classed by parity, as float32 around an offset of 1e6."""
    index = np.arange(n)
    data = ye.Dataset(np.column_stack([index % 2, index % 5]).astype("f4") + 1e6, index % 2)
    yield Equal(data.between, np.diag([n / 4, 0]))
    yield Equal(data.within, np.diag([0, 2.0 * n]))
    yield Equal(data.total, np.diag([n / 4, 2 * n]))


criterion = claim(
    "ye-criterion",
    "§1, (1)",
    r"For $G$ of any rank, $\operatorname{trace}((G^\top S_t G)^+ G^\top S_b G)$ is at most the "
    r"sum of the top $\operatorname{rank}(S_t G)$ eigenvalues of $S_t^+ S_b$.",
    uses=["ye-scatter-sum"],
    extension=True,
)


@criterion.for_all(datasets_with_matrices(2, **SIZES), st.booleans())
def is_bounded_by_the_eigenvalues(instance, with_a_constant_feature):
    data, (entries, other) = instance
    exact, reference = exactly(data), Reference(data)
    G = sp.Matrix(entries)
    if with_a_constant_feature:
        G = G.row_join(null_part(exact, other[:, :1]))
    value, kept = float(exact.criterion(G)), rank(exact.total * G)
    yield AtMost(value, reference.maximum(kept), error=kept * reference.relative_error, scale=1)

    # The features' span is known to the rounding of their terms over their least spread.
    G = floats(G)
    spreads = np.linalg.svdvals(reference.centred @ G)[:kept]
    terms = np.linalg.norm(np.abs(data.points) @ np.abs(G))
    error = 8 * sum(data.points.shape) * EPS * float(np.sum(terms / spreads))
    yield Equal(ye.criterion(data, G), value, "NumPy against SymPy", error=error, scale=1)


# The second coordinate tells the classes apart. The first is noise, and the third repeats it.
NOISE_TWICE = ye.Dataset([[1, 0, 1], [-1, 0, -1], [1, 2, 1], [-1, 2, -1]], [0, 0, 1, 1])


@criterion.example(2.0**-40, None, 1.0)
@criterion.example(2.0**-10, 2.0**-12, 1.0)
@criterion.example(2.0**-10, 2.0**-11, 0.0)
@criterion.example(0.0, None, 0.0)
def jumps_where_the_rank_drops(weight, tol, expected):
    """The pseudo-inverse counts a faint feature in full, down to `tol` and in any units."""
    for unit in (2.0**-60, 2.0**60):
        G = unit * np.array([1, weight, -1])
        yield Equal(ye.criterion(NOISE_TWICE, G, tol), expected, error=8 * EPS, scale=1)


equivalence = claim(
    "ye-equivalence-relation",
    "§1.1, Definition 1.1",
    "Definition 1.1 is an equivalence relation, and holds if and only if $S_t (G_1 - G_2) = 0$.",
)


def neighbours(exact, matrices, strays):
    """Three matrices, each a step along the null space from the last, or a step anywhere."""
    chain = [sp.Matrix(matrices[0])]
    for step, stray in zip(matrices[1:], strays, strict=True):
        chain.append(chain[-1] + (sp.Matrix(step) if stray else null_part(exact, step)))
    return chain


@equivalence.for_all(
    datasets_with_matrices(3, singular=True, **SIZES),
    st.sampled_from([(0, 0), (0, 1), (1, 0), (1, 1)]),
    evidence="exact",
)
def is_the_kernel_of_the_total_scatter(instance, strays):
    data, matrices = instance
    exact = exactly(data)
    G1, G2, G3 = neighbours(exact, matrices, strays)
    same = exact.are_equivalent
    first, second, across = same(G1, G2), same(G2, G3), same(G1, G3)
    yield Holds(same(G1, G1), "reflexive")
    yield Holds(first == same(G2, G1), "symmetric")
    yield Holds(across or not (first and second), "transitive")
    yield Holds(first == (exact.total * (G1 - G2)).is_zero_matrix, "if and only if S_t kills it")

    pair = floats(G1), floats(G2)
    reference = Reference(data)
    gaps = np.linalg.norm(reference.centred @ (pair[0] - pair[1]), axis=0)
    # Rounding in S_t hides a difference whose scatter is below that rounding.
    hidden = np.sqrt(2 * reference.scatter_error) * sum(np.abs(G).sum(axis=0) for G in pair)
    if not first and np.all(gaps <= hidden):
        yield Undecided("the difference is too faint for floats")
    else:
        yield Holds(ye.are_equivalent(data, *pair) == first, "NumPy agrees with SymPy")


@equivalence.example(2.0**-20, None, False)
@equivalence.example(2.0**-22, None, True)
@equivalence.example(2.0**-10, 2.0**-13, False)
@equivalence.example(2.0**-10, 2.0**-12, True)
def is_decided_to_its_tolerance(weight, tol, expected):
    """The first features differ by 2·weight and have terms of about 8. The second ones vanish."""
    for unit in (2.0**-60, 2.0**60):
        G1 = unit * np.array([[1, 0], [0, 0], [-1, 0]])
        G2 = unit * np.array([[-1, 0], [weight, 0], [1, 0]])
        yield Holds(ye.are_equivalent(NOISE_TWICE, G1, G2, tol) == expected, "as expected")
