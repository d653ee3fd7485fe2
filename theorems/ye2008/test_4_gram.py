"""§4: U₁ from the n × n Gram matrix."""

import numpy as np

from theorems.draws import datasets
from theorems.runner import Equal
from theorems.ye2008 import claim
from theorems.ye2008.proofs import DERIVATIONS
from theorems.ye2008.reference import Reference

gram = claim(
    "ye-gram",
    "§4",
    r"The Gram matrix gives the span of $U_1$ and the nonzero eigenvalues of $S_t$, with no "
    r"$d \times d$ matrix.",
)
gram.derive(DERIVATIONS["ye-gram"])


@gram.for_all(datasets())
def the_points_carry_eigenvectors_across(data):
    """With H the centred points as columns, HᵀHv = λv gives the eigenvector Hv/√λ of S_t."""
    reference, H = Reference(data), data.centred.T
    values, vectors = (part[..., ::-1][..., : reference.r] for part in np.linalg.eigh(H.T @ H))
    U1, error = H @ vectors / np.sqrt(values), reference.relative_error
    yield Equal(U1.T @ U1, np.eye(reference.r), "U₁ᵀU₁", error=error)
    yield Equal(U1 * values @ U1.T, data.total, "U₁Σ_rU₁ᵀ, and S_t", error=error * values[0])
