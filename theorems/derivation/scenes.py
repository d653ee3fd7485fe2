"""Random instances of a theorem: a problem, sizes, and small whole matrices for its variables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import TypeAlias

import numpy as np
from hypothesis import strategies as st

import strategies
from dlfe import Problem
from dlfe.arrays import Array
from theorems.derivation.definitions import full_rank
from theorems.derivation.steps import Theorem, lines, variables_of
from theorems.derivation.terms import (
    Operand,
    Rejected,
    Term,
    as_term,
    at_most,
    matrix,
    size,
    size_coefficients,
)
from theorems.derivation.vocabulary import K, beside, n, q

# A problem, if there is one, and values for some variables by name.
Start: TypeAlias = tuple[Problem | None, Mapping[str, Array]]
Family: TypeAlias = Callable[[], st.SearchStrategy[Start]]

SIZES = range(1, 5)  # of those that the family leaves open
SAMPLE = 6  # points at which a statement about x is tried, unless the problem is finite
_DIALS = st.binary(min_size=25, max_size=25)


def _planted(instances: st.SearchStrategy[strategies.Instance]) -> st.SearchStrategy[Start]:
    return instances.map(lambda at: (at.problem, {"F": at.source, "G": at.source, "F_c": at.noise}))


def _plain(problems: st.SearchStrategy[Problem]) -> st.SearchStrategy[Start]:
    return problems.map(lambda problem: (problem, {}))


FAMILIES: dict[str, Family] = {
    "matrices": lambda: st.just((None, {})),
    "finite": lambda: _planted(strategies.lattice_instances(n=(2, 3), K=(2, 3))),
    "mixture": lambda: _plain(strategies.mixture_problems(n=2, K=(2, 3), max_condition=100)),
    "gaussian": lambda: _plain(strategies.gaussian_problems(n=2, K=(2, 3), max_condition=100)),
    "kah": lambda: _planted(strategies.kah_instances(n=(2, 3), K=(2, 3), max_condition=100)),
    "hog": lambda: _planted(strategies.hog_instances(n=(2, 3), K=(2, 3), max_condition=100)),
}


@dataclass(frozen=True)
class Scenes:
    family: Family
    where: Mapping[str, Term]


def on(family: str | Family = "matrices", /, **where: Operand) -> Scenes:
    """Instances from a family, with some variables given by formulas so that hypotheses hold."""
    if isinstance(family, str) and family not in FAMILIES:
        raise Rejected(f"{family!r} is not one of the families {', '.join(FAMILIES)}")
    chosen = FAMILIES[family] if isinstance(family, str) else family
    return Scenes(chosen, {name: as_term(value) for name, value in where.items()})


def merging(columns: Operand) -> Term:
    """For "finite": a matrix that is small in the lattice's own coordinates, so merges points."""
    d = size("d")
    return beside(matrix("F_c", n, n - d), matrix("F", n, d)) * matrix("O", n, columns)


@dataclass(frozen=True, repr=False)
class Scene:
    problem: Problem | None
    values: Mapping[str, Array]  # with the axes j, k, x, rows, columns
    where: Mapping[str, Term]
    rival_dials: bytes

    def __repr__(self) -> str:
        shown = {name: np.squeeze(value).tolist() for name, value in self.values.items()}
        return f"Scene({self.problem!r}, {shown}, rivals={self.rival_dials.hex()})"


def whole_matrix(dials: bytes, rows: int, columns: int, turn: int = 0) -> Array:
    """Of full rank, as a corner of a product of two triangular matrices."""
    side = max(rows, columns)
    entries = np.roll(np.resize(np.frombuffer(dials, np.uint8), side * side + turn), -turn)
    entries = ((entries[: side * side].astype(float) + 1) % 3 - 1).reshape(side, side)
    diagonal = np.diag(np.where(entries.diagonal() < 0, -2, 1 + entries.diagonal()))
    square = (np.tril(entries, -1) + np.eye(side)) @ (np.triu(entries, 1) + diagonal)
    return np.roll(square[:rows, :columns], turn + sum(dials), axis=0)


def _formulas(theorem: Theorem, where: Mapping[str, Term]) -> list[Term]:
    """The theorem's own, and those in `where` that they come to depend on."""
    formulas = [*theorem.given, *theorem.shows]
    formulas += [statement for line in lines(theorem) for statement in line.statements]
    for formula in formulas:
        names = [name for name in variables_of([formula]) if name in where]
        formulas += [where[name] for name in names if where[name] not in formulas]
    return formulas


