"""§6, Examples."""

from functools import reduce

import numpy as np
import sympy as sp
from flint import arb

import dlfe
from dlfe import certified, exact, examples, hda, lda, maximize, mmi
from dlfe.examples import angle_of, direction
from theorems.draws import priors
from theorems.petridis2004 import claim
from theorems.petridis2004.optima import shadow_distances
from theorems.petridis2004.stored import DISCS, NOISE, PRIOR, SOURCE, definition_2
from theorems.runner import OPTIMISED, AtMost, Equal, Holds, Less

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
example_2_mirrored = claim(
    "example-2-mirrored",
    "§6, Example 2",
    r"With the extra cluster's mean negated, the class means coincide and LDA is 0 at every angle, "
    r"so it fails as the paper says. HDA still finds $3\pi/4$, for every prior.",
    extension=True,
)
example_3 = claim(
    "example-3",
    "§6, Example 3",
    r"On the discs of Fig. 3, MMI finds the Bayes optimal angle $\pi/4$, while HDA and LDA fail, "
    r"with maxima near $0.43\pi$ and $0.88\pi$. HDA is (27).",
    uses=["figure-3-zil", "proposition-2"],
)
example_4_kah = claim(
    "example-4-kah",
    "§6, Fig. 9",
    r"The problem of Example 4 is KAH with its source at $3\pi/4$, under either complement. It is "
    "not HOG.",
)
example_4 = claim(
    "example-4",
    "§6, Example 4",
    r"In Example 4 all three criteria find $3\pi/4$, so LDA can be Bayes optimal outside HOG.",
    uses=["example-4-kah", "proposition-5"],
)


def slope(criterion, problem):
    """The derivative in t = tan²(φ − 3π/4), which grows as the axis turns off the source.

    (9) holds for these problems' moments, so both criteria are even about 3π/4.
    """
    t = sp.Symbol("t", positive=True)
    return sp.factor(criterion(problem, SOURCE + sp.sqrt(t) * NOISE).diff(t))


@example_1.counterexample(evidence="symbolic")
def some_parameters_give_lda_two_maxima():
    """Two strict maxima have two minima between them, so the slope vanishes in four directions."""
    x, y = sp.symbols("x y", real=True)
    total, within = (exact.volume(sp.Matrix([x, y]), exact.general_symmetric(c, 2)) for c in "tw")
    # The slope of total / within along the unit circle, times within².
    turned = [x * form.diff(y) - y * form.diff(x) for form in (total, within)]
    numerator = sp.cancel((turned[0] * within - total * turned[1]) / (x**2 + y**2))
    directions = sp.Poly(numerator, x, y).total_degree()
    return AtMost(4, directions, "the directions in which (8) is stationary, for any Σ and W")


@example_1.counterexample([-1, 8], evidence="exact")
@example_1.counterexample([-8, 1], evidence="exact")
def lda_is_as_high_at_a_stated_maximum(stated):
    """(−1, 8) lies at 0.540π, and (−8, 1) at 0.960π."""
    problem = exact.examples.example_1()
    ratios = (sp.exp(exact.lda(problem, A)) for A in (SOURCE, sp.Matrix(stated)))
    return AtMost(*ratios, "the ratio in (8) at 3π/4, against a stated maximum")


@example_1.counterexample(exact.lda, exact.examples.example_1, evidence="symbolic")
@example_2.counterexample(exact.lda, exact.examples.example_2, evidence="symbolic")
@example_2.counterexample(exact.hda, exact.examples.example_2, evidence="symbolic")
def for_some_prior_it_stops_falling(criterion, example):
    """A maximum away from the source needs a point at which the slope is not negative."""
    return AtMost(0, slope(criterion, example(PRIOR)), "the slope away from 3π/4")


@example_2_mirrored.identity()
def with_the_other_sign_only_lda_fails():
    problem = exact.examples.example_2(PRIOR, mirrored=True)
    yield Equal(*problem.means, "the class means")
    yield Equal(problem.total, problem.within, "Σ and W, so that (8) is 0")
    yield from definition_2(problem, SOURCE, NOISE)
    yield Less(slope(exact.hda, problem), 0, "HDA's slope away from 3π/4")


@example_1_repaired.step([(exact.examples.example_1,)])
@example_2_repaired.step([(exact.examples.example_2,)])
@example_4.step([(exact.examples.example_4,)])
def lda_and_hda_fall_strictly_from_the_source(example):
    problem = example(PRIOR)
    yield from definition_2(problem, SOURCE, NOISE)
    for criterion in (exact.lda, exact.hda):
        yield Less(slope(criterion, problem), 0, "the slope away from 3π/4")


@example_1_repaired.for_all(priors.map(examples.example_1), instances=OPTIMISED)
@example_2_repaired.for_all(priors.map(examples.example_2), instances=OPTIMISED)
@example_4.for_all(priors.map(examples.example_4), instances=OPTIMISED)
def no_search_beats_the_source(problem):
    for criterion in (lda, hda, mmi):
        found = maximize(criterion, problem, 1, starts=2, blind=True).matrix
        scores = (criterion.estimate(problem, A) for A in (found, direction(3 * np.pi / 4)))
        yield AtMost(*scores, criterion.name)


