"""Each ball must contain the closed form, agree with the floats, and be narrow."""

import mpmath
import numpy as np
import pytest
import sympy as sp
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

import dlfe
from dlfe import certified, exact, examples
from dlfe.certified import entropies, errors
from dlfe.certified.line import window
from theorems.petridis2004.stored import DISCS, equally_likely, shifted_and_stretched

NARROW = 1e-10
seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)


@st.composite
def mixtures(draw):
    labels = draw(st.sampled_from([(0, 1), (0, 1, 2), (0, 1, 1), (0, 0, 1, 1)]))
    counts = [draw(st.integers(1, 9)) for _ in labels]
    entries, scales = st.integers(-3, 3), st.integers(1, 3)
    factors = [sp.Matrix([[draw(scales), 0], [draw(entries), draw(scales)]]) for _ in labels]
    return exact.Mixture(
        [sp.Rational(count, sum(counts)) for count in counts],
        [[draw(entries) + sp.Rational(j, 7), draw(entries)] for j in range(len(labels))],
        [L * L.T for L in factors],
        labels,
    )


def reference(expression):
    return arb(str(sp.N(expression, 30)))


def agrees(ball, estimate):
    return ball.rad() < NARROW and ball.overlaps(arb(estimate.value, estimate.error))


def twins(variance):
    """One Gaussian in two parts, whose entropy is therefore integrated."""
    return exact.Mixture([sp.Rational(1, 3), sp.Rational(2, 3)], [[0], [0]], 2 * [[variance]])


UNEQUAL = exact.Mixture([sp.Rational(1, 4), sp.Rational(3, 4)], [[0, 1], [2, 1]], 2 * [sp.eye(2)])


def closed_forms_enclosed(tolerance):
    # The narrow density exceeds 1 at the window's ends, where −f log f is then negative.
    for variance in (1, 10**6, sp.Rational(1, 10**30)):
        ball = certified.entropy(certified.feature(twins(variance), [1]), tolerance)
        assert ball.is_finite()
        yield reference(exact.gaussian_entropy(sp.Matrix([variance]))) in ball
    error = reference(exact.homoscedastic_bayes_error(UNEQUAL))
    yield error in certified.bayes_error(certified.feature(UNEQUAL, [1, 0]), tolerance)
    yield error in certified.bayes_error_in_a_plane(UNEQUAL, tolerance)


@pytest.mark.parametrize("tolerance", [0.1, 1e-3, 1e-13])
def test_closed_forms_are_enclosed_at_any_tolerance(tolerance):
    assert all(closed_forms_enclosed(tolerance))


def test_a_short_window_is_made_up_for_by_the_tails_alone(monkeypatch):
    for module in (entropies, errors):
        monkeypatch.setattr(module, "window", lambda parts, _: window(parts, 0.1))
    assert all(closed_forms_enclosed(1e-13))
    for module in (entropies, errors):
        monkeypatch.setattr(module, "_tails", lambda *_: arb(0))
    assert not any(closed_forms_enclosed(1e-13))


@pytest.mark.parametrize("variance", [1, 100, sp.Rational(1, 10**4)])
@pytest.mark.parametrize(("low", "high"), [(-1, 3), (0.5, 1), (-9, 0)])
def test_the_entropy_of_the_tails_is_enclosed(variance, low, high):
    """With one part the upper end is attained, so no term of it can be too small."""
    deviation = mpmath.sqrt(mpmath.mpf(variance))
    ((part,),) = certified.feature(exact.Mixture([1], [[0]], [[variance]]), [1])

    def integrand(z):
        return -mpmath.npdf(z) * mpmath.log(mpmath.npdf(z) / deviation)

    truth = float(mpmath.quad(integrand, [-40, low]) + mpmath.quad(integrand, [high, 40]))
    ball = entropies._tails([part], low * part.deviation, high * part.deviation)
    assert ball.lower() < truth
    assert float(ball.upper()) == pytest.approx(truth, abs=1e-7)


@seeded
@given(mixtures(), st.fractions(0, 1, max_denominator=12))
def test_the_measures_agree_with_the_floats(problem, angle):
    line = certified.along(problem, angle)
    projected = problem.numeric().project(examples.direction(np.pi * float(angle)))
    for name in ("entropy", "mutual_information", "negentropy", "bayes_error"):
        ball = getattr(certified, name)(line)
        assert agrees(ball, getattr(dlfe, name)(projected, tol=1e-10) + dlfe.Estimate(0, 1e-14))


