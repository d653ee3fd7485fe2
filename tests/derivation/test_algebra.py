"""The normal form and its rewriting against floats, on formulas that nobody chose."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import dlfe
from theorems.derivation import equal, matrix, number
from theorems.derivation.algebra import _atoms, _monomials, _Rewriting, normal
from theorems.derivation.scenes import Scene
from theorems.derivation.terms import transpose
from theorems.derivation.values import Evaluation
from theorems.derivation.vocabulary import Sigma_k, X, mean_j, mean_k, n, prior, trace

M, N, P = matrix("M", n, n), matrix("N", n, n), matrix("P", n, n)
V, a = matrix("V", n, n, varies="jk"), number("a", varies="k")
PROBLEM = dlfe.GaussianProblem([0.25, 0.75], [[0, 0], [1, 2]], [np.eye(2), [[2, 1], [1, 3]]])
RANDOM = np.random.default_rng(0)
SHAPES = {"M": (1, 1, 1, 2, 2), "N": (1, 1, 1, 2, 2), "V": (2, 2, 1, 2, 2), "a": (1, 2, 1, 1, 1)}
VALUES = {name: RANDOM.normal(size=shape) for name, shape in SHAPES.items()}
evaluate = Evaluation(Scene(PROBLEM, VALUES, {"P": M * N.T}, b"\0"))

UNARY = [transpose, mean_k, mean_j, lambda A: -A / 2, lambda A: a * A / prior]
BINARY = [
    lambda A, B: A + B,
    lambda A, B: A - B,
    lambda A, B: A * B,
    lambda A, B: trace(A) * B,
    lambda A, B: B / (1 + trace(A * A.T)),
]
formulas = st.recursive(
    st.sampled_from([M, N, P, V, X, Sigma_k, M * N.T]),
    lambda inner: (
        st.builds(lambda f, A: f(A), st.sampled_from(UNARY), inner)
        | st.builds(lambda f, A, B: f(A, B), st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=6,
)


def written(form, shape):
    """A formula for a normal form."""

    def atom(symbol):
        operator, arguments, shapes, _ = _atoms[symbol]
        return operator(*map(written, arguments, shapes))

    total = 0 * X if shape != "number" else 0 * a
    for coefficient, numbers, word in _monomials(form):
        product = (X if shape != "number" else 0 * a + 1) * coefficient.p / coefficient.q
        for base, exponent in (power.as_base_exp() for power in numbers):
            for _ in range(abs(exponent)):
                product = product * atom(base) if exponent > 0 else product / atom(base)
        for symbol in word:
            product *= atom(symbol)
        total += product
    return total


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(formulas)
def test_neither_changes_a_formulas_value(formula):
    rewrite = _Rewriting([equal(M * N.T, P), equal(trace(P), trace(N * M.T))])
    for form in (normal(formula), rewrite(normal(formula))):
        same = evaluate.relation(equal(formula, written(form, formula.shape)))
        assert same.judge().verdict == "holds"
