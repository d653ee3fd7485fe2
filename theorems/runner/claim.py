"""A claim, and the decorators that attach evidence to it.

    lemma = Claim("lemma-2", "§3, Lemma 2", "$I(\\Omega; X) = I(\\Omega; S)$", paper=...)

    @lemma.for_all(zil_instances())
    def source_keeps_information(instance):
        problem = instance.problem
        return Equal(information(problem), information(problem, instance.source))

A property returns one relation or yields several. Each decorator hands the property back, so
one property can serve several claims.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias, TypeVar, get_args

from hypothesis.strategies import DrawFn, SearchStrategy, composite, deferred

from theorems.runner.paper import Paper
from theorems.runner.profile import DEEP_FACTOR, DERIVED, STANDARD, by_profile
from theorems.runner.relations import Verdict
from theorems.runner.trials import Arguments, Property

if TYPE_CHECKING:
    from theorems.derivation import Derivation

# The strongest first.
Evidence: TypeAlias = Literal["derived", "symbolic", "exact", "certified", "numeric"]
# Why a claim is false. All but "sharpness" are errata.
Kind: TypeAlias = Literal["error", "convention", "misprint", "missing hypothesis", "sharpness"]
Method: TypeAlias = Literal[
    "for all",
    "identity",
    "step",
    "example",
    "counterexample",
    "search",
    "derivation",
    "printed proof",
]
# Where an argument comes from: a strategy, or a function of the first argument that gives one.
Source: TypeAlias = SearchStrategy[object] | Callable[..., SearchStrategy[object]]
Predicate: TypeAlias = Callable[..., bool]
P = TypeVar("P", bound=Property)


def _module_being_loaded() -> Path:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return Path(frame.f_code.co_filename if frame else "").resolve()


@composite
def _arguments(draw: DrawFn, sources: Sequence[Source]) -> Arguments:
    drawn: list[object] = []
    for source in sources:
        drawn.append(draw(source if isinstance(source, SearchStrategy) else source(drawn[0])))
    return tuple(drawn)


@dataclass(frozen=True)
class Check:
    """One piece of evidence: a property, on stored `cases` or on `wanted` random instances.

    A draw is inconclusive if `unless` accepts its first argument. With a `derivation`, the property
    is its lines in numbers, and `fails_at` is the link at which a printed one is to be rejected.
    """

    method: Method
    evidence: Evidence
    property: Property
    cases: Sequence[Arguments] = ()
    strategy: SearchStrategy[Arguments] | None = None
    wanted: int = 0
    unless: Predicate | None = None
    derivation: "Derivation | None" = None
    fails_at: str = ""
    home: Path = field(default_factory=_module_being_loaded)


class Claim:
    """A statement (text with `$TeX$`), its `place` in its `paper`, and the ids that it `uses`.

    A claim with a `kind` is recorded as refuted. `extension` marks one that goes beyond the paper.
    """

    # Every claim made so far, so that none is lost for want of a name.
    made: ClassVar[list["Claim"]] = []

    def __init__(
        self,
        id: str,
        place: str,
        statement: str,
        *,
        paper: Paper | str,
        uses: Sequence[str] = (),
        kind: Kind | None = None,
        extension: bool = False,
        repairs: str | None = None,
    ) -> None:
        self.id, self.place, self.statement = id, place, statement
        self.paper = Paper(paper) if isinstance(paper, str) else paper
        self._uses = [uses] if isinstance(uses, str) else list(uses)
        self.kind, self.extension, self.repairs = kind, extension, repairs
        self.checks: list[Check] = []
        # Decorators that were made and never applied.
        self.unapplied = 0
        self.home = _module_being_loaded()
        # Without the plugin, pytest takes a claim for a test, and cannot pass over it in silence.
        self.__test__, self.__func__ = True, lambda: None
        check_claim(self)
        Claim.made.append(self)

    def __repr__(self) -> str:
        return f"<claim {self.id}>"

    @property
    def recorded(self) -> Verdict:
        return "refuted" if self.kind else "holds"

    @cached_property
    def uses(self) -> list[str]:
        """What its derivation cites, if it has one."""
        derived = (check.derivation for check in self.checks if check.method == "derivation")
        return next((derivation.uses for derivation in derived if derivation), self._uses)

    def repaired(self, statement: str, *, uses: Sequence[str] = ()) -> "Claim":
        """The claim `<id>-repaired`, which is to hold."""
        id = f"{self.id}-repaired"
        return Claim(id, self.place, statement, paper=self.paper, uses=uses, repairs=self.id)

    def needs(self, hypothesis: str, statement: str) -> "Claim":
        """The claim `<id>-needs-<hypothesis>`: this one without a hypothesis, which is to fall."""
        id = f"{self.id}-needs-{hypothesis}"
        return Claim(id, self.place, statement, paper=self.paper, uses=[self.id], kind="sharpness")

    def for_all(
        self,
        *strategies: Source,
        evidence: Evidence = "numeric",
        instances: int = STANDARD,
        unless: Predicate | None = None,
    ) -> Callable[[P], P]:
        """The property holds on this many distinct, conclusive draws, one argument a strategy.

        A draw does not count if `unless` is true of its first argument.
        """
        wanted = instances * by_profile(1, deep=DEEP_FACTOR)
        return self._on_draws("for all", evidence, strategies, wanted, unless)

    def identity(self, sizes: Iterable[Arguments] = ((),)) -> Callable[[P], P]:
        """SymPy proves the whole statement in general symbols, for each tuple in `sizes`."""
        return self._on_cases("identity", "symbolic", sizes)

    def step(self, sizes: Iterable[Arguments] = ((),)) -> Callable[[P], P]:
        """As `identity`, for a part of the statement. It earns the claim no label."""
        return self._on_cases("step", "symbolic", sizes)

    def example(self, *arguments: object, evidence: Evidence = "numeric") -> Callable[[P], P]:
        """The property holds on these stored arguments."""
        return self._on_cases("example", evidence, [arguments])

    def counterexample(
        self, *arguments: object, evidence: Evidence = "numeric"
    ) -> Callable[[P], P]:
        """These stored arguments violate the property."""
        return self._on_cases("counterexample", evidence, [arguments])

    def search(
        self,
        *strategies: Source,
        evidence: Evidence = "numeric",
        instances: int = 10 * STANDARD,
        unless: Predicate | None = None,
        deep_only: bool = False,
    ) -> Callable[[P], P]:
        """Hypothesis finds a violation unaided within this many instances, and shrinks it."""
        if deep_only and by_profile(True, deep=False):
            return lambda property: property
        return self._on_draws("search", evidence, strategies, instances, unless)

    def derive(self, derivation: "Derivation", *, instances: int = DERIVED) -> None:
        """The checker accepts this proof of the whole statement, and its lines hold on draws."""
        if self.kind or any(check.derivation for check in self.checks):
            raise ValueError(f"{self.id} is recorded as false, or has a derivation already")
        self._on_proof("derivation", derivation, instances * by_profile(1, deep=DEEP_FACTOR))
        vars(self).pop("uses", None)

    def printed_proof(self, derivation: "Derivation", *, fails_at: str) -> None:
        """The checker and a draw both reject this link. That alone does not refute the claim."""
        if not (self.kind and fails_at):
            raise ValueError(f"{self.id} must be recorded as false, and fails_at must name a link")
        self._on_proof("printed proof", derivation, STANDARD, fails_at)

    def _on_proof(
        self, method: Method, derivation: "Derivation", wanted: int, fails_at: str = ""
    ) -> None:
        if getattr(derivation, "id", None) != self.id:
            raise ValueError(f'{self.id} needs a Derivation("{self.id}"), but got {derivation!r}')
        draws = deferred(lambda: derivation.instances())
        check_draws([draws], wanted)
        evidence: Evidence = "numeric" if fails_at else "derived"
        lines = derivation.every_line
        self.checks.append(
            Check(method, evidence, lines, (), draws, wanted, None, derivation, fails_at)
        )

    def _on_draws(
        self,
        method: Method,
        evidence: Evidence,
        sources: Sequence[Source],
        wanted: int,
        unless: Predicate | None,
    ) -> Callable[[P], P]:
        check_draws(sources, wanted)
        draws = _arguments(sources)
        return self._attach(lambda f: Check(method, evidence, f, (), draws, wanted, unless))

    def _on_cases(
        self, method: Method, evidence: Evidence, cases: Iterable[Arguments]
    ) -> Callable[[P], P]:
        listed = [case if isinstance(case, tuple | list) else (case,) for case in cases]
        if not listed:
            raise ValueError("sizes is empty, so nothing would be shown")
        return self._attach(lambda f: Check(method, evidence, f, listed))

    def _attach(self, check_of: Callable[[Property], Check]) -> Callable[[P], P]:
        self.unapplied += 1
        applied: list[Property] = []

        def decorate(property: P) -> P:
            self.unapplied -= not applied
            applied.append(property)
            check = check_of(property)
            check_choice(check.evidence, "evidence", get_args(Evidence)[1:])
            self.checks.append(check)
            return property

        return decorate

    def __call__(self) -> None:
        __tracebackhide__ = True
        raise RuntimeError(
            f"{self.id} was not checked. Run `dlfe verify PATH`, or add this line to the top "
            'conftest.py of your project: pytest_plugins = ["theorems.plugin"]'
        )


def check_claim(claim: Claim) -> None:
    texts = {"id": claim.id, "place": claim.place, "statement": claim.statement}
    for name, text in [*texts.items(), *(("each of uses", used) for used in claim._uses)]:
        if not isinstance(text, str):
            raise ValueError(f"{name} must be a string, but is {text!r}")
    if re.search(r"[\a\b\f\v]|\$[^$]*[\t\r][^$]*\$", claim.statement):
        raise ValueError(f"the statement of {claim.id} has a control character; write it as r'...'")
    if not isinstance(claim.paper, Paper):
        raise ValueError(f"paper must be a Paper or its name, but is {claim.paper!r}")
    check_choice(claim.kind, "kind", (None, *get_args(Kind)))


def check_choice(given: object, name: str, choices: Sequence[object]) -> None:
    if given not in choices:
        raise ValueError(f"{name} is {given!r}, but must be one of {choices}")


def check_draws(sources: Sequence[Source], wanted: int) -> None:
    if not sources or not isinstance(sources[0], SearchStrategy):
        raise ValueError(
            "the first argument must be a Hypothesis strategy, as in for_all(kah_instances()); "
            "each later one is a strategy, or a function of the first value that gives one"
        )
    if any(repr(source) == "data()" for source in sources):
        raise ValueError("data() cannot be replayed; pass a function of the first argument instead")
    if wanted < 1:
        raise ValueError("instances must be at least 1, or nothing would be shown")
