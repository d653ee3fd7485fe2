"""Entropies, mutual information and negentropies, in nats. Numbers are the 2004 paper's."""

from collections.abc import Iterable, Sequence
from math import e, fsum, log, pi

import numpy as np
from scipy.special import entr

from dlfe.arrays import EPS, Array
from dlfe.estimate import Estimate
from dlfe.measures.gaussian_law import GaussianLaw
from dlfe.measures.grid import lay_grid
from dlfe.measures.integrals import SCHEMES, finite_sum, integral, joint_table, law_of
from dlfe.measures.laws import Law, condition, inverse
from dlfe.measures.line import equivocation_on_a_line
from dlfe.measures.tolerance import SMOOTH, check_met, check_tolerance
from dlfe.measures.two_gaussians import is_two_gaussians, two_gaussian_equivocation
from dlfe.problems import FiniteProblem, MixtureProblem, Problem

# A grid needs more points the more the parts differ in shape. Past these counts, by dimension,
# the other rules are quicker.
_GRID_POINTS = {1: 4e3, 2: 1.5e5, 3: 3e6, 4: 1e6}


def class_entropy(problem: Problem, tol: float | None = None) -> Estimate:
    """H(Ω), equation (11)."""
    value = -fsum(prior * log(prior) for prior in problem.priors.tolist())
    return check_met(Estimate(value, 4 * EPS * (1 + value)), tol)


def equivocation(problem: Problem, tol: float | None = None) -> Estimate:
    """H(Ω|X): the mean entropy of the posterior. It is kept within [0, H(Ω)]."""
    return check_met(_equivocation(problem, tol, class_entropy(problem)), tol)


def mutual_information(problem: Problem, tol: float | None = None) -> Estimate:
    """I(Ω; X) = H(Ω) - H(Ω|X), from the posterior. It is kept within [0, H(Ω)]."""
    prior = class_entropy(problem)
    return check_met(prior - _equivocation(problem, tol, prior), tol)


def _equivocation(problem: Problem, tol: float | None, prior: Estimate) -> Estimate:
    if isinstance(problem, FiniteProblem):
        joint = joint_table(problem)
        found = finite_sum(joint.sum(axis=0) * entr(joint / joint.sum(axis=0)))
    elif is_two_gaussians(problem):
        law = GaussianLaw(*problem.components)
        found = two_gaussian_equivocation(law, check_tolerance(tol, 1, SMOOTH))
    else:
        aim = check_tolerance(tol, problem.dimension, SMOOTH)
        quick = None
        if isinstance(problem, MixtureProblem) and problem.dimension == 1:
            quick = equivocation_on_a_line(problem.components, aim)
        found = quick or entropy_integral(law_of(problem), aim, of_posterior=True)
    return Estimate(min(max(found.value, 0), prior.value), found.error)


def posterior_entropy(joint: Array, _: Iterable[Array] = ()) -> Array:
    """p(x) times the entropy of p(class | x)."""
    return np.einsum("k...,k...->...", joint, np.log(joint.sum(axis=0) / joint))


def entropy(problem: Problem, tol: float | None = None) -> Estimate:
    """H(X), the integral of -p log p. For a finite problem it is the sum."""
    if isinstance(problem, FiniteProblem):
        return check_met(finite_sum(entr(joint_table(problem).sum(axis=0))), tol)
    return check_met(_entropy(law_of(problem), tol), tol)


def conditional_entropy(problem: Problem, tol: float | None = None) -> Estimate:
    """H(X|Ω): the classes' entropies, averaged."""
    if isinstance(problem, FiniteProblem):
        priors = problem.priors[:, None]
        return check_met(finite_sum(priors * entr(joint_table(problem) / priors)), tol)
    entropies = [_entropy(law_of(problem, k), tol) for k in range(problem.n_classes)]
    return check_met(_averaged(problem, entropies), tol)


