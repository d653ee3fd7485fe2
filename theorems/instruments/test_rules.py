"""The parts of the integration rules. Their margins are wide, so a fault in one can hide."""

from itertools import combinations
from types import SimpleNamespace

import numpy as np
from scipy.special import ndtr, stdtrit

from dlfe import BallProblem, GaussianProblem
from dlfe.arrays import EPS
from dlfe.measures.decisions import _contest
from dlfe.measures.gradients import _normals
from dlfe.measures.grid import lay_grid
from dlfe.measures.integrals import law_of
from dlfe.measures.panels import Panels, lobatto, refine
from dlfe.measures.sobol import sobol_integral, sobol_normals
from theorems.instruments import claim
from theorems.instruments.references import BIMODAL, PAIR, TRIPLE, mixing, product_of
from theorems.runner import AtMost, Equal, Holds, Less

rules = claim(
    "rules",
    statement="The integration rules place their nodes, and add up their errors, as their "
    "derivations require.",
)

# A few dozen roundings of well-conditioned numbers below 100.
ERROR = 2**12 * EPS
CROSSING = GaussianProblem(
    [0.2, 0.3, 0.5],
    [[0, 1, 0], [2, 0, 1], [1, 1, -1]],
    [np.diag([1, 4, 2]), mixing(3) @ mixing(3).T, np.diag([3, 1, 1])],
)


def in_working_coordinates(problem):
    law = law_of(problem)
    unmixing = np.linalg.inv(law.basis).T
    return law, problem.transform(unmixing, -law.origin @ unmixing)


@rules.example(CROSSING)
@rules.example(CROSSING.project(np.eye(3, 2)))
def an_overlap_is_the_geometric_mean_of_its_parts(problem):
    (law, working), n = in_working_coordinates(problem), problem.dimension
    bumps, x = law.sections(), np.linspace(-1, 2, n)
    parts = np.log(working.priors) + working.log_densities(x)[0]
    means = [np.mean(some) for size in range(n) for some in combinations(parts, size + 1)]
    z = np.linalg.solve(bumps.factors, x[:, None] - bumps.means.transpose(1, 0, 2))
    volumes = np.linalg.slogdet(np.sqrt(2 * np.pi) * bumps.factors).logabsdet
    yield Equal(bumps.log_masses[:, 0] - volumes - (z**2).sum(axis=(1, 2)) / 2, means, error=ERROR)
    yield Equal(bumps.fix(np.array([[0]]), x[None, :1]).size, 3 * (n - 1), "the overlaps left")


@rules.example(1e-9, 2)
@rules.example(0.5, 3)
def panels_cover_the_mass_at_each_parts_scale(negligible, width):
    parts = law_of(TRIPLE).parts()
    low, high = parts.extents(negligible)
    for end in (low, high):
        z = (end - parts.means[0]) / parts.spreads
        tails = np.exp(parts.log_masses - z * z / 2)
        yield Equal(3 * tails / negligible, 1.0, "each part's share", error=ERROR)
    panels, _ = parts.panels(np.array([negligible]), width)
    yield Equal(np.r_[panels.low, high.max()], np.r_[low.min(), panels.high], "no gaps")
    widths, inside = panels.high - panels.low, (panels.high > low) & (panels.low < high)
    yield Less(0.0, widths)
    yield AtMost(inside * widths / parts.spreads, width)


@rules.example()
def balls_are_cut_at_their_edges_and_where_they_meet():
    """The spheres meet in a circle of radius 12/5, which is 9/5 along the line of centres."""
    axis, first = np.array([5, 0, 12]) / 13, np.array([1, 2, 3])
    centres = [first, first + 5 * axis, first + 20 * axis]
    law = law_of(BallProblem([0.2, 0.3, 0.5], centres, [3, 4, 1], [0, 1, 1]))
    panels, chart = law.sections().panels(np.array([1e-9]), 0.5)
    ends, _ = chart(panels.line[:, None], np.linspace(panels.low, panels.high, 3, axis=1))
    x = law.origin[0] + law.basis[0, 0] * ends[:, 0]
    circle = 1 + axis[0] * 9 / 5 + axis[2] * 12 / 5 * np.array([-1, 1])
    yield Equal(x[panels.low % 1 == 0], [-2, -14 / 13, *circle, 4, 90 / 13, 100 / 13], error=ERROR)
    # Only where both overlap is a gap cut further, into pieces under a quarter of the radius 3.
    yield Equal(np.bincount(panels.low.astype(int)), [1, 1, 6, 1, 1, 1, 1])


