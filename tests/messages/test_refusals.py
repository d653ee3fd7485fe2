"""Each refusal of the criteria, measures, models and `dlfe.ye`: its whole text, and its edge."""

import re
from functools import partial

import numpy as np
import pytest

import dlfe
from dlfe import Criterion, FiniteProblem, GaussianProblem, MixtureProblem, ToleranceError, ye
from dlfe.criteria import literature
from dlfe.examples import example_1, example_2, example_3
from dlfe.measures.tolerance import check_met, check_size
from dlfe.ye.dataset import scatter

PLANE, MIXTURE, DISCS = example_1(), example_2(), example_3()
FLAT = FiniteProblem([[0, 0], [1, 0], [2, 0]], [[1 / 4, 0], [1 / 4, 0], [0, 1 / 2]])
POINTS, LABELS = [[0, 1, 0], [0, -1, 0], [1, 0, 0], [1, 0, 0]], [0, 0, 1, 1]
DATA = ye.Dataset(POINTS, LABELS)
FAMILIES = ye.Families(ye.whiten(DATA))
ONE, NAN = [1, 0, 0], [np.nan, 0]


def many(count, n):
    means = np.outer(np.arange(count), np.ones(n))
    return MixtureProblem(np.full(count, 1 / count), means, np.eye(n), np.arange(count) % 2)


def not_finite(name):
    return f"{name} has NaN or infinity at index [0]; give finite numbers"


def misshapen(name, shape, wanted):
    return f"{name} has shape {shape}; pass a {wanted} matrix, one column for each feature"


def dependent(name):
    return f"{name} has dependent columns; pass a matrix of full column rank"


def too_wide(count):
    return (
        f"n_features is {count}, but the between-class scatter has rank 1 (at most the number of "
        "classes less one); ask for 1 to 1, or use HDA or MMI for more"
    )


def beyond_the_rank(count):
    return (
        f"n_features is {count}, but S_t has rank 2; both families need a whole number from 1 to 2"
    )


NO_DENSITY = (
    "problem is a FiniteProblem, for which this measure is not defined; give a problem with a "
    "density, such as a GaussianProblem or a MixtureProblem"
)
SINGULAR = (
    "problem has a covariance that is singular along A, so the criterion is not finite; drop the "
    "directions in which a class does not vary"
)
NOT_FINITE_POINTS = (
    "points (X) contains NaN, infinity or values too large to square; drop or impute the missing "
    "values, or rescale"
)

