"""Matrices and priors in general symbols."""

import sympy as sp


def general_matrix(name: str, rows: int, columns: int) -> sp.Matrix:
    return sp.Matrix(rows, columns, lambda i, j: sp.Symbol(f"{name}{i}{j}", real=True))


def general_symmetric(name: str, n: int) -> sp.Matrix:
    entries = general_matrix(name, n, n)
    return sp.Matrix(n, n, lambda i, j: entries[min(i, j), max(i, j)])


def general_factor(name: str, n: int) -> sp.Matrix:
    """A lower triangular L with a positive diagonal: LLᵀ is any positive definite matrix."""
    diagonal = sp.diag(*sp.symbols(f"{name}:{n}", positive=True))
    return general_matrix(name, n, n).lower_triangular(-1) + diagonal


def general_priors(K: int) -> list[sp.Expr]:
    """Any K priors, as positive weights over their sum, so that SymPy knows each is in (0, 1)."""
    weights = [*sp.symbols(f"u:{K - 1}", positive=True), sp.S.One]
    return [weight / sum(weights) for weight in weights]
