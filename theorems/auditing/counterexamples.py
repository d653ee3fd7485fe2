"""The evidence behind a finding, as data, as text, and as code that reproduces it."""

from dataclasses import dataclass, field
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np

from dlfe import Criterion, Estimate, Problem
from dlfe.arrays import Array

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
        shown = [f"  {name} = {_rounded(array)}" for name, array in self.arrays.items()]
        return "\n".join([self.summary, f"  problem = {self.problem!r}", *shown])

    def draw(self) -> "Figure":
        """For n = 2: the classes, and the criterion against the angle. Needs Matplotlib."""
        from theorems.auditing.drawing import draw

        return draw(self)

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


def _rounded(array: Array) -> str:
    """Four decimals of the largest entry: enough to read, while `code` has every digit."""
    largest = float(np.abs(array).max()) or 1.0
    decimals = 4 - min(0, int(np.floor(np.log10(largest))) + 1)
    text = np.array2string(
        np.round(array, decimals) + 0.0, separator=", ", formatter={"all": "{:g}".format}
    )
    return " ".join(text.split())