def _entropy(law: Law, tol: float | None) -> Estimate:
    n = len(law.basis)
    if isinstance(law, GaussianLaw) and len(law.weights) == 1:
        value = n / 2 * log(2 * pi * e) + np.log(law.factors[0].diagonal()).sum()
        working = Estimate(value, law.rounding)
    else:
        working = entropy_integral(law, check_tolerance(tol, n, SMOOTH), of_posterior=False)
    return working + np.linalg.slogdet(law.basis).logabsdet


def entropy_integral(law: Law, tol: float, *, of_posterior: bool) -> Estimate:
    """H(Ω|X), or H(X) in the law's working coordinates."""
    integrand = posterior_entropy if of_posterior else density_entropy
    n = len(law.basis)
    if not isinstance(law, GaussianLaw):
        return integral(law, integrand, tol, SCHEMES.get(n))
    grid = lay_grid(law, tol, of_posterior, _GRID_POINTS.get(n, 0))
    if grid is None:
        control = None if of_posterior else _quadratic_form
        return integral(law, integrand, tol, SCHEMES.get(n), control)
    value = grid.volume * sum(integrand(grid.sections.joint(*at)).sum() for at in grid.batches())
    return Estimate(value, 0.75 * tol + law.rounding * max(1, abs(value)))


def _quadratic_form(normals: Array) -> Array:
    """Most of the spread of -log p over a part's draws. Its mean is 0."""
    return (normals * normals - 1).sum(axis=0) / 2


def density_entropy(joint: Array, _: Iterable[Array] = ()) -> Array:
    """-p(x) log p(x)."""
    density = joint.sum(axis=0)
    return -density * np.log(density)


def gaussian_entropy(problem: Problem, tol: float | None = None) -> Estimate:
    """H_g(X), equation (19): the entropy of the Gaussian with the same covariance."""
    return check_met(_gaussian_entropy(problem.total), tol)


def conditional_gaussian_entropy(problem: Problem, tol: float | None = None) -> Estimate:
    """H_g(X|Ω), equation (22)."""
    return check_met(_averaged(problem, list(map(_gaussian_entropy, problem.covariances))), tol)


def _gaussian_entropy(covariance: Array) -> Estimate:
    factor = check_nonsingular(covariance)
    terms = log(2 * pi * e) / 2 + np.log(factor.diagonal())
    rounding = 2 * EPS * float(condition(covariance, inverse(factor)))
    return finite_sum(terms) + Estimate(0, rounding)


def negentropy(problem: Problem, tol: float | None = None) -> Estimate:
    """J(X) = H_g(X) - H(X), which is (20) with the sign that makes it non-negative."""
    own = _entropy(law_of(problem), tol)
    return check_met(gaussian_entropy(problem) - own, tol)


def class_negentropies(problem: Problem, tol: float | None = None) -> tuple[Estimate, ...]:
    """J(X|ω_k) for each class, equation (23)."""
    entropies = [_entropy(law_of(problem, k), tol) for k in range(problem.n_classes)]
    return tuple(
        check_met(_gaussian_entropy(covariance) - own, tol)
        for covariance, own in zip(problem.covariances, entropies, strict=True)
    )


def conditional_negentropy(problem: Problem, tol: float | None = None) -> Estimate:
    """J(X|Ω), equation (24)."""
    return check_met(_averaged(problem, class_negentropies(problem, tol)), tol)


def _averaged(problem: Problem, per_class: Sequence[Estimate]) -> Estimate:
    terms = (prior * term for prior, term in zip(problem.priors, per_class, strict=True))
    return sum(terms, Estimate(0, 0))


def check_nonsingular(covariance: Array) -> Array:
    """Its Cholesky factor."""
    try:
        return np.linalg.cholesky(covariance).astype(float)
    except np.linalg.LinAlgError:
        raise ValueError(
            "problem has a singular covariance, so its Gaussian entropy is -infinity; "
            "project it on the directions in which it varies"
        ) from None
