"""New names for formulas, and what it means to be optimal. Neither can add a false statement."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from theorems.derivation.steps import Citation, Theorem, variables_of, with_sizes
from theorems.derivation.terms import (
    Operator,
    Rejected,
    Shape,
    Term,
    at_most,
    equal,
    matrix,
)

# What each defined operator is known by. The checker takes these, and the facts, without proof.
DEFINITIONS: dict[Operator, tuple[Theorem, ...]] = {}

full_rank = Operator(
    "full rank",
    lambda M: (
        r"#0 \text{ is nonsingular}" if M.rows == M.columns else r"#0 \text{ has full column rank}"
    ),
    "M",
    "statement",
    pointwise=True,
)


def _operator(
    name: str,
    tex: str | Callable[..., str],
    like: Term,
    parameters: Sequence[Term],
    given: Sequence[Term],
) -> Operator:
    """A function of `parameters` that has the shape of `like`, and is defined where `given`."""

    def values(arguments: Sequence[Term]) -> dict[Term, Term]:
        return with_sizes(dict(zip(parameters, arguments, strict=True)))

    def shape(*arguments: Term) -> Shape:
        at = values(arguments)
        return (like.rows.replaced(at), like.columns.replaced(at)) if like.sides else like.shape

    return Operator(
        name,
        tex,
        "".join("z" if parameter.operator.size else "?" for parameter in parameters),
        shape,
        needs=lambda *arguments: [statement.replaced(values(arguments)) for statement in given],
        varies="".join(like.varies),
        tame=like.tame,
    )


def notation(
    name: str,
    tex: str | Callable[..., str],
    parameters: Sequence[Term],
    body: Term,
    given: Sequence[Term] = (),
) -> Operator:
    """`define`, with the paper's own way of writing it."""
    if len(set(parameters)) < len(parameters) or not all(
        parameter.operator.variable and not parameter.varies for parameter in parameters
    ):
        raise Rejected(f"the parameters of {name} must be distinct variables that do not vary")
    bound = {*parameters, *(side for parameter in parameters for side in parameter.sides)}
    for variable in variables_of([*parameters, body, *given]).values():
        if variable not in bound:
            raise Rejected(f"{name} depends on {variable}, which is not among its parameters")
    operator = _operator(name, tex, body, tuple(parameters), tuple(given))
    meaning = equal(operator(*parameters), body)
    DEFINITIONS[operator] = (Theorem(name, tuple(given), (meaning,), "definition", name),)
    return operator


def define(
    name: str, parameters: Sequence[Term], body: Term, given: Sequence[Term] = ()
) -> Operator:
    """A function of `parameters` that equals `body`. It may be written only where `given` holds."""
    if not re.fullmatch("[a-z]{2,}", name) or len(parameters) > 9:
        raise Rejected(f"{name!r} must be a word in small letters, with at most 9 parameters")
    slots = ", ".join(f"#{at}" for at in range(len(parameters)))
    indices = f"[{', '.join(sorted(body.varies))}]" if body.varies else ""
    return notation(name, rf"\mathsf{{{name}}}({slots}){indices}", parameters, body, given)


def _meaning(operator: Operator) -> Theorem:
    if len(DEFINITIONS.get(operator, ())) != 1:
        raise Rejected(f"{operator.name} is not defined by a formula")
    return DEFINITIONS[operator][0]


def definition(term: Term) -> Citation:
    """The reason why `term` equals the formula that defines it."""
    theorem = _meaning(term.operator)
    names = (parameter.operator.name for parameter in theorem.shows[0].arguments[0].arguments)
    return Citation(theorem, tuple(zip(names, term.arguments, strict=True)))


@dataclass(frozen=True)
class Optimum:
    """`optimum(A)` says that no admissible matrix of A's shape does better than A.

    `rival(A)` stands for one that does better if there is any, and otherwise for any admissible
    one. So to show that A is optimal, it is enough to show that it does as well as its rival.
    """

    criterion: Operator
    operator: Operator
    rival: Operator
    rival_is_admissible: Theorem
    beats: Theorem  # an optimal matrix does as well as any admissible B
    unbeaten: Theorem  # a matrix that does as well as its rival is optimal

    def __call__(self, *arguments: Term) -> Term:
        return self.operator(*arguments)


_DOT = Operator("a blank", r"\cdot", "zz", lambda rows, columns: (rows, columns))


def optimum(criterion: Operator, *, least: bool = False, any_rank: bool = False) -> Optimum:
    """Optimality in a defined function's first argument, among matrices of full column rank."""
    meaning = _meaning(criterion)
    score = meaning.shows[0].arguments[0]
    if not (score.arguments and score.arguments[0].sides) or score.sides or score.varies:
        raise Rejected(f"{criterion.name} must give one number for a matrix")
    A, *rest = parameters = score.arguments
    if "B" in meaning.variables:
        raise Rejected(f"{criterion.name} may have no variable B, which names the other matrix")
    B = matrix("B", *A.sides)
    given = tuple(dict.fromkeys([*([] if any_rank else [full_rank(A)]), *meaning.given]))

    among = r"\text{any rank}" if any_rank else r"\text{full rank}"
    best = rf"\operatorname{{arg{'min' if least else 'max'}}}_{{{among}}}"

    def function(first: Term, *others: Term) -> Term:
        return criterion(_DOT(*first.sides), *others)

    def does_as_well_as(other: Term) -> Term:
        theirs = score.replaced({A: other})
        return at_most(score, theirs) if least else at_most(theirs, score)

    def admissible(other: Term) -> tuple[Term, ...]:
        return tuple(statement.replaced({A: other}) for statement in given)

    name = f"{'minimising' if least else 'maximising'} {criterion.name}{' at any rank' * any_rank}"
    optimal = _operator(
        name, lambda *at: rf"#0 \in {best} {function(*at)}", equal(0, 0), parameters, given
    )
    rival = _operator(
        f"a rival in {name}",
        lambda *at: rf"\operatorname{{rival}}_{{{function(*at)}}}(#0)",
        A,
        parameters,
        given,
    )
    is_optimal, other = optimal(A, *rest), rival(A, *rest)
    clauses = [
        (given, admissible(other) or (equal(other, other),)),
        ((*given, is_optimal, *admissible(B)), (does_as_well_as(B),)),
        ((*given, *admissible(other), does_as_well_as(other)), (is_optimal,)),
    ]
    first, second, third = DEFINITIONS[optimal] = DEFINITIONS[rival] = tuple(
        Theorem(name, tuple(dict.fromkeys(given)), shows, "definition", name)
        for given, shows in clauses
    )
    return Optimum(criterion, optimal, rival, first, second, third)