@seeded
@given(mixtures(), st.fractions(0, 1, max_denominator=12))
def test_a_ball_of_angles_holds_the_values_at_its_ends(problem, angle):
    angles = arb(float(angle), 2**-12)
    for measure in (certified.bayes_error, certified.mutual_information, certified.negentropy):
        wide = measure(certified.along(problem, angles), 1e-7)
        assert wide.is_finite()
        for end in (angles.lower(), angles.upper()):
            assert measure(certified.along(problem, end), 1e-9).mid() in wide


def test_an_angle_too_wide_for_a_positive_variance_says_nothing():
    problem = exact.Mixture(2 * [sp.S.Half], [[0, 0], [1, 0]], 2 * [[[9, 8], [8, 8]]])
    line = certified.along(problem, arb(0.5, 0.5))
    for measure in (certified.bayes_error, certified.mutual_information, certified.negentropy):
        assert not measure(line).is_finite()


def test_equal_classes_have_the_error_of_guessing():
    error = certified.bayes_error(certified.feature(equally_likely([0], [0], [0]), [1]))
    assert error.rad() < NARROW
    assert reference(sp.Rational(2, 3)) in error


def test_the_error_in_a_plane_agrees_with_the_floats():
    priors, spreads = [sp.Rational(2, 5), sp.Rational(3, 5)], [sp.diag(2, 3), sp.diag(2, 1)]
    for problem in (shifted_and_stretched(2), exact.Mixture(priors, [[1, 1], [-1, 0]], spreads)):
        estimate = dlfe.bayes_error(problem.numeric(), tol=1e-10)
        assert agrees(certified.bayes_error_in_a_plane(problem), estimate)


@seeded
@given(mixtures())
def test_no_angle_beats_a_peak(problem):
    numeric = problem.numeric()
    for find, criterion in ((certified.lda_peak, dlfe.lda), (certified.hda_peak, dlfe.hda)):
        angle, value = find(problem)
        assert agrees(value, criterion.estimate(numeric, examples.direction(np.pi * float(angle))))
        for other in np.linspace(0, np.pi, 60):
            score = criterion.estimate(numeric, examples.direction(other))
            assert not value < score.value - score.error


def test_peaks_on_the_axes_and_past_a_lower_peak():
    assert certified.lda_peak(shifted_and_stretched(2)).angle == 0
    assert certified.hda_peak(shifted_and_stretched(2)).angle == 0.5
    assert abs(certified.hda_peak(DISCS).angle - 0.43) < 0.01


def test_the_angles_that_remain_hold_every_solution():
    angles = certified.angles_unless(lambda angle: (3 * angle).sin_pi() != 0)
    for thirds in range(4):
        assert any(angle.overlaps(arb(thirds) / 3) for angle in angles)
    assert sum(2 * angle.rad() for angle in angles) < 0.02
    everything = certified.angles_unless(lambda _: False, halvings=3)
    assert all(any(x in angle for angle in everything) for x in np.linspace(0, 1, 65).tolist())


def test_an_exact_number_is_enclosed():
    number = sp.Rational(1, 3) - 2 * sp.sqrt(3) * sp.log(5) + 1 / sp.log(2)
    assert reference(number) in certified.enclose(number)
    assert certified.enclose(number).rad() < NARROW


CROSS = exact.Mixture(2 * [sp.S.Half], 2 * [[0, 0]], [sp.diag(1, 2), sp.diag(2, 1)])


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: certified.enclose(0.5), "cannot be enclosed"),
        (lambda: certified.enclose(sp.sqrt(2) * 0.5), "cannot be enclosed"),
        (lambda: certified.feature(UNEQUAL, [0.5, 1]), "cannot be enclosed"),
        (lambda: certified.feature(exact.Mixture([1, 1], [[0], [1]], [[1], [1]]), [1]), "sum to 1"),
        (lambda: certified.hda_peak(exact.Mixture([1, 1], CROSS.means, CROSS.spreads)), "sum to 1"),
        (lambda: certified.entropy(certified.feature(CROSS, [1, 0]), 0), "between 0 and 1"),
        (lambda: certified.along(shifted_and_stretched(3), 0), "2 dimensions"),
        (lambda: certified.lda_peak(CROSS), "no peak"),
        (lambda: certified.hda_peak(CROSS), "too close"),
        (lambda: certified.bayes_error_in_a_plane(CROSS), "one variance and two means"),
    ],
)
def test_what_cannot_be_certified_is_refused(misuse, message):
    with pytest.raises((TypeError, ValueError), match=message):
        misuse()
