import numpy as np
import pytest

from dlfe import Criterion, Estimate, criterion, gradient_error, lda
from dlfe.examples import example_1

PROBLEM = example_1()


def spread(problem, A):
    """The variance kept."""
    return np.trace(A.T @ problem.total @ A)


def test_the_decorator_keeps_the_name_and_the_text():
    for declared in (criterion(spread), criterion(invariant=False)(spread), Criterion.of(spread)):
        assert (declared.name, declared.__name__) == ("spread", "spread")
        assert declared.__doc__ == "The variance kept."
        assert declared(PROBLEM, [1, 0]) == pytest.approx(2)
        assert declared.domain(PROBLEM, 1)
        assert declared.gradient_domain(PROBLEM)
        assert not declared.invariant
        assert not declared.stacked
    assert Criterion.of(lda) is lda
    assert repr(lda) == "<criterion lda>"


@pytest.mark.parametrize(
    "declared",
    [
        criterion(resolution=0.25)(spread),
        criterion(resolution=lambda problem, A: A.shape[1] / 4)(spread),
        criterion(resolution=0.125)(lambda problem, A: Estimate(spread(problem, A), 0.125)),
    ],
)
def test_a_declared_error_is_added_to_the_rounding(declared):
    estimate = declared.estimate(PROBLEM, [1, 0])
    assert estimate.value == pytest.approx(2)
    assert 0.25 < estimate.error < 0.25 + 1e-13


def test_rounding_is_relative_for_large_values_and_absolute_for_small_ones():
    zero, one, large = (
        Criterion(lambda *_, value=value: value).estimate(PROBLEM, [1, 0]).error
        for value in (0.0, 1.0, -1e6)
    )
    assert one / 2 < zero <= one
    assert large == pytest.approx(1e6 * one, abs=0)


def test_minus_infinity_is_exact():
    assert Criterion(lambda *_: -np.inf).estimate(PROBLEM, [1, 0]) == Estimate(-np.inf, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Criterion.of("lda"), "criterion must be a function"),
        (lambda: Criterion(spread, domain=None), "domain must be a function"),
        (lambda: Criterion(spread, solution=np.eye(2)), "solution must be a function"),
        (lambda: Criterion(spread, resolution=-1), "resolution is -1"),
        (lambda: gradient_error(Criterion(spread), PROBLEM, [1, 0]), "no gradient"),
    ],
)
def test_bad_declarations_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("factor", "error"), [(2, 0), (1, 0.5), (-2, 2)])
def test_gradient_error_tells_a_wrong_gradient(factor, error):
    declared = Criterion(spread, lambda P, A: (spread(P, A), factor * P.total @ A))
    assert gradient_error(declared, PROBLEM, [1, 3]) == pytest.approx(error, abs=1e-8)
