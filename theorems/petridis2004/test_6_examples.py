"""§6, Examples."""

import numpy as np
import sympy as sp

import dlfe
from dlfe import Estimate, exact, examples, hda, lda, maximize, mmi
from dlfe.examples import angle_of, direction
from theorems.petridis2004 import claim
from theorems.petridis2004.draws import priors
from theorems.petridis2004.properties import splits_as_in_9
from theorems.runner import OPTIMISED, AtMost, Equal, Holds, Less

PRIOR = exact.general_priors(2)[0]
SOURCE, NOISE = (exact.examples.direction(sp.pi * quarters / 4) for quarters in (3, 1))
# The accuracy to which the reference values, and angles in units of π, are to be reproduced.
VALUE, ANGLE = 1e-8, 1e-5


@dlfe.criterion(invariant=True)
def minus_error(problem, A):
    return -dlfe.bayes_error(problem.project(A), tol=1e-12)


def reproduces(problem, table):
    """`table` has a row (criterion, best angle / π, accuracy of the angle, best value)."""
    for criterion, angle, accuracy, value in table:
        best = maximize(criterion, problem, 1)
        yield Equal(angle_of(best.matrix) / np.pi, Estimate(angle, accuracy), criterion.name)
        yield Equal(best.value, Estimate(value, VALUE), criterion.name, scale=1)


def all_at_the_source(*values):
    criteria = (lda, hda, mmi, minus_error)
    return [(c, 0.75, ANGLE, value) for c, value in zip(criteria, values, strict=True)]


def slope(criterion, problem):
    """The derivative in t = tan²(φ − 3π/4), which grows as the axis turns off the source."""
    t = sp.Symbol("t", positive=True)
    return sp.factor(criterion(problem, SOURCE + sp.sqrt(t) * NOISE).diff(t))


def lda_and_hda_peak_at_the_source(example):
    """For any prior, both are even about 3π/4, and fall strictly from there to π/4."""
    problem, turn = example(PRIOR), sp.Symbol("turn", real=True)
    left, right = (exact.examples.direction(3 * sp.pi / 4 + side * turn) for side in (1, -1))
    for covariance in (problem.total, *problem.covariances):
        yield Equal(
            sp.expand_trig((left.T * covariance * left - right.T * covariance * right)[0]), 0
        )
    for criterion in (exact.lda, exact.hda):
        yield Less(slope(criterion, problem), 0)


def all_three_find_the_source(problem):
    for criterion in (lda, hda, mmi):
        best = maximize(criterion, problem, 1, starts=2, blind=True)
        source = criterion.estimate(problem, direction(3 * np.pi / 4))
        yield Equal(criterion.estimate(problem, best.matrix), source, criterion.name, error=VALUE)


example_1 = claim(
    "example-1",
    "§6, Example 1",
    r"On the problem of Fig. 1, LDA fails: its maxima are near $0.54\pi$ and $0.96\pi$, not at "
    r"$3\pi/4$.",
    kind="error",
)
example_1_repaired = example_1.repaired(
    r"With the parameters as transcribed, LDA, HDA and MMI all find $3\pi/4$, for every prior.",
    uses=["figure-1-kah", "proposition-5", "one-source-suffices"],
)


@example_1.counterexample([-1, 8], evidence="exact")
@example_1.counterexample([-8, 1], evidence="exact")
def lda_is_as_high_at_a_stated_maximum(stated):
    """(−1, 8) lies at 0.540π, and (−8, 1) at 0.960π."""
    problem = exact.examples.example_1()
    return AtMost(*(sp.exp(exact.lda(problem, A)) for A in (SOURCE, sp.Matrix(stated))))


example_2_zil = claim(
    "example-2-zil",
    "§6, Fig. 6",
    r"The problem of Fig. 6 is ZIL with its source at $3\pi/4$, and is not KAH.",
)
example_2 = claim(
    "example-2",
    "§6, Example 2",
    r"On the problem of Fig. 6, HDA and LDA fail to find $3\pi/4$.",
    kind="error",
)
example_2_repaired = example_2.repaired(
    r"With the parameters as transcribed, LDA, HDA and MMI all find $3\pi/4$, for every prior.",
    uses=["example-2-zil", "proposition-2", "one-source-suffices"],
)


@example_2_zil.identity()
def both_classes_share_a_standard_normal_noise():
    problem, (s, zeta) = exact.examples.example_2(PRIOR), sp.symbols("s zeta", real=True)
    noise = sp.exp(-(zeta**2) / 2) / sp.sqrt(2 * sp.pi)
    on_the_source = sp.Matrix(problem.project(SOURCE).densities(sp.Matrix([s])))
    return Equal(sp.Matrix(problem.densities(s * SOURCE + zeta * NOISE)), on_the_source * noise)


