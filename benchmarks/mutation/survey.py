"""One run without mutants, to learn what each test costs and which functions it reaches."""

import ast
import hashlib
import json
from dataclasses import astuple
from pathlib import Path

from benchmarks.mutation.mutants import mutated_files, source_of
from benchmarks.mutation.process import Step, run_tests

# The other folders of tests/ are about the runner, the audit, the report and the docs.
FOLDERS = (
    "theorems",
    *(f"tests/{area}" for area in ("criteria", "estimators", "measures", "messages", "models")),
    "tests/solvers",
    "tests/ye",
)


def survey(store: Path) -> list[Step]:
    """Every test's step. A test file that `store` already has, unchanged, is not run again."""
    known = json.loads(store.read_text(encoding="utf-8")) if store.exists() else {}
    marked = {path: _with_marks(path) for path in mutated_files()}
    steps = []
    for file in sorted(file for folder in FOLDERS for file in Path(folder).rglob("test_*.py")):
        key = f"{file} {hashlib.sha256(file.read_bytes()).hexdigest()}"
        if key not in known:
            found = run_tests([file.as_posix()], marked)
            if found[-1].outcome != "passed":
                raise SystemExit(f"{found[-1].test} fails with no mutant; mend that first")
            known[key] = list(map(astuple, found))
            store.write_text(json.dumps(known), encoding="utf-8")
        steps += [Step(*step) for step in known[key]]
    return steps


def functions_of(module: ast.Module) -> dict[str, ast.FunctionDef]:
    scopes = [("", module)]
    scopes += [(f"{node.name}.", node) for node in module.body if isinstance(node, ast.ClassDef)]
    return {
        prefix + node.name: node
        for prefix, scope in scopes
        for node in scope.body
        if isinstance(node, ast.FunctionDef)
    }


def _with_marks(path: str) -> str:
    module = ast.parse(source_of(path))
    for name, function in functions_of(module).items():
        mark = f"__import__('sys').modules['{Step.__module__}'].reached.add('{path}::{name}')"
        for node in (node for each in function.decorator_list for node in ast.walk(each)):
            if isinstance(node, ast.Lambda):
                node.body = ast.parse(f"{mark} or ({ast.unparse(node.body)})", mode="eval").body
        function.body.insert(ast.get_docstring(function) is not None, ast.parse(mark).body[0])
    return ast.unparse(module)
