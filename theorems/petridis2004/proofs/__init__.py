"""The paper's proofs as derivations. `DERIVATIONS` has each under its claim's id."""

from theorems.derivation import Derivation
from theorems.petridis2004.proofs import (
    criteria,
    eigenvectors,
    equivalence,
    hierarchy,
    information,
    invariance,
    loss,
    negentropy,
)

DERIVATIONS = {
    value.id: value
    for module in (
        invariance,
        information,
        criteria,
        eigenvectors,
        hierarchy,
        negentropy,
        loss,
        equivalence,
    )
    for value in vars(module).values()
    if isinstance(value, Derivation)
}
