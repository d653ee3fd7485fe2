"""A claim, and the decorators that attach evidence to it.

    lemma = Claim("lemma-2", "§3, Lemma 2", "$I(\\Omega; X) = I(\\Omega; S)$", paper=...)

    @lemma.for_all(zil_instances())
    def source_keeps_information(instance):
        problem = instance.problem
        return Equal(information(problem), information(problem.project(instance.source)))

A property returns one relation or yields several. Each decorator hands the property back, so
one property can serve several claims. Every `Claim` at the top of a `test_*.py` file is collected.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar

from hypothesis.strategies import DrawFn, SearchStrategy, composite

from theorems.runner.profile import DEEP_FACTOR, STANDARD, by_profile
from theorems.runner.relations import Verdict
from theorems.runner.trials import Arguments, Property

Evidence: TypeAlias = Literal["symbolic", "exact", "numeric"]
# Why a claim is false. All but "sharpness" are errata.
Kind: TypeAlias = Literal["error", "convention", "misprint", "missing hypothesis", "sharpness"]
Method: TypeAlias = Literal["for all", "identity", "example", "counterexample", "search"]
# Where an argument comes from: a strategy, or a function of the first argument that gives one.
Source: TypeAlias = SearchStrategy[Any] | Callable[[Any], SearchStrategy[Any]]
P = TypeVar("P", bound=Property)


@composite
def _arguments(draw: DrawFn, sources: Sequence[Source]) -> Arguments:
    drawn: list[Any] = []
    for source in sources:
        drawn.append(draw(source if isinstance(source, SearchStrategy) else source(drawn[0])))
    return tuple(drawn)


@dataclass(frozen=True)
class Check:
    """One piece of evidence: a property, on stored `cases` or on `wanted` random instances."""

    method: Method
    evidence: Evidence
    property: Property
    cases: Sequence[Arguments] = ()
    strategy: SearchStrategy[Arguments] | None = None
    wanted: int = 0


@dataclass
class Claim:
    """A statement (text with `$TeX$`), its `place` in its `paper`, and the ids that it `uses`.

    A claim with a `kind` is recorded as refuted. `extension` marks one that is ours rather than
    the paper's.
    """

    id: str
    place: str
    statement: str
    _: KW_ONLY
    paper: str
    uses: Sequence[str] = ()
    kind: Kind | None = None
    extension: bool = False
    repairs: str | None = None
    checks: list[Check] = field(default_factory=list)

    @property
    def recorded(self) -> Verdict:
        return "refuted" if self.kind else "holds"

    def repaired(self, statement: str, *, uses: Sequence[str] = ()) -> "Claim":
        """The claim `<id>-repaired`, which is to hold."""
        return Claim(
            f"{self.id}-repaired",
            self.place,
            statement,
            paper=self.paper,
            uses=uses,
            repairs=self.id,
        )

    def needs(self, hypothesis: str, statement: str) -> "Claim":
        """The claim `<id>-needs-<hypothesis>`: this one without a hypothesis, which is to fall."""
        return Claim(
            f"{self.id}-needs-{hypothesis}",
            self.place,
            statement,
            paper=self.paper,
            uses=[self.id],
            kind="sharpness",
        )

    def for_all(
        self,
        *strategies: Source,
        evidence: Evidence = "numeric",
        instances: int = STANDARD,
    ) -> Callable[[P], P]:
        """The property holds on this many distinct, conclusive draws, one argument a strategy."""
        wanted = instances * by_profile(1, deep=DEEP_FACTOR)
        return self._attach("for all", evidence, strategy=_arguments(strategies), wanted=wanted)

    def identity(self, sizes: Iterable[Arguments] = ((),)) -> Callable[[P], P]:
        """SymPy proves the property in general symbols, for each tuple of arguments in `sizes`."""
        return self._attach("identity", "symbolic", cases=list(sizes))

    def example(self, *arguments: Any, evidence: Evidence = "numeric") -> Callable[[P], P]:
        """The property holds on these stored arguments."""
        return self._attach("example", evidence, cases=[arguments])

    def counterexample(self, *arguments: Any, evidence: Evidence = "numeric") -> Callable[[P], P]:
        """These stored arguments violate the property."""
        return self._attach("counterexample", evidence, cases=[arguments])

    def search(
        self,
        *strategies: Source,
        evidence: Evidence = "numeric",
        instances: int = 10 * STANDARD,
        deep_only: bool = False,
    ) -> Callable[[P], P]:
        """Hypothesis finds a violation unaided within this many instances, and shrinks it."""
        if deep_only and by_profile(True, deep=False):
            return lambda property: property
        return self._attach("search", evidence, strategy=_arguments(strategies), wanted=instances)

    def _attach(self, method: Method, evidence: Evidence, **source: Any) -> Callable[[P], P]:
        def decorate(property: P) -> P:
            self.checks.append(Check(method, evidence, property, **source))
            return property

        return decorate
