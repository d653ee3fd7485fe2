"""The three models as hypotheses, and the matrices of which the derivations speak."""

# ruff: noqa: F403, F405

from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.scenes import Scenes, merging
from theorems.derivation.vocabulary import *

d, m = size("d"), size("m")
A, M, T = matrix("A", n, m), matrix("M", n, n), matrix("T", m, m)
F, F_c, G = matrix("F", n, d), matrix("F_c", n, n - d), matrix("G", n, d)
A_c = matrix("A_c", n, n - m)


def perpendicular(A: Term) -> Term:
    """The paper's Aᶜ."""
    return complement(A, X)


def completed(A: Term) -> Term:
    """The paper's Ã."""
    return beside(A, perpendicular(A))


def zil(G: Term) -> list[Term]:
    """Definition 3. Lemma 2's derivation shows that this is (17)."""
    return [full_rank(G), keeps_posterior(G)]


def shared_mean(F_c: Term) -> Term:
    return equal(F_c.T * mu_k, F_c.T * mu)


def shared_covariance(F_c: Term) -> Term:
    return equal(scatter(Sigma_k, F_c), scatter(Sigma, F_c))


def uncorrelated(F: Term, F_c: Term) -> Term:
    return vanishes(F.T * Sigma_k * F_c)


def kah(F: Term, F_c: Term) -> list[Term]:
    """Definition 2, with a free complement."""
    return [
        gaussian,
        full_rank(F),
        full_rank(beside(F, F_c)),
        shared_mean(F_c),
        uncorrelated(F, F_c),
        shared_covariance(F_c),
    ]


EQUAL_COVARIANCES = equal(Sigma_k, W)
HOG, KAH, ZIL = [gaussian, EQUAL_COVARIANCES], kah(F, F_c), zil(G)
DENSITIES = [regular, full_rank(A)]
GAUSSIAN = [gaussian, full_rank(A)]

LOSSY = on("finite", A=merging(m))

ZIL_READ = "ZIL is taken without d < n, which no step needs."
RANK_READ = "A has full column rank, as it has throughout the paper (§2.1)."
KAH_READ = "KAH is taken with any complement, and without d < n, which no step needs."


def around_source(family: str) -> Scenes:
    """Instances on which A spans the planted source and more, and so is optimal."""
    return on(family, A=extension(F, m) * T)


def by_symmetry(A: Term) -> list[Citation]:
    """The reasons for (14)."""
    return [definition(information(A)), facts.chain_rule_both_ways(A=A)]


def from_the_posterior(A: Term) -> list[Citation]:
    """(12) and (13)."""
    return [definition(information(A)), definition(equivocation(A))]