@example_2_zil.for_all(priors)
def figure_6_is_zil_and_not_kah(prior):
    problem = examples.example_2(prior)
    yield Holds(dlfe.is_zil(problem) and dlfe.is_sufficient(problem, [-1, 1]), "ZIL")
    yield Holds(not dlfe.is_kah(problem), "not KAH")


@example_1.counterexample(exact.lda, exact.examples.example_1, evidence="symbolic")
@example_2.counterexample(exact.lda, exact.examples.example_2, evidence="symbolic")
@example_2.counterexample(exact.hda, exact.examples.example_2, evidence="symbolic")
def for_some_prior_it_stops_falling(criterion, example):
    """A maximum away from the source needs a point at which the slope is not negative."""
    return AtMost(0, slope(criterion, example(PRIOR)))


example_3 = claim(
    "example-3",
    "§6, Example 3",
    r"On the discs of Fig. 3, MMI finds the Bayes optimal angle $\pi/4$, while HDA and LDA fail, "
    r"with maxima near $0.43\pi$ and $0.88\pi$.",
    uses=["figure-3-zil", "proposition-2"],
)


@example_3.identity()
def only_the_source_separates_the_shadows():
    """The first disc's centre is 2 from the second's along the source, and 2 cos(turn) on an axis
    that is turned from it. Unit discs cast disjoint shadows only from 2 apart. The error is 0, and
    the information H(Ω), only if the shadows are disjoint."""
    first, second, third = (sp.sqrt(2) * sp.Matrix(c) for c in ([0, 1], [1, 2], [0, -1]))
    turn = sp.Symbol("turn", real=True)
    axis = exact.examples.direction(sp.pi / 4 + turn)
    yield Equal(sp.expand_trig(axis.dot(second - first)), 2 * sp.cos(turn))
    yield Equal(axis.dot(first - third).subs(turn, 0), 2)


@example_3.example(examples.example_3())
def hda_has_a_second_maximum_beside_that_of_lda(problem):
    below, at, above = (
        hda.estimate(problem, direction(np.pi * (0.8862755 + step))) for step in (-ANGLE, 0, ANGLE)
    )
    yield Less(below, at)
    yield Less(above, at)
    for criterion in (lda, hda):
        best = maximize(criterion, problem, 1).matrix
        yield Less(0, dlfe.bayes_error(problem.project(best)), f"{criterion.name} fails")


example_4_kah = claim(
    "example-4-kah",
    "§6, Fig. 9",
    r"The problem of Example 4 is KAH with its source at $3\pi/4$, and is not HOG.",
)
example_4 = claim(
    "example-4",
    "§6, Example 4",
    r"In Example 4 all three criteria find $3\pi/4$, so LDA can be Bayes optimal outside HOG.",
    uses=["example-4-kah", "proposition-5"],
)


@example_4_kah.identity()
def the_classes_agree_on_the_noise_axis():
    return splits_as_in_9(exact.examples.example_4(PRIOR), SOURCE, NOISE)


@example_4_kah.for_all(priors)
def example_4_is_kah_and_not_hog(prior):
    problem = examples.example_4(prior)
    yield Holds(dlfe.is_kah(problem) and not dlfe.is_hog(problem), "KAH, and not HOG")


# Information and error are cubically flat beside π/4 in Example 3, hence the wider angle.
example_3.example(
    examples.example_3(),
    [
        (lda, 0.8864842851, ANGLE, 0.5443653529),
        (hda, 0.4291759505, ANGLE, 0.6476601217),
        (mmi, 0.25, 1e-3, 0.6365141683),
        (minus_error, 0.25, 1e-3, 0),
    ],
)(reproduces)

for success, name, values in [
    (example_1_repaired, "example_1", (0.4054651081, 0.5493061443, 0.2338866056, -0.2181063558)),
    (example_2_repaired, "example_2", (0.7621400520, 1.1190232859, 0.3843909437, -0.1294957263)),
    (example_4, "example_4", (0.5108256238, 0.5697171416, 0.2633690094, -0.1988486505)),
]:
    build = getattr(examples, name)
    success.identity([(getattr(exact.examples, name),)])(lda_and_hda_peak_at_the_source)
    success.example(build(), all_at_the_source(*values))(reproduces)
    success.for_all(priors.map(build), instances=OPTIMISED)(all_three_find_the_source)
del success
