"""Try a property on instances: count the distinct and conclusive ones, and shrink a violation."""

import hashlib
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from types import FunctionType
from typing import TypeAlias

import hypothesis
import numpy as np
from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.strategies import SearchStrategy

from dlfe import ToleranceError
from theorems.runner.relations import Comparison, Margin, Relation, Relations, Verdict
from theorems.runner.sides import has_balls
from theorems.runner.spread import Facet, facets_of

Property: TypeAlias = Callable[..., Relations]
Arguments: TypeAlias = tuple[object, ...]

# Draws allowed for each instance wanted. Duplicates and inconclusive instances use them up.
DRAWS_PER_INSTANCE = 10


@dataclass(frozen=True)
class Failure:
    """An instance, with the relation that it violates or the exception that it raises."""

    arguments: Arguments
    cause: Relation | BaseException

    def __str__(self) -> str:
        shown = "\n".join(f"  {_shown(argument)}" for argument in self.arguments)
        cause = f"not so: {self.cause}" if isinstance(self.cause, Relation) else repr(self.cause)
        return f"{cause}\non\n{shown}" if shown else cause


@dataclass
class Trials:
    """What a property has shown so far. `failure` is the last one seen, hence the most shrunk."""

    property: Property
    conclusive: int = 0
    inconclusive: int = 0
    worst: Margin | None = None
    failure: Failure | None = None
    last_doubt: str = ""
    used_floats: bool = False
    used_balls: bool = False
    # How many of the conclusive instances had each value of each facet.
    spread: Counter[Facet] = field(default_factory=Counter)
    _seen: dict[bytes, bool] = field(default_factory=dict, repr=False)

    def run(self, arguments: Arguments) -> bool:
        """Judge one instance, and say whether it fails. A repeated instance is judged once."""
        key = _fingerprint(arguments)
        if key not in self._seen:
            # The steps of shrinking are variations on one instance, so they are not counted.
            counts = self.failure is None
            try:
                facets = facets_of(arguments)
                verdict = self._judge(arguments, facets)
                self.spread.update(facets if counts and verdict != "inconclusive" else ())
            except ToleranceError as refusal:
                self.last_doubt, verdict = str(refusal), "inconclusive"
            except UnsatisfiedAssumption:
                self.last_doubt, verdict = "an assumption was not met", "inconclusive"
            except (Exception, SystemExit) as error:
                self.failure, verdict = Failure(arguments, error), "refuted"
            self._seen[key] = verdict == "refuted"
            self.inconclusive += counts and verdict == "inconclusive"
            self.conclusive += counts and verdict != "inconclusive"
        return self._seen[key]

    def _judge(self, arguments: Arguments, facets: set[Facet]) -> Verdict:
        verdicts = set()
        for relation in _relations(self.property(*arguments)):
            judgement = check_relation(relation).judge()
            if judgement.attained:
                facets.add(("bound", "attained"))
            verdicts.add(judgement.verdict)
            self.used_floats |= judgement.margin is not None
            if isinstance(relation, Comparison) and judgement.margin is None:
                self.used_balls |= has_balls(relation.left) or has_balls(relation.right)
            if judgement.verdict == "inconclusive":
                self.last_doubt = str(relation)
            elif judgement.margin is not None:
                self.worst = worst_of(self.worst, judgement.margin)
            if judgement.verdict == "refuted":
                self.failure = Failure(arguments, relation)
                return "refuted"
        return "holds" if verdicts == {"holds"} else "inconclusive"


def worst_of(*margins: Margin | None) -> Margin | None:
    return max(filter(None, margins), key=lambda margin: margin.severity, default=None)


def _relations(result: Relations) -> Iterator[Relation]:
    """All that a property yields, and what it returns, even after yielding."""
    if not isinstance(result, Iterable):
        yield result
    elif (returned := (yield from result)) is not None:  # type: ignore[func-returns-value]
        yield from _relations(returned)


def check_relation(relation: object) -> Relation:
    if not isinstance(relation, Relation):
        raise TypeError(
            "a property must return or yield relations, such as Equal(left, right) or "
            f"Holds(truth, note), but gave {relation!r}"
        )
    return relation


def name_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _shown(argument: object) -> str:
    """Text that tells instances apart. NumPy's repr rounds, and a plain object's is an address."""
    if isinstance(argument, FunctionType):
        return name_of(argument)
    if isinstance(argument, np.ndarray):
        return repr(argument.tolist())
    if isinstance(argument, tuple | list):
        return f"[{', '.join(map(_shown, argument))}]"
    if type(argument).__repr__ is object.__repr__ and hasattr(argument, "__dict__"):
        fields = ", ".join(f"{name}={_shown(value)}" for name, value in vars(argument).items())
        return f"{type(argument).__name__}({fields})"
    with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
        return repr(argument)


def _fingerprint(arguments: Arguments) -> bytes:
    return hashlib.blake2b("\n".join(map(_shown, arguments)).encode(), digest_size=12).digest()


class _Enough(BaseException):
    """Ends a Hypothesis run from inside; an `Exception` would be taken for a failure."""


def explore(
    property: Property,
    arguments: SearchStrategy[Arguments],
    *,
    wanted: int,
    seed: int,
    shrink_steps: int,
) -> Trials:
    """Draw until `wanted` distinct instances are conclusive, or one fails and has been shrunk."""
    trials = Trials(property)
    steps_left = shrink_steps

    # Every field is spelt out, since Hypothesis changes its defaults when CI is set.
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=wanted * DRAWS_PER_INSTANCE,
        derandomize=False,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        print_blob=False,
        verbosity=hypothesis.Verbosity.quiet,
        backend="hypothesis",
    )
    @hypothesis.given(arguments)
    def attempt(drawn: Arguments) -> None:
        nonlocal steps_left
        failed = trials.run(drawn)
        if trials.failure is None:
            if trials.conclusive >= wanted:
                raise _Enough
        elif (steps_left := steps_left - 1) < 0:
            raise _Enough
        if failed:
            raise _Violation

    try:
        attempt()
    except (_Enough, _Violation):
        pass
    except Exception as error:  # A strategy's own.
        trials.failure = Failure((), error)
    return trials


class _Violation(Exception):
    """Tells Hypothesis to shrink the instance."""
