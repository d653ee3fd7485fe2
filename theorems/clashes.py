"""Explain a module of the user's that has the name of one of our packages."""

from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

_INSTALLED = Path(__file__).resolve().parents[1]


def _clash(spec: ModuleSpec | None) -> str:
    if spec is None:
        return ""
    place = Path(spec.origin or next(iter(spec.submodule_search_locations or []))).resolve()
    if place == _INSTALLED / spec.name / "__init__.py":
        return ""
    return (
        f"{place} clashes with the package `{spec.name}` that dlfe installs, since only one of "
        "them can be imported. Rename it, or move it off Python's path."
    )


def check_imports() -> None:
    for name in ("dlfe", "strategies"):
        if clash := _clash(find_spec(name)):
            raise ImportError(clash)


def clash_in(folder: Path) -> str:
    """Why the user's code in this folder may have failed to import, or else nothing."""
    specs = (PathFinder.find_spec(name, [str(folder)]) for name in ("strategies", "theorems"))
    return " ".join(filter(None, (_clash(spec) for spec in specs if spec and spec.origin)))