# The best values of LDA, HDA, MMI and minus the Bayes error, and their angles in units of π.
VALUES_1 = "0.4054651081", "0.5493061443", "0.2338866056", "-0.2181063558"
VALUES_2 = "0.7621400520", "1.1190232859", "0.3843909437", "-0.1294957263"
VALUES_3 = "0.5443653529", "0.6476601217", "0.6365141683", "0"
VALUES_4 = "0.5108256238", "0.5697171416", "0.2633690094", "-0.1988486505"
ANGLES_3, AT_THE_SOURCE = ("0.8864842851", "0.4291759505", "0.25", "0.25"), 4 * ("0.75",)


def round_to(maxima, angles, values):
    for found, decimals in zip(maxima, zip(angles, values, strict=True), strict=True):
        for ball, decimal in zip(found, decimals, strict=True):
            gap = abs(certified.enclose(ball) - certified.enclose(sp.Rational(decimal)))
            yield Less(gap, sp.Rational(5, 10**11), f"the distance from {decimal}")


@example_1_repaired.example(exact.examples.example_1(), VALUES_1, evidence="certified")
@example_2_repaired.example(exact.examples.example_2(), VALUES_2, evidence="certified")
@example_4.example(exact.examples.example_4(), VALUES_4, evidence="certified")
def the_maxima_round_to_these(problem, values):
    """All clusters share one independent noise, so by Lemma 2 and (A.12) no axis has more
    information than the source, or less error."""
    clusters = exact.Mixture(problem.weights, problem.centres, problem.spreads)
    yield from definition_2(clusters, SOURCE, NOISE)
    angle, line = sp.Rational(3, 4), certified.feature(problem, SOURCE)
    maxima = [certified.lda_peak(problem), certified.hda_peak(problem)]
    maxima += [(angle, certified.mutual_information(line)), (angle, -certified.bayes_error(line))]
    yield from round_to(maxima, AT_THE_SOURCE, values)


@example_3.example(evidence="certified")
def on_the_discs_the_maxima_round_to_these():
    """Disjoint shadows leave no error and have the information H(Ω), which no axis can better."""
    angle = sp.Rational(1, 4)
    first, *others = (exact.examples.direction(sp.pi * angle).dot(c) for c in DISCS.centres)
    yield AtMost(2, [abs(other - first) for other in others], "the shadows are disjoint")
    peaks = [certified.lda_peak(DISCS), certified.hda_peak(DISCS)]
    for peak in peaks:
        yield Less(reduce(arb.min, shadow_distances(peak.angle)), 2, "two shadows overlap")
    maxima = [*peaks, (angle, exact.class_entropy(DISCS)), (angle, 0)]
    yield from round_to(maxima, ANGLES_3, VALUES_3)


@example_2_zil.identity()
def both_classes_share_a_standard_normal_noise():
    problem, (s, zeta) = exact.examples.example_2(PRIOR), sp.symbols("s zeta", real=True)
    noise = sp.exp(-(zeta**2) / 2) / sp.sqrt(2 * sp.pi)
    on_the_source = sp.Matrix(problem.project(SOURCE).densities(sp.Matrix([s])))
    yield Equal(sp.Matrix(problem.densities(s * SOURCE + zeta * NOISE)), on_the_source * noise)
    # The logarithm of a Gaussian density is a quadratic.
    bend = sp.log(on_the_source[1]).diff(s, 3).subs(s, 0)
    yield Less(0, abs(sp.simplify(bend)), "the second class is not Gaussian")


@example_2_zil.example(examples.example_2())
def figure_6_is_zil_and_not_kah(problem):
    yield Holds(dlfe.is_zil(problem) and dlfe.is_sufficient(problem, [-1, 1]), "ZIL")
    yield Holds(not dlfe.is_kah(problem), "not KAH")


@example_3.step()
def only_the_source_separates_the_shadows():
    """The first disc's centre is 2 from the second's along the source, and 2 cos(turn) on an axis
    that is turned from it. Unit discs cast disjoint shadows only from 2 apart. The error is 0, and
    the information H(Ω), only if the shadows are disjoint."""
    first, second, third = DISCS.centres
    turn = sp.Symbol("turn", real=True)
    axis = exact.examples.direction(sp.pi / 4 + turn)
    yield Equal(sp.expand_trig(axis.dot(second - first)), 2 * sp.cos(turn))
    yield Equal(axis.dot(first - third).subs(turn, 0), 2)


@example_3.example(examples.example_3(), hda, 0.43)
@example_3.example(examples.example_3(), lda, 0.88)
def it_fails_at_the_printed_angle(problem, criterion, printed):
    """The paper gives two decimals, and does not say whether it rounds or cuts them."""
    optimum = maximize(criterion, problem, 1).matrix
    yield Less(abs(angle_of(optimum) / np.pi - printed), 0.01, "the angle's distance, over π")
    yield Less(0, dlfe.bayes_error(problem.project(optimum)), "the Bayes error")


@example_4_kah.identity()
def the_classes_differ_on_the_source_alone():
    problem = exact.examples.example_4(PRIOR)
    yield from definition_2(problem, SOURCE, NOISE)
    yield Less(*(exact.volume(SOURCE, S) for S in problem.covariances), "not HOG")


@example_4_kah.example(examples.example_4())
def example_4_is_kah_and_not_hog(problem):
    return Holds(dlfe.is_kah(problem) and not dlfe.is_hog(problem), "KAH, and not HOG")
