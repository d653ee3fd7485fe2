"""Mutual information and the Bayes error, against SciPy's cubature and plain Monte Carlo."""

from functools import partial

import numpy as np
from scipy.integrate import cubature
from scipy.special import logsumexp, ndtri
from scipy.stats import multivariate_normal

import dlfe
from benchmarks.timing import timed

PROBLEMS = 21
CLASSES = 3
INFORMATION, ERROR = dlfe.mutual_information, dlfe.bayes_error
# (measure, dimension, tol, the tolerance of the reference value)
AGAINST_CUBATURE = [
    (INFORMATION, 1, 1e-10, 1e-13),
    (INFORMATION, 2, 1e-8, 1e-11),
    (INFORMATION, 3, 1e-5, 1e-8),
    (ERROR, 1, 1e-10, 1e-13),
    (ERROR, 2, 1e-7, 1e-10),
]
AGAINST_SAMPLING = [(measure, n, 1e-4) for measure in (INFORMATION, ERROR) for n in (4, 6)]
# Past this, cubature is stopped and counted as if it had finished.
MAX_SUBDIVISIONS = 2000
SAMPLES = 200_000
# Plain Monte Carlo gets the same confidence as dlfe's estimate: a risk of 1e-8.
QUANTILE = -ndtri(1e-8 / 2)


def random_classes(rng, n, classes):
    """Priors, means and covariances of overlapping classes of different shapes."""
    roots = rng.normal(size=(classes, n, n))
    covariances = roots @ roots.mT / n + 0.3 * np.eye(n)
    return rng.dirichlet(np.full(classes, 4.0)), rng.normal(size=(classes, n)), covariances


def random_problems(n):
    rng = np.random.default_rng(2004 + n)
    return [random_classes(rng, n, CLASSES) for _ in range(PROBLEMS)]


def ours(measure, tol, *parameters):
    return measure(dlfe.GaussianProblem(*parameters), tol)


def plain_integrand(measure, priors, means, covariances):
    """As one would first write it, with SciPy's densities and `logsumexp`."""
    classes = list(map(multivariate_normal, means, covariances))

    def integrand(x):
        logs = np.log(priors)[:, None] + [each.logpdf(x) for each in classes]
        total = logsumexp(logs, axis=0)
        if measure is ERROR:
            return np.exp(total) - np.exp(logs.max(axis=0))
        return (np.exp(logs) * (total - logs)).sum(axis=0)

    return integrand


def tuned_integrand(measure, priors, means, covariances):
    """As fast as we could make it, so that the ratio measures the rule and not the integrand."""
    whiten = np.linalg.inv(np.linalg.cholesky(covariances))
    log_peaks = np.log(priors) - np.linalg.slogdet(2 * np.pi * covariances).logabsdet / 2

    def integrand(x):
        z = whiten @ (x.T - means[:, :, None])
        joint = np.exp(np.maximum(log_peaks[:, None] - (z * z).sum(axis=1) / 2, -600))
        if measure is ERROR:
            return joint.sum(axis=0) - joint.max(axis=0)
        return (joint * np.log(joint.sum(axis=0) / joint)).sum(axis=0)

    return integrand


def by_cubature(integrand, measure, tol, priors, means, covariances):
    reach = 8 * np.sqrt(covariances.diagonal(axis1=1, axis2=2))
    found = cubature(
        integrand(measure, priors, means, covariances),
        (means - reach).min(axis=0),
        (means + reach).max(axis=0),
        atol=tol,
        rtol=0,
        max_subdivisions=MAX_SUBDIVISIONS,
    ).estimate
    return found if measure is ERROR else -priors @ np.log(priors) - found


def sampled_values(measure, priors, means, covariances):
    """The posterior's entropy or error at independent draws, in batches that fit the cache."""
    rng = np.random.default_rng(0)
    factors = np.linalg.cholesky(covariances)
    whiten = np.linalg.inv(factors)
    log_peaks = np.log(priors) - np.linalg.slogdet(covariances).logabsdet / 2
    values = []
    for counts in rng.multinomial(5000, priors, size=SAMPLES // 5000):
        for mean, factor, count in zip(means, factors, counts, strict=True):
            x = mean[:, None] + factor @ rng.standard_normal((len(mean), count))
            z = whiten @ (x - means[:, :, None])
            joint = np.exp(np.maximum(log_peaks[:, None] - (z * z).sum(axis=1) / 2, -600))
            p = joint / joint.sum(axis=0)
            values.append(1 - p.max(axis=0) if measure is ERROR else -(p * np.log(p)).sum(axis=0))
    return np.concatenate(values)


def cubature_row(measure, n, tol, fine):
    rows = []
    for parameters in random_problems(n):
        truth = ours(measure, fine, *parameters).value
        estimate, seconds = timed(partial(ours, measure, tol, *parameters))
        _, plain = timed(partial(by_cubature, plain_integrand, measure, tol, *parameters))
        value, tuned = timed(partial(by_cubature, tuned_integrand, measure, tol, *parameters))
        errors = abs(estimate.value - truth), abs(value - truth)
        rows.append((1e3 * seconds, plain / seconds, tuned / seconds, *errors))
    milliseconds, plain, tuned = np.median(rows, axis=0)[:3]
    our_error, their_error = np.max(rows, axis=0)[3:]
    return (
        f"| {measure.__name__} | {n} | {tol:g} | {milliseconds:.2f} | {plain:.0f}x | {tuned:.0f}x "
        f"| {our_error:.0e} | {their_error:.0e} |"
    )


def sampling_row(measure, n, tol):
    rows = []
    for parameters in random_problems(n):
        estimate, seconds = timed(partial(ours, measure, tol, *parameters))
        values, sampling = timed(partial(sampled_values, measure, *parameters))
        # It would take minutes to run this many, so the time is scaled up from SAMPLES.
        needed = (QUANTILE * values.std() / tol) ** 2
        rows.append((1e3 * seconds, sampling * needed / SAMPLES / seconds, estimate.error))
    milliseconds, ratio, _ = np.median(rows, axis=0)
    return (
        f"| {measure.__name__} | {n} | {tol:g} | {milliseconds:.0f} | {ratio:.0f}x "
        f"| {np.max(rows, axis=0)[2]:.1e} |"
    )


def print_table(columns, make_row, cases):
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for case in cases:
        print(make_row(*case), flush=True)


def main():
    print(f"Medians over {PROBLEMS} problems of {CLASSES} Gaussian classes; errors are the worst.")
    lead = ["Measure", "n", "tol", "dlfe (ms)"]
    ratios = ["Plain cubature", "Tuned cubature", "dlfe's error", "Cubature's error"]
    print_table(lead + ratios, cubature_row, AGAINST_CUBATURE)
    print_table([*lead, "Monte Carlo", "Reported error"], sampling_row, AGAINST_SAMPLING)


if __name__ == "__main__":
    main()