def _room(formulas: Iterable[Term]) -> set[Term]:
    """Sizes that must not be negative."""
    room: set[Term] = set()
    for part in {part for formula in formulas for part in formula.parts()}:
        room.update(part.sides)
        for statement in [part, *part.operator.needs(*part.arguments)]:
            if statement.operator is full_rank:
                room.add(statement.arguments[0].rows - statement.arguments[0].columns)
            elif statement.operator is at_most and _is_size(gap := _gap(statement)):
                room.add(gap)
    return room


def _gap(statement: Term) -> Term:
    return statement.arguments[1] - statement.arguments[0]


def _is_size(term: Term) -> bool:
    try:
        return bool(size_coefficients(term))
    except Rejected:
        return False


def _count(length: Term, sizes: Mapping[str, int]) -> int:
    counts = size_coefficients(length).items()
    return sum(count * sizes.get(symbol.operator.name, 1) for symbol, count in counts)


def rank_of_means(problem: Problem) -> int:
    offsets = problem.means - problem.mean
    return int(
        np.linalg.matrix_rank(offsets, tol=np.sqrt(np.finfo(float).eps * problem.total.trace()))
    )


@cache
def scenes(theorem: Theorem) -> st.SearchStrategy[Scene | None]:
    """None stands for a draw that no sizes fit."""
    setting = theorem.on or on()
    formulas = _formulas(theorem, setting.where)
    variables = variables_of(formulas)
    # A conclusion about sizes is to be tested, so it must not narrow them.
    room = _room(formula for formula in formulas if formula in theorem.given)
    room |= _room(part for formula in formulas for part in formula.arguments)
    room |= _room(setting.where[name] for name in variables if name in setting.where)
    for name in variables.keys() & setting.where.keys():
        variable, value = variables[name], setting.where[name]
        sides = zip(variable.sides, value.sides, strict=True)
        for own, given in [(variable, value)] if variable.operator.size else sides:
            room |= {own - given, given - own}

    @cache
    def fitting(
        fixed: tuple[tuple[str, int], ...], shapes: tuple[tuple[Term, int], ...]
    ) -> list[dict[str, int]]:
        names = [name for name, at in variables.items() if at.operator.size]
        seen = {length for _, length in shapes} | {length for _, length in fixed}
        tried = (
            dict(fixed) | dict(zip(names, lengths, strict=True))
            for lengths in product(sorted({*SIZES, *seen}), repeat=len(names))
        )
        return [
            sizes
            for sizes in tried
            if all(_count(side, sizes) == length for side, length in shapes)
            and all(_count(gap, sizes) >= 0 for gap in room)
        ]

    family = setting.family()

    @st.composite
    def drawn(draw: st.DrawFn) -> Scene | None:
        problem, given = draw(family)
        values = {name: np.asarray(given[name], float) for name in given if name in variables}
        fixed = () if problem is None else _constants(problem)
        shapes = tuple(
            pair
            for name, value in values.items()
            for pair in zip(variables[name].sides, value.shape, strict=True)
        )
        if not (choices := fitting(fixed, shapes)):
            return None
        sizes = draw(st.sampled_from(choices))
        for name, variable in variables.items():
            if variable.operator.size:
                values[name] = np.array(float(sizes[name]))
            elif name not in values and name not in setting.where:
                values[name] = _free(variable, draw(_DIALS), sizes, problem)
        padded = {name: np.array(value, ndmin=5) for name, value in values.items()}
        return Scene(problem, padded, setting.where, draw(_DIALS))

    return drawn()


def _constants(problem: Problem) -> tuple[tuple[str, int], ...]:
    lengths = problem.dimension, problem.n_classes, rank_of_means(problem)
    return tuple(zip((symbol.operator.name for symbol in (n, K, q)), lengths, strict=True))


def _free(variable: Term, dials: bytes, sizes: Mapping[str, int], problem: Problem | None) -> Array:
    points = len(getattr(problem, "points", ())) or SAMPLE
    classes = problem.n_classes if problem else 1
    lengths = {"j": classes, "k": classes, "x": points}
    axes = [length if index in variable.varies else 1 for index, length in lengths.items()]
    count = int(np.prod(axes))
    if not variable.sides:
        numbers = np.resize(np.frombuffer(dials, np.int8), count) % 9 - 4
        return numbers.reshape(*axes, 1, 1) / 2
    rows, columns = (_count(side, sizes) for side in variable.sides)
    matrices = [whole_matrix(dials, rows, columns, turn) for turn in range(count)]
    return np.reshape(matrices, (*axes, rows, columns))
