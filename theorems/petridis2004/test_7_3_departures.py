"""§7.2 and §7.3: what a projection loses outside the models, and a tractable relative of MMI."""

import numpy as np

import dlfe
from dlfe import hda, lda, maximize
from theorems.draws import (
    SMALL,
    contenders,
    gaussians,
    homoscedastic,
    kah,
    lattices,
    problems,
    projection,
)
from theorems.laws import bayes_optimality
from theorems.petridis2004 import claim
from theorems.petridis2004.proofs import DERIVATIONS
from theorems.quantities import at_chance, bayes_error, contains, information, rounding
from theorems.runner import OPTIMISED, AtMost, Equal, Less

information_loss = claim(
    "information-loss-bounds-error",
    "§7.3",
    r"Let $\Delta P$ be the Bayes error that $A$ adds, and $\Delta I$ the information that it "
    r"loses. For any problem, $\Delta P \le \sqrt{\Delta I / 2}$.",
    extension=True,
)
information_loss.derive(DERIVATIONS["information-loss-bounds-error"])


def nearly_tight(tilt):
    """A loses all that there is: a posterior of ½ ± tilt. The ratio nears 1 as the tilt falls."""
    joint = np.array([[1 + 2 * tilt, 1 - 2 * tilt], [1 - 2 * tilt, 1 + 2 * tilt]]) / 4
    return dlfe.FiniteProblem([[0, 0], [0, 1]], joint)


@information_loss.for_all(problems(n=2), projection(), unless=at_chance)
@information_loss.for_all(lattices(), projection(), unless=at_chance)
@information_loss.example(nearly_tight(1 / 64), [1, 0])
def the_lost_information_bounds_the_added_error(problem, A):
    added = bayes_error(problem, A) - bayes_error(problem)
    squared = added * added
    total = information(problem)
    return AtMost(squared, (total - information(problem, A)) / 2, "ΔP² ≤ ΔI/2", scale=total.value)


hda_loss = claim(
    "hda-loss-bounds-information",
    "§7.3",
    r"Let $\Delta H$ be what $A$ loses of (27). For Gaussian classes, $\Delta I \le \Delta H / 2$.",
    extension=True,
)
hda_loss.derive(DERIVATIONS["hda-loss-bounds-information"])


@hda_loss.for_all(gaussians(n=SMALL), projection())
@hda_loss.for_all(
    gaussians(n=2, separation=(0.01, 0.1), equal_covariances=True),
    projection(),
    instances=OPTIMISED,
)
def the_loss_in_27_bounds_the_lost_information(problem, A):
    """The two sides meet as the classes merge."""
    loss = hda.estimate(problem, np.eye(problem.dimension)) - hda.estimate(problem, A)
    total = information(problem)
    return AtMost(total - information(problem, A), loss / 2, "ΔI ≤ ΔH/2", scale=total.value)


error_loss = claim(
    "error-loss-bound",
    "§7.2",
    r"For Gaussian classes in any dimension, $\Delta P \le \frac{1}{2} \sqrt{\Delta H}$. At an LDA "
    r"optimum under HOG, $\Delta H$ is the sum of the discarded $\log \lambda_i$.",
    extension=True,
)
error_loss.derive(DERIVATIONS["error-loss-bound"])


@error_loss.for_all(gaussians(n=2) | gaussians(K=2), projection(), unless=at_chance)
def the_loss_in_27_bounds_the_added_error(problem, A):
    added = bayes_error(problem, A) - bayes_error(problem)
    return AtMost(added, dlfe.error_loss_bound(problem, A), "ΔP ≤ ½√ΔH")


@error_loss.for_all(homoscedastic(), projection())
def lda_discards_the_small_eigenvalues(problem, A):
    optimum, values = maximize(lda, problem, A.shape[1]).matrix, dlfe.lda_eigenvalues(problem)
    loss = hda.estimate(problem, np.eye(problem.dimension)) - hda.estimate(problem, optimum)
    # An eigenvalue is known to the rounding of the largest one.
    discarded = np.log(values[A.shape[1] :]).sum() + values[0] * rounding(problem)
    return Equal(loss, discarded, scale=np.log(values[0]))


pairwise_optimal = claim(
    "pairwise-bound-optimal",
    "§7.3",
    r"Under KAH with $m \ge d$, every maximiser of the closed form "
    r"$\Phi(\mathrm{Bhattacharyya})$ is Bayes optimal.",
    extension=True,
)
pairwise_optimal.derive(DERIVATIONS["pairwise-bound-optimal"])


@dlfe.criterion(invariant=True)
def phi(problem, A):
    return dlfe.information_bounds(problem.project(A)).lower


@pairwise_optimal.for_all(kah(), contenders)
def it_peaks_on_the_supersets_of_the_source(instance, matrices):
    most = phi.estimate(instance.problem, instance.source)
    for A in matrices:
        relation = Equal if contains(A, instance.source) else Less
        yield relation(phi.estimate(instance.problem, A), most, "Φ, against the source's")


@pairwise_optimal.for_all(kah(n=SMALL), instances=OPTIMISED, unless=at_chance)
def its_optima_are_bayes_optimal(instance):
    return bayes_optimality(phi, instance.problem, instance.source, instance.m, starts=2)
