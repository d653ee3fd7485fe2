"""§4: U₁ from the n × n Gram matrix."""

import tracemalloc

import numpy as np
import sympy as sp

from dlfe import ye
from dlfe.arrays import EPS
from dlfe.exact import general_matrix
from theorems.runner import Equal, Less
from theorems.ye2008 import claim
from theorems.ye2008.instances import ANY_DATA
from theorems.ye2008.reference import Reference, labelled

gram = claim(
    "ye-gram",
    "§4",
    r"The Gram matrix gives the span of $U_1$ and the nonzero eigenvalues of $S_t$, with no "
    r"$d \times d$ matrix.",
)


@gram.identity([(3, (1, 2))])
def the_points_carry_eigenvectors_across(d, sizes):
    """With H the centred points as columns, S_tH = H(HᵀH): if HᵀHv = λv, then S_tHv = λHv."""
    data = labelled(general_matrix("a", sum(sizes), d), sizes)
    H, total = (matrix.applyfunc(sp.expand).to_DM() for matrix in (data.centred, data.total))
    return Equal((total * H).to_Matrix(), (H * (H.transpose() * H)).to_Matrix())


@gram.for_all(ANY_DATA)
def both_routes_decompose_the_total_scatter(data):
    reference = Reference(data)
    error = reference.relative_error
    for route in (ye.GramWhitening, ye.CovarianceWhitening):
        whitening = route(data)
        yield Equal(whitening.rank, reference.r, "rank S_t")
        families, T = ye.Families(whitening), whitening.lift(np.eye(reference.r))
        U1, values = families.range_basis, families.eigenvalues
        yield Equal(U1 @ U1.T, reference.range_projector, "the span of U₁", error=error)
        yield Equal(values / reference.total_eigenvalues, 1.0, "Σ_r", error=error)
        yield Equal(U1 * values @ U1.T, data.total, "U₁Σ_rU₁ᵀ", error=error * values[0])
        yield Equal(T.T @ data.total @ T, np.eye(reference.r), "TᵀS_tT", error=error)
        yield Equal(whitening.whitened_points(), reference.centred @ T, error=error)
        yield Equal(whitening.between_factor, data.between_factor @ T, error=error, scale=1)


@gram.example(2.0**-20, None, 2)
@gram.example(2.0**-25, None, 1)
@gram.example(2.0**-10, 2.0**-21, 2)
@gram.example(2.0**-10, 2.0**-19, 1)
def both_routes_count_the_rank_to_their_tolerance(thickness, tol, expected):
    """A flat rectangle along the diagonal, whose eigenvalues are in the ratio thickness²."""
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) @ [[1, 1], [thickness, -thickness]]
    for unit in (2.0**-60, 2.0**60):
        data = ye.Dataset(unit * corners, [0, 0, 1, 1])
        for route in (ye.GramWhitening, ye.CovarianceWhitening):
            yield Equal(route(data, tol).rank, expected)


@gram.example(64, 8192)
def needs_less_memory_than_a_square_matrix(n, d):
    """Point i is 1 on its own d/n coordinates, so every nonzero eigenvalue is d/n."""
    points = np.eye(n).repeat(d // n, axis=1)
    tracemalloc.start()
    families = ye.Families(ye.whiten(ye.Dataset(points, np.arange(n) % 3)))
    families.ye(families.reduced_solution(2), np.eye(2))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    yield Less(peak, d * d, "bytes at the peak, against one for each entry of S_t")
    yield Equal(families.eigenvalues, np.full(n - 1, d / n), error=(n + d) * EPS * d / n)