CRITERIA = [
    (lambda: dlfe.hda(FLAT, [1, 0]), SINGULAR),
    (lambda: dlfe.hda.value_and_gradient(FLAT, np.eye(2, 1)), SINGULAR),
    (lambda: dlfe.lda.solution(FLAT, 1), SINGULAR),
    (
        lambda: literature.quadratic_information(FLAT, [1, 0]),
        "problem is a FiniteProblem, but only Gaussians and their mixtures have "
        "this in closed form",
    ),
    (lambda: Criterion(3), "criterion must be a function (problem, A) -> float, but is 3"),
    *(
        (
            lambda name=name, given=given: Criterion(len, **{name: given}),
            f"{name} must be a function, but is {given}; see help(Criterion)",
        )
        for name, given in [
            ("value_and_gradient", 3),
            ("solution", 3),
            ("gradient_domain", None),
            ("domain", None),
        ]
    ),
    (
        lambda: Criterion(len, resolution=np.inf),
        "resolution is inf; give a finite number >= 0, or a function",
    ),
    (lambda: dlfe.kumar_andreou(PLANE, [1, 0], NAN), not_finite("complement")),
    (
        lambda: dlfe.kumar_andreou(PLANE, [1, 0], []),
        "complement has 0 column(s), but A leaves n - m = 1",
    ),
    (
        lambda: dlfe.kumar_andreou(PLANE, [1, 0], [2, 0]),
        "[A, complement] has rank below its 2 column(s); drop each column that is zero or depends "
        "on the others",
    ),
]
MEASURES = [
    (lambda: dlfe.negentropy(FLAT), NO_DENSITY),
    (
        lambda: dlfe.gaussian_entropy(FLAT),
        "problem has a singular covariance, so its Gaussian entropy is -infinity; project it on "
        "the directions in which it varies",
    ),
    (lambda: dlfe.expectation(FLAT, lambda x: np.full(len(x), np.nan)), not_finite("f(x)")),
    (
        lambda: dlfe.expectation(FLAT, lambda x: x),
        "f(x) has shape (3, 2) for x of shape (3, 2); return one number for each row of x",
    ),
    (
        lambda: dlfe.bayes_error(many(101, 2)),
        "problem has 101 components, and the limit is 2000 on a line and 100 beyond; merge some, "
        "or project it on a line",
    ),
    (
        lambda: dlfe.bayes_error(many(3, 33)),
        "problem needs an integral in 33 dimensions, and the limit is 32; project it first",
    ),
    (
        lambda: dlfe.entropy(PLANE, 0),
        "tol must be a positive number, or None for the default, but is 0",
    ),
]
MODELS = [
    (lambda: dlfe.is_kah(DISCS, tol=1), "tol must be a number between 0 and 1, but is 1"),
    (
        lambda: dlfe.is_zil(DISCS),
        "problem is a BallProblem, but the smallest source is found only for Gaussians and their "
        "mixtures; test a given projection with is_sufficient(problem, A)",
    ),
]
DATA_SETS = [
    (
        lambda: ye.Dataset([["1"], ["2"]], [0, 1]),
        "points must be real numbers, not <U1; convert them first",
    ),
    (
        lambda: ye.Dataset(np.empty((2, 0)), [0, 1]),
        "points has shape (2, 0); pass an (n, d) array, one point a row",
    ),
    (
        lambda: ye.Dataset(POINTS, [0, 1]),
        "labels has shape (2,); pass one label for each of the 4 points",
    ),
    (
        lambda: ye.Dataset([[0], [1]], NAN),
        "labels contains NaN; drop the points that have no label",
    ),
    (
        lambda: ye.Dataset([[0]], [0]),
        "labels names only one class; pass points from at least two",
    ),
    (lambda: ye.Dataset([[np.inf], [np.inf]], [0, 1]), NOT_FINITE_POINTS),
    (lambda: ye.Dataset([[1e308], [-1e308]], [0, 1]), NOT_FINITE_POINTS),
    (lambda: ye.Dataset([[1e200, 0], [0, 1e200]], [0, 1]).total, NOT_FINITE_POINTS),
    (lambda: scatter(1e200 * np.array([[[1, 1]], [[1, -1]]])), NOT_FINITE_POINTS),
    (
        lambda: ye.whiten(ye.Dataset([[1], [1]], [0, 1])),
        "points (X) has no spread: every feature is constant or too small to square; pass "
        "features that vary, or rescale them",
    ),
    (lambda: ye.whiten(DATA, -1), "tol is -1; pass a relative tolerance in [0, 1), or None"),
    (lambda: ye.criterion(DATA, NAN), not_finite("G")),
    (lambda: ye.criterion(DATA, [1, 0]), misshapen("G", (2,), "(3, ℓ)")),
    (lambda: ye.are_equivalent(DATA, [1], ONE), misshapen("G1", (1,), "(3, ℓ)")),
    (lambda: ye.are_equivalent(DATA, ONE, np.eye(3)), misshapen("G2", (3, 3), "(3, 1)")),
    (
        lambda: ye.ulda(ye.Dataset([[1], [-1], [0]], [0, 0, 1])),
        "the class means coincide, so the between-class scatter has rank 0 and no direction "
        "separates them; use HDA or MMI, which see other differences",
    ),
    *((lambda count=count: ye.ulda(DATA, count), too_wide(count)) for count in (0, 2, 1.0)),
    *(
        (lambda count=count: FAMILIES.reduced_solution(count), beyond_the_rank(count))
        for count in (0, 3, 1.0)
    ),
    (lambda: FAMILIES.reduced_criterion(ONE), misshapen("X", (3,), "(2, ℓ)")),
    (lambda: FAMILIES.reduced_criterion([[1, 2], [2, 4]]), dependent("X")),
    (lambda: FAMILIES.ye(ONE, [1]), misshapen("Lambda", (3,), "(2, ℓ)")),
    (lambda: FAMILIES.ye([1, 0], [[1, 1]]), misshapen("Z", (1, 2), "(1, 1)")),
    (lambda: FAMILIES.ye(np.eye(2), [[1, 0], [1, 0]]), dependent("Z")),
    (lambda: FAMILIES.loog([1, 0], [1], [[1, 1]]), misshapen("Y", (1, 2), "(1, 1)")),
]
TOLERANCES = [
    (
        lambda: dlfe.bayes_error(MIXTURE, 1e-11),
        "tol=1e-11 is out of reach for an integral in 2 dimension(s); ask for 1e-10 or more",
    ),
    (
        lambda: dlfe.expectation(PLANE, lambda x: np.full(len(x), 100), 1e-10),
        "tol=1e-10 is out of reach for an integral in 2 dimension(s); ask for 1e-09 or more",
    ),
    (
        lambda: dlfe.expectation(many(3, 6), lambda x: np.sin(1e3 * x[:, 0]), 1e-5),
        "tol=1e-05 is out of reach of 4,194,304 draws from each component; ask for 3e-03 or more, "
        "or project the problem first",
    ),
    (
        lambda: check_met(dlfe.Estimate(1, 3e-9), 1e-9),
        "tol=1e-09 is below what rounding, or a rough integrand, allows here; ask for 6e-09 or "
        "more, or leave tol out",
    ),
    (
        lambda: dlfe.expectation(PLANE.project([1, 0]), lambda x: np.sin(1e9 * x), 1e-9),
        "tol cannot be met: the integrand is too rough, or its rounding errors are too large; ask "
        "for a larger tol",
    ),
]