@rules.example([BIMODAL], 0, 1e-9)
@rules.example([TRIPLE, PAIR], 0, 1e-4)
@rules.example([PAIR], 2, 1e-6)
@rules.example([PAIR], 0, 0.1)
def the_grids_step_follows_the_sharpest_part_along_each_axis(lines, noise, tol):
    """Along an axis, σ/h is ((2 − log error) / 8.2)^1.5, and the axes share half of `tol`."""
    law, working = in_working_coordinates(product_of(lines, noise).problem)
    precisions = np.linalg.inv(working.components.covariances).diagonal(axis1=1, axis2=2)
    error = min(tol / 2 / working.dimension, 0.01)
    steps = (8.2 / (2 - np.log(error))) ** 1.5 / np.sqrt(precisions.max(axis=0))
    grid = lay_grid(law, tol, False, np.inf)
    yield Equal(grid.volume / steps.prod(), 1.0, error=ERROR)
    yield Equal(np.diff(grid.x, axis=0), steps[-1], error=ERROR)
    for most in (grid.x.size, grid.x.size - 1):
        yield Holds((lay_grid(law, tol, False, most) is None) == (most < grid.x.size), "the limit")


@rules.example(-1.0, 2.5)
def a_cells_loss_is_read_from_its_bezier_points(low, high):
    law, working = in_working_coordinates(BIMODAL)
    weights, means, variances, labels = (part.ravel() for part in working.components)
    x, step = np.linspace(low, high, 9, retstep=True)
    offsets = x[:, None] - means
    parts = weights * np.exp(-(offsets**2) / variances / 2) / np.sqrt(2 * np.pi * variances)
    values, rises = np.array([parts, -parts * offsets / variances * step / 3]) @ np.eye(2)[labels]
    points = np.array([values[:-1], (values + rises)[:-1], (values - rises)[1:], values[1:]])
    losses = step * (points.max(axis=2, keepdims=True) - points).mean(axis=0)
    sections, panels = law.sections(), Panels.between(np.array([[low, high]]))
    winner, loss = _contest(sections, panels, sections.standardise(panels.line[None], x[:, None]))
    yield Equal(winner.ravel(), losses.argmin(axis=1))
    yield Equal(loss.ravel(), losses.min(axis=1), error=ERROR)


@rules.example(16)
def a_panels_error_is_its_last_three_coefficients(order):
    rule, coefficients = lobatto(order), np.cos(np.arange(order))
    values = np.polynomial.legendre.legval(2 * rule.nodes - 1, coefficients)
    found = np.ravel(rule.integrate(values[None], np.array([3.0])))
    return Equal(found, [3, 3 * abs(coefficients[-3:]).sum()], error=ERROR)


@rules.example([1e-1, 1e-2, 1e-3])
def bisection_reports_the_errors_of_the_panels_that_it_keeps(tols):
    """Here each panel's integral is its own error, so the two sums must agree."""

    def rule(origin, low, high):
        errors = (high - low) ** 3 / (low + 0.01)
        return errors, errors

    panels = Panels.between(np.array([[0, 1, 2.0], [0, 0.5, 3], [0, 1, 1.5]]))
    total, error = refine(rule, panels, np.array(tols), 1)
    yield Equal(total / error, 1.0, error=ERROR)
    yield AtMost(error, tols)


@rules.example(3, 64)
def each_shift_of_sobols_points_fills_every_stratum(n, count):
    normals = np.concatenate(
        [sobol_normals(n, start, start + count, 5).reshape(n, 5, -1) for start in (0, count)],
        axis=2,
    )
    cells = ndtr(normals) * 2**30
    yield Equal(np.sort(cells // (2**30 / (2 * count))) - np.arange(2 * count), 0.0)
    yield Equal(cells % 1, 0.5, "each is the middle of a cell", error=2**32 * EPS)
    digits = cells.astype(int)
    yield Equal(digits[..., 0] ^ digits[..., 1], 2**29, "unshifted, the second point is the centre")
    yield Equal(len(np.unique(normals)), normals.size, "no two shifts are alike")


@rules.example(4)
def the_fixed_draws_of_a_gradient_have_exact_moments(m):
    normals = _normals(m)
    yield Equal(normals.mean(axis=1), 0.0, error=ERROR, scale=1)
    yield Equal(np.cov(normals, bias=True), np.eye(m), error=ERROR)


@rules.example(0.5, 0.002)
@rules.example(40.0, 0.2)
def a_sampled_error_is_students_plus_an_allowance_for_the_unseen(height, tol):
    """Sampling stops at the first size that is within 95% of `tol`. Each risk is 2e-10."""

    def step(normals):
        return height * (normals.sum(axis=0) > 0.3)

    def sample(normals):
        return [(normals, np.ones((1, normals.shape[1])))] * 2

    law = SimpleNamespace(normals=3, weights=np.array([0.25, 0.75]), sampler=lambda: sample)
    found = sobol_integral(law, lambda _, normals: step(normals), tol)
    for size in (64, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072):
        means = step(sobol_normals(3, 0, size, 64)).reshape(64, size).mean(axis=1)
        unseen = -np.log(2e-10) * 0.75 * max(height, 1) / (64 * size)
        if (error := -stdtrit(63, 1e-10) * means.std(ddof=1) / 8 + unseen) <= 0.95 * tol:
            break
    yield Equal([found.value, found.error], [means.mean(), error], error=ERROR)
    yield Equal(found, height * ndtr(-0.3 / np.sqrt(3)), scale=height)
