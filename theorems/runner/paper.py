"""A paper: what a report says about the source of some claims."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Figure:
    """`draw(axes)` paints on Matplotlib axes, and may return a caption.

    A report shows the figure if it holds any of the `claims` (by id), or if none is named.
    """

    title: str
    draw: Callable[["Axes"], str | None]
    claims: Sequence[str] = ()

    def __post_init__(self) -> None:
        if isinstance(self.claims, str):
            object.__setattr__(self, "claims", [self.claims])


@dataclass(frozen=True)
class Paper:
    """`name` heads the paper's claims. The report prints its `citation`, `note` and `figures`."""

    name: str
    citation: str = ""
    _: KW_ONLY
    note: str = ""
    figures: Sequence[Figure] = ()
