"""The evidence behind a finding, as data, as text, and as code that reproduces it."""

from dataclasses import dataclass, field
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np

from dlfe import Criterion, Estimate, GaussianProblem, Problem
from dlfe.arrays import Array
from dlfe.problems.gaussian import components_of
from theorems.auditing.drawing import draw

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, kw_only=True)
class Counterexample:
    """A `problem` and a `matrix` at which a criterion breaks a law, or gives no value.

    `values` are the two criterion values that the law compares. An invariance has its `transform`.
    For a Bayes law, `matrix` is the preferred one and `keeper` the highest-scoring one found that
    keeps the error of the `source`; `values` and `errors` are theirs, in that order.
    """

    problem: Problem
    matrix: Array
    summary: str
    values: tuple[float, ...] = ()
    transform: dict[str, Array] = field(default_factory=dict)
    source: Array | None = None
    keeper: Array | None = None
    errors: tuple[Estimate, ...] = ()
    criterion: Criterion = field(repr=False)
    # The line that makes the criterion available, and the lines that show the violation.
    opening: str = field(repr=False)
    demonstration: str = field(repr=False)

    @property
    def arrays(self) -> dict[str, Array]:
        """Every matrix involved, under the name that it has in `code`."""
        named = {"A": self.matrix, "keeper": self.keeper, "source": self.source, **self.transform}
        return {name: array for name, array in named.items() if array is not None}

    @property
    def code(self) -> str:
        """Python that reproduces the violation when pasted."""
        return "\n".join(
            [
                "import numpy as np",
                "import dlfe",
                self.opening,
                "",
                f"problem = dlfe.{self.problem!r}",
                *(f"{name} = np.array({a.tolist()})" for name, a in self.arrays.items()),
                self.demonstration,
            ]
        )

    def __str__(self) -> str:
        named = _parameters(self.problem) | self.arrays
        return "\n".join([self.summary, *(f"  {k} = {_rounded(v)}" for k, v in named.items())])

    def draw(self) -> "Figure":
        """For n = 2: the classes, and the criterion against the angle. Needs Matplotlib."""
        return draw(self.problem, self.criterion, self.arrays)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, in which an infinite value is a string."""
        return {
            "summary": self.summary,
            "problem": repr(self.problem),
            **{name: array.tolist() for name, array in self.arrays.items()},
            "values": [value if isfinite(value) else str(value) for value in self.values],
            "bayes_errors": [{"value": each.value, "error": each.error} for each in self.errors],
            "code": self.code,
        }


def _parameters(problem: Problem) -> dict[str, Any]:
    weights, means, covariances, labels = components_of(problem, "printable parameters")
    if isinstance(problem, GaussianProblem):
        named: dict[str, Any] = {"priors": weights, "means": means}
    else:
        named = {"weights": weights, "labels": labels, "means": means}
    if (covariances == covariances[0]).all():
        return named | {"covariance": covariances[0]}
    return named | {"covariances": covariances}


def _rounded(array: Array) -> str:
    """Five digits of the largest entry: enough to read, while `code` has every digit."""
    decimals = 4 - int(np.floor(np.log10(np.abs(array).max() or 1)))
    rounded = np.round(array, max(decimals, 4)) + 0.0
    text = np.array2string(rounded, separator=", ", formatter={"float": "{:g}".format})
    return " ".join(text.split())
