"""§5.1, Relations between the ZIL, KAH and HOG models, with the proof in §A.5."""

import numpy as np
import sympy as sp

from dlfe import (
    GaussianProblem,
    exact,
    examples,
    is_hog,
    is_kah,
    is_kah_as_printed,
    is_sufficient,
    is_zil,
    source_subspace,
)
from dlfe.problems.finite import exact_rank
from theorems.draws import hog, homoscedastic, kah, problems, zil
from theorems.petridis2004 import claim
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.petridis2004.stored import OBLIQUE, definition_2
from theorems.quantities import rounding
from theorems.runner import Equal, Holds, Less

kah_is_zil = claim(
    "proposition-4-kah-zil",
    "§5.1, Prop. 4",
    r"A KAH problem is ZIL, under either complement: $p(s, \zeta \mid \omega_k) = "
    r"p(s \mid \omega_k)\, p(\zeta)$, so that "
    r"$p(\omega_k \mid s, \zeta) = p(\omega_k \mid s)$.",
)
kah_is_zil.derive(DERIVATIONS["proposition-4-kah-zil"])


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
    yield Equal(joint, source + noise[:, :1], "(A.35)", error=error)
    yield Holds(is_sufficient(problem, instance.source), "(A.37): the source keeps the posterior")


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
hog_is_kah_repaired.derive(DERIVATIONS["proposition-4-hog-kah-repaired"])


@hog_is_kah.counterexample(OBLIQUE, evidence="exact")
def the_only_euclidean_split_satisfies_9(problem):
    """The noise must be orthogonal to the difference of the means, which is then the source."""
    F = problem.means[1] - problem.means[0]
    return definition_2(problem, F, exact.euclidean_complement(F))


@hog_is_kah.search(hog().map(lambda instance: instance.problem))
def it_is_kah_as_printed(problem):
    return Holds(is_kah_as_printed(problem), "KAH with the Euclidean complement")


@hog_is_kah_repaired.for_all(hog(), evidence="exact")
def the_free_complement_satisfies_9(instance):
    problem = exact.Mixture(*instance.exact)
    noise = exact.euclidean_complement(problem.total - problem.within)
    yield Equal(noise.cols, instance.n - instance.d)
    yield from definition_2(problem, exact.best_complement(problem, noise), noise)


@hog_is_kah_repaired.for_all(homoscedastic())
def the_least_dimension_is_q(problem):
    q = exact_rank(problem.means - problem.means[0])
    yield Equal(source_subspace(problem).shape[1], q, "the least d, and q")
    yield Equal(is_kah(problem), q < problem.dimension, "KAH, q < n")


kah_characterised = claim(
    "kah-characterisation",
    "§5.1",
    "With a free complement, a ZIL problem is KAH if and only if the source is Gaussian in each "
    "class, and the noise is Gaussian and independent of source and class together.",
    uses=["proposition-4-kah-zil"],
)


@kah_characterised.for_all(zil() | kah())
def kah_is_a_gaussian_source_times_gaussian_noise(instance):
    unmixing = np.hstack([instance.source, instance.noise])
    latent, d = instance.problem.project(unmixing), instance.d
    means, covariances = latent.means.copy(), np.zeros_like(latent.covariances)
    covariances[:, :d, :d] = latent.covariances[:, :d, :d]
    means[:, d:], covariances[:, d:, d:] = latent.mean[d:], latent.total[d:, d:]
    x, _ = latent.sample(8, rng=0)
    logs = latent.log_densities(x)
    gap = np.abs(logs - GaussianProblem(latent.priors, means, covariances).log_densities(x)).max()
    error = rounding(instance, unmixing).error * (1 + np.abs(logs).max())
    relation = Equal if is_kah(instance.problem) else Less
    return relation(0.0, gap, "the gap to that product of Gaussians", error=error, scale=1)


hog_characterised = claim(
    "hog-characterisation",
    "§5.1",
    r"With a free complement and $K \le n$, the HOG problems are the KAH problems that have one "
    r"covariance and $K \le d + 1$. For $K > n$, no $d < n$ meets that bound.",
    uses=["proposition-4-hog-kah-repaired"],
)


@hog_characterised.for_all(hog(where=lambda sizes: sizes.n >= sizes.K), evidence="exact")
def k_less_one_dimensions_hold_the_source(instance):
    """The converse is immediate: Gaussian classes with one covariance are HOG."""
    problem = exact.Mixture(*instance.exact)
    noise = exact.euclidean_complement(problem.total - problem.within)
    noise = noise[:, : instance.n - instance.K + 1]
    source = exact.best_complement(problem, noise)
    yield Equal(source.cols, instance.K - 1, "d")
    yield from definition_2(problem, source, noise)


hierarchy_strict = claim(
    "hierarchy-strict",
    "§5.1, Fig. 4",
    r"With a free complement, (HOG with $q < n$) $\subsetneq$ KAH $\subsetneq$ ZIL, and some "
    "problems are in none.",
    uses=["proposition-4-hog-kah-repaired", "proposition-4-kah-zil"],
    extension=True,
)


@hierarchy_strict.example(examples.example_1(), (False, True, True))
@hierarchy_strict.example(examples.example_2(), (False, False, True))
@hierarchy_strict.example(GaussianProblem([0.5, 0.5], [0, 1], [1, 2]), (False, False, False))
def it_is_in_exactly_these_models(problem, expected):
    return Equal([is_hog(problem), is_kah(problem), is_zil(problem)], expected, "HOG, KAH, ZIL")


@hierarchy_strict.for_all((hog() | kah() | zil()).map(lambda i: i.problem) | problems())
def each_model_lies_in_the_next(problem):
    short = np.linalg.matrix_rank(problem.means - problem.means[0]) < problem.dimension
    yield Holds(is_kah(problem) or not (is_hog(problem) and short), "HOG with q < n is KAH")
    yield Holds(is_zil(problem) or not is_kah(problem), "KAH is ZIL")
