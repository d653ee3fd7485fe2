"""§5.1, Relations between the ZIL, KAH and HOG models, with the proof in §A.5."""

import numpy as np
import sympy as sp

from dlfe import exact, is_kah, is_kah_as_printed, is_sufficient, is_zil, source_subspace
from dlfe.problems.finite import exact_rank
from theorems.petridis2004 import claim
from theorems.petridis2004.draws import hog, homoscedastic, kah
from theorems.petridis2004.properties import splits_as_in_9
from theorems.petridis2004.quantities import rounding
from theorems.petridis2004.stored import OBLIQUE
from theorems.runner import Equal, Holds

kah_is_zil = claim(
    "proposition-4-kah-zil",
    "§5.1, Prop. 4",
    r"A KAH problem is ZIL: $p(s, \zeta \mid \omega_k) = p(s \mid \omega_k)\, p(\zeta)$, so that "
    r"$p(\omega_k \mid s, \zeta) = p(\omega_k \mid s)$.",
)


@kah_is_zil.identity([(1, 1), (2, 1), (1, 2), (2, 2)])
def a_class_density_factorises(d, rest):
    """(A.34) and (A.35), in logarithms."""
    s, zeta, mean, noise_mean = map(exact.general_matrix, "szmu", 2 * [d, rest], 4 * [1])
    own, shared = (L * L.T for L in (exact.general_factor("a", d), exact.general_factor("b", rest)))
    joint = exact.log_gaussian(s.col_join(zeta), mean.col_join(noise_mean), sp.diag(own, shared))
    apart = exact.log_gaussian(s, mean, own) + exact.log_gaussian(zeta, noise_mean, shared)
    return Equal(joint, apart)


@kah_is_zil.identity([(2,), (3,), (5,)])
def the_noise_cancels_from_the_posterior(K):
    """(A.36) and (A.37), for any values of p(s | class) and p(ζ)."""
    priors = exact.general_priors(K)
    source = sp.Matrix(sp.symbols(f"f:{K}", positive=True))
    noise = sp.Symbol("g", positive=True)
    yield Equal((source * noise).dot(priors), source.dot(priors) * noise)
    yield Equal(exact.posterior(priors, source * noise), exact.posterior(priors, source))


@kah_is_zil.for_all(kah())
def the_densities_factorise(instance):
    problem, unmixing = instance.problem, np.hstack([instance.source, instance.noise])
    x, _ = problem.sample(8, rng=0)
    source, noise = (
        problem.project(A).log_densities(x @ A) for A in (instance.source, instance.noise)
    )
    joint = problem.log_densities(x) - np.linalg.slogdet(unmixing).logabsdet
    error = (rounding(problem) + rounding(problem, unmixing)).error * (1 + np.abs(joint).max())
    yield Equal(joint, source + noise[:, :1], error=error)
    yield Holds(is_sufficient(problem, instance.source) and is_zil(problem), "ZIL")


hog_is_kah = claim(
    "proposition-4-hog-kah",
    "§5.1, Prop. 4",
    r"A HOG problem is KAH, with the Euclidean complement $F^c$ and $d = \min(K - 1, n)$.",
    kind="convention",
)
hog_is_kah_repaired = hog_is_kah.repaired(
    r"Let $q$ be the rank of $\Sigma - W$. With a free complement, a HOG problem is KAH if and "
    "only if $q < n$, and the least $d$ is $q$."
)


@hog_is_kah.counterexample(OBLIQUE, evidence="exact")
def the_only_euclidean_split_satisfies_9(problem):
    """The noise must be orthogonal to the difference of the means, which is then the source."""
    F = problem.means[1] - problem.means[0]
    return splits_as_in_9(problem, F, exact.euclidean_complement(F))


@hog_is_kah.counterexample(OBLIQUE.numeric())
@hog_is_kah.search(hog().map(lambda instance: instance.problem))
def it_is_kah_as_printed(problem):
    return Holds(is_kah_as_printed(problem), "KAH with the Euclidean complement")


@hog_is_kah_repaired.for_all(hog(), evidence="exact")
def the_free_complement_satisfies_9(instance):
    problem = exact.Mixture(*instance.exact)
    noise = exact.euclidean_complement(problem.total - problem.within)
    yield Equal(noise.cols, instance.n - instance.d)
    yield from splits_as_in_9(problem, exact.best_complement(problem, noise), noise)


@hog_is_kah_repaired.for_all(homoscedastic())
def the_least_dimension_is_q(problem):
    q = exact_rank(problem.means - problem.means[0])
    yield Equal(source_subspace(problem).shape[1], q)
    yield Equal(is_kah(problem), q < problem.dimension, "KAH, q < n")


@hog_is_kah_repaired.for_all(kah())
def orthogonal_axes_reconcile_the_two_readings(instance):
    unmixed = instance.problem.project(np.hstack([instance.source, instance.noise]))
    yield Holds(is_kah_as_printed(unmixed), "as printed, in the coordinates (s, ζ)")
    orthogonal = not (instance.source.T @ instance.noise).any()
    yield Holds(is_kah_as_printed(instance.problem) or not orthogonal, "as printed, if orthogonal")
