"""mutmut's mutants, also of decorated functions and their decorators, which it would skip."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path

import libcst as cst
from libcst.metadata import MetadataWrapper, WhitespaceInclusivePositionProvider
from mutmut.mutation.file_mutation import MutationVisitor
from mutmut.mutation.mutators import mutation_operators
from mutmut.mutation.pragma_handling import IgnoredCode

PACKAGES = ("dlfe/criteria", "dlfe/measures", "dlfe/models", "dlfe/ye")


@cache
def source_of(path: str) -> str:
    return Path(path).read_text(encoding="utf-8")


def mutated_files() -> list[str]:
    return sorted(file.as_posix() for package in PACKAGES for file in Path(package).glob("*.py"))


@dataclass(frozen=True)
class Mutant:
    """A file with `text` in place of its characters from `start` to `stop`."""

    path: str
    function: str
    start: int
    stop: int
    text: str
    # Whether the change acts beyond the calls of the function: through a cache or a declaration.
    lingers: bool = False

    @property
    def source(self) -> str:
        original = source_of(self.path)
        return original[: self.start] + self.text + original[self.stop :]

    @property
    def place(self) -> str:
        return f"{self.path}::{self.function}"

    @property
    def package(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def is_validation(self) -> bool:
        return self.function.startswith("check_")

    @property
    def name(self) -> str:
        """The place, and the line with ⟦old → new⟧ in it. This outlasts edits elsewhere."""
        original = source_of(self.path)
        old, new = (
            re.findall(r"\s+|[\w.]+|.", text)
            for text in (original[self.start : self.stop], self.text)
        )
        head = _shared(old, new)
        tail = _shared(old[head:][::-1], new[head:][::-1])
        before = original[: self.start] + "".join(old[:head])
        after = "".join(old[len(old) - tail :]) + original[self.stop :]
        was, now = ("".join(tokens[head : len(tokens) - tail]) for tokens in (old, new))
        line = before.rpartition("\n")[2] + f"⟦{was} → {now}⟧" + after.partition("\n")[0]
        return f"{self.place}  {' '.join(line.split())}"


def _shared(old: list[str], new: list[str]) -> int:
    """How many leading tokens are the same, but for indentation."""
    same = (a.strip() == b.strip() for a, b in zip(old, new, strict=False))
    return sum(takewhile(bool, same))


class _Visitor(MutationVisitor):
    def _skip_node_and_children(self, node: cst.CSTNode) -> bool:
        if isinstance(node, cst.FunctionDef | cst.Decorator):
            return False
        return super()._skip_node_and_children(node)


def mutants_of(path: str) -> Iterator[Mutant]:
    """mutmut reads its settings from the working directory, and `path` is relative to that."""
    source = source_of(path)
    wrapper = MetadataWrapper(cst.parse_module(source))
    visitor = _Visitor(mutation_operators, IgnoredCode(set(), set(), set()))
    wrapper.visit(visitor)
    ranges = wrapper.resolve(WhitespaceInclusivePositionProvider)
    line_starts = [0, 0, *(match.end() for match in re.finditer("\n", source))]
    classes = {
        method: f"{node.name.value}."
        for node in wrapper.module.body
        if isinstance(node, cst.ClassDef)
        for method in node.body.body
    }
    for mutation in visitor.mutations:
        function = mutation.contained_by_top_level_function
        if isinstance(function, cst.FunctionDef):
            span = ranges[mutation.original_node]
            yield Mutant(
                path,
                classes.get(function, "") + function.name.value,
                *(line_starts[end.line] + end.column for end in (span.start, span.end)),
                wrapper.module.code_for_node(mutation.mutated_node),
                lingers=bool(function.decorators),
            )