@pytest.mark.parametrize(("call", "message"), CRITERIA + MEASURES + MODELS + DATA_SETS)
def test_bad_input_is_refused_with_its_cause_and_a_way_out(call, message):
    with pytest.raises(ValueError, match=f"^{re.escape(message)}$"):
        call()


@pytest.mark.parametrize(("call", "message"), TOLERANCES)
def test_a_tolerance_out_of_reach_is_refused_with_a_way_out(call, message):
    with pytest.raises(ToleranceError, match=f"^{re.escape(message)}$"):
        call()


def test_the_limits_themselves_are_allowed():
    check_size(100, 32)
    check_size(2000, 1)
    assert check_met(dlfe.Estimate(1, 1e-9), 1e-9).value == 1
    line = GaussianProblem([0.5, 0.5], [0, 1], 1)
    assert dlfe.mutual_information(line, 1e-13).error <= 1e-13
    assert ye.whiten(ye.Dataset([[0], [1]], [0, 1]), tol=0).rank == 1


def test_a_callable_with_no_name_is_called_by_its_type():
    assert repr(Criterion(partial(dlfe.lda))) == "<criterion partial>"


def test_all_features_need_no_complement():
    expected = -PLANE.priors @ np.linalg.slogdet(PLANE.covariances).logabsdet
    assert dlfe.kumar_andreou(PLANE, np.eye(2), []) == pytest.approx(expected)


def test_independence_does_not_depend_on_the_lengths_of_columns():
    assert FAMILIES.reduced_criterion(np.diag([1e-12, 1e12])) == pytest.approx(1)


@pytest.mark.parametrize(("given", "kept"), [("f4", "f4"), ("f8", "f8"), ("f2", "f8"), ("?", "f8")])
def test_floats_are_kept_without_a_copy(given, kept):
    points = np.array(POINTS, dtype=given)
    data = ye.Dataset(points, LABELS)
    assert data.points.dtype == kept
    assert (data.points is points) == (given == kept)


PUBLIC = [getattr(dlfe, name) for name in dlfe.measures.__all__ if name.islower()]
CALLS = [
    *(each for each in PUBLIC if each is not dlfe.expectation and "gradient" not in each.__name__),
    dlfe.is_zil,
    partial(dlfe.expectation, f=lambda x: x[:, 0]),
    partial(dlfe.is_sufficient, A=[1, 0]),
    partial(dlfe.information_and_gradient, A=[1, 0]),
    partial(dlfe.negentropy_and_gradient, A=[1, 0]),
    partial(dlfe.mmi, A=[1, 0]),
    partial(dlfe.maximize, dlfe.mmi, m=1, starts=1),
]


@pytest.mark.parametrize("call", CALLS)
def test_what_is_no_problem_is_named(call):
    with pytest.raises(TypeError, match="problem is a list; pass a dlfe problem"):
        call([])


@pytest.mark.parametrize("call", CALLS)
def test_numpys_error_settings_play_no_part(call):
    apart = MixtureProblem([0.2, 0.3, 0.5], [[0, 0], [1, 0], [90, 0]], np.eye(2), [0, 1, 1])
    expected = repr(call(apart))
    with np.errstate(all="raise"):
        assert repr(call(apart)) == expected
