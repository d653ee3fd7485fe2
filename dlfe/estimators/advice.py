"""What `recommend` returns, and how it is shown."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from dlfe.estimators.base import Projection

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = {"lda": "#0072b2", "hda": "#e69f00", "mmi": "#009e73"}


class Evidence(NamedTuple):
    """The held-out information of one criterion at one size, in nats, with its 95% interval."""

    criterion: str
    n_components: int
    information: float
    low: float
    high: float


@dataclass(frozen=True, repr=False)
class Advice:
    """The recommended criterion and size, the estimator fitted to all rows, and the evidence.

    It prints as a table. `entropy` is that of the classes, which no information can exceed.
    """

    criterion: str
    n_components: int
    estimator: Projection
    evidence: tuple[Evidence, ...]
    entropy: float

    def __repr__(self) -> str:
        cells = {(row.criterion, row.n_components): self._cell(row) for row in self.evidence}
        table = [["Features", *map(str.upper, COLOURS)]] + [
            [str(m), *(cells.get((name, m), "") for name in COLOURS)]
            for m in sorted({m for _, m in cells})
        ]
        caption = (
            f"Held-out information in nats, of at most {self.entropy:.3f}, with 95% intervals:"
        )
        lines = ["{:>8}   {:<17}{:<17}{}".format(*row).rstrip() for row in table]
        return "\n".join([self._verdict(), caption, *lines])

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draw the evidence, on new axes unless some are given. It needs the `plot` extra."""
        if axes is None:
            from matplotlib import pyplot

            axes = pyplot.subplots(layout="constrained")[1]
        for place, (name, colour) in enumerate(COLOURS.items()):
            rows = [row for row in self.evidence if row.criterion == name]
            sizes = [row.n_components + 0.06 * (place - 1) for row in rows]
            values = [row.information for row in rows]
            errors = [row.high - row.information for row in rows]
            axes.errorbar(sizes, values, errors, fmt="o-", color=colour, label=name.upper())
            for size, row in zip(sizes, rows, strict=True):
                if self._is_chosen(row):
                    axes.plot(size, row.information, "o", ms=15, mfc="none", color="black")
        axes.axhline(0, color="grey", linewidth=0.8)
        axes.set_xticks(sorted({row.n_components for row in self.evidence}))
        axes.set(xlabel="Features", ylabel="Held-out information (nats)", title=self._verdict())
        axes.legend()
        return axes

    def _verdict(self) -> str:
        if self.n_components == 0:
            return "Nothing found tells the classes apart."
        return f"Use {self.criterion.upper()}(n_components={self.n_components})."

    def _is_chosen(self, row: Evidence) -> bool:
        return (row.criterion, row.n_components) == (self.criterion, self.n_components)

    def _cell(self, row: Evidence) -> str:
        mark = " *" if self._is_chosen(row) else ""
        return f"{row.information:z.3f} ± {row.high - row.information:.3f}{mark}"
