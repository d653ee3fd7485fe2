"""Slips that Python accepts in silence, and that would leave part of a claim unchecked."""

import ast
import inspect
import sys
import textwrap
from pathlib import Path

from theorems.runner.trials import Property

_RELATIONS = {"Equal", "AtMost", "Less", "Holds", "Undecided"}


def dropped_relation(property: Property) -> str:
    """The text of a relation that stands as a statement of its own, if there is one."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(property)))
    except (OSError, TypeError, SyntaxError):  # It has no source of its own.
        return ""
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name))) if (
                name in _RELATIONS
            ):
                return ast.unparse(node)
    return ""


def hidden_namesake(module: Path, folder: Path) -> Path | None:
    """The file in `folder` that can no longer be imported, since `module` has taken its name."""
    loaded = getattr(sys.modules.get(module.stem), "__file__", None)
    namesake = folder / module.name
    if not loaded or module.name == "conftest.py" or (folder / "__init__.py").exists():
        return None
    taken = Path(loaded).resolve() == module != namesake.resolve()
    return namesake if taken and namesake.exists() else None
