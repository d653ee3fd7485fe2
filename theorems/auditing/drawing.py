"""A picture of a counterexample in the plane."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from dlfe import Criterion, Problem, bayes_error
from dlfe.arrays import Array
from dlfe.examples import angle_of, direction

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_STYLES = {"A": ("black", "-"), "source": ("grey", "--")}


def draw(problem: Problem, criterion: Criterion, arrays: Mapping[str, Array]) -> "Figure":
    """The classes, then the criterion and the Bayes error against the angle of one feature."""
    check_drawable(problem)
    from matplotlib import pyplot

    figure, (plane, scores, errors) = pyplot.subplots(1, 3, figsize=(12, 3.8), layout="constrained")
    marked = {name: angle_of(A) for name, A in arrays.items() if name in _STYLES}
    _draw_classes(plane, problem)
    angles = np.union1d(np.linspace(0, np.pi, 181), list(marked.values()))
    with np.errstate(all="ignore"):
        scores.plot(angles / np.pi, [criterion(problem, direction(a)) for a in angles])
    errors.plot(
        angles / np.pi, [bayes_error(problem.project(direction(a)), tol=1e-7).value for a in angles]
    )
    scores.set_title(criterion.name, parse_math=False)
    errors.set_title("Bayes error")
    for name, angle in marked.items():
        colour, line = _STYLES[name]
        through = problem.mean + direction(angle)[:, 0]
        plane.axline(tuple(problem.mean), tuple(through), color=colour, linestyle=line, label=name)
        for axes in (scores, errors):
            axes.axvline(angle / np.pi, color=colour, linestyle=line)
            axes.set_xlabel("angle / π")
    plane.legend(fontsize="small")
    return figure


def _draw_classes(axes: "Axes", problem: Problem) -> None:
    """Each class's contours at a tenth and a half of its peak density."""
    reach = 3 * np.sqrt(problem.covariances.diagonal(axis1=1, axis2=2))
    low, high = (problem.means - reach).min(axis=0), (problem.means + reach).max(axis=0)
    x, y = np.meshgrid(*np.linspace(low, high, 300).T)
    logs: Array = problem.log_densities(np.column_stack([x.ravel(), y.ravel()]))
    for k, relative in enumerate(np.exp(logs - logs.max(axis=0)).T):
        axes.contour(x, y, relative.reshape(x.shape), levels=[0.1, 0.5], colors=f"C{k}")
        axes.plot(*problem.means[k], "+", color=f"C{k}", label=f"prior {problem.priors[k]:.3g}")
    axes.set(title="Classes", aspect="equal", adjustable="datalim")


def check_drawable(problem: Problem) -> None:
    if problem.dimension != 2:
        raise ValueError(
            f"only a problem in the plane can be drawn, and this one has n = "
            f"{problem.dimension}; print the counterexample instead"
        )
