"""The papers' claims as tests, and the audit of new criteria."""

from importlib import import_module
from typing import TYPE_CHECKING

from theorems.clashes import check_imports

if TYPE_CHECKING:
    from theorems.auditing import audit
    from theorems.auditing.parametrize import parametrize_with_laws

__all__ = ["audit", "parametrize_with_laws"]

_HOMES = {"audit": "theorems.auditing", "parametrize_with_laws": "theorems.auditing.parametrize"}

check_imports()


def __getattr__(name: str) -> object:
    """Loads Hypothesis and pytest on first use, so that `import theorems` costs nothing."""
    if name not in _HOMES:
        raise AttributeError(f"module 'theorems' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *__all__])
