"""Each broken derivation is rejected for its own fault, and its sound twin is accepted."""

# ruff: noqa: F403, F405

from dataclasses import replace

import pytest

from theorems.derivation import *
from theorems.derivation import facts
from theorems.derivation.vocabulary import *

m, s = size("m"), size("s")
A, B, C = matrix("A", n, m), matrix("B", n, m), matrix("C", m, s)
M, N, S = (matrix(name, n, n) for name in "MNS")
a, b, c = map(number, "abc")
u, v = number("u", varies="k"), number("v", varies="k")
w = number("w", varies="x")
DENSITIES = [regular, full_rank(A)]


def theorem(given, conclusion, *steps, derivation=None):
    derivation = derivation or Derivation("trial")
    return derivation.shows(conclusion, given=given)(lambda: steps)


def prove(given, conclusion, *steps):
    derivation = Derivation("trial")
    theorem(given, conclusion, *steps, derivation=derivation)
    derivation.check()


def link(start, first, *rest, given=()):
    proof = chain(start, first, *rest)
    prove(given, proof.statement, proof)


def defined(formula, *given):
    link(formula, eq(formula), given=given)


def cite(citation, *given):
    prove(given, citation.shows[0], citation)


def optimal_by(other, *given):
    """A is LDA optimal, since it does as well as `other`."""
    good = at_most(lda(other), lda(A))
    steps = lda_optimal.rival_is_admissible, lda_optimal.unbeaten
    prove([*DENSITIES, *given, good], lda_optimal(A), *steps)


def lemma(given, start, *links):
    proof = chain(start, *links)
    return theorem(given, proof.statement, proof, derivation=Derivation("lemma"))


def averaging(value):
    constant = lemma([], mean_k(a), eq(a))
    cite(constant(a=value))


def integrating(value):
    cite(lemma([at_most(0, w)], 0, le(w, at_most(0, w)))(w=value), *DENSITIES, at_most(0, value))


def two_functions(second_name):
    one, two = define("first", [a], a), define(second_name, [a], 2 * a)
    link(one(2 * b), eq(two(b), definition(one(2 * b)), definition(two(b))))


def two_pages(second_name):
    derivation = Derivation("trial")
    for name, factor in (("first", 1), (second_name, 2)):
        term = define(name, [a], factor * a)(b)
        theorem([], equal(term, factor * b), definition(term), derivation=derivation)
    derivation.check()


def two_variables(second_name):
    link(
        trace(M) + trace(matrix(second_name, m, m)), eq(trace(matrix(second_name, m, m)) + trace(M))
    )


def from_a_namesake(id):
    prove([], equal(a, a), theorem([], equal(a, a), derivation=Derivation(id)))


def self_citing(circular):
    derivation = Derivation("trial")

    @derivation.shows(at_most(a, a + 1))
    def obvious():
        yield obvious if circular else chain(a, le(a + 1))

    derivation.check()


FOLLOW, MISSING, UNDEFINED = "does not follow", "is not established", "may be undefined"

# Each is (the fault, a derivation of one argument, a sound argument, a broken one).
CASES = {
    # Signs, factors and order
    "a flipped sign": (FOLLOW, lambda z: link(a - (b - c), eq(z)), a - b + c, a - b - c),
    "factors swapped": (FOLLOW, lambda z: link(M * (N + S), eq(z + M * S)), M * N, N * M),
    "a transpose in the old order": (
        FOLLOW,
        lambda z: link((M * N).T, eq(z)),
        N.T * M.T,
        M.T * N.T,
    ),
    "a square as if it commuted": (
        FOLLOW,
        lambda z: link((M + N) * (M + N), eq(M * M + z + N * N)),
        M * N + N * M,
        2 * M * N,
    ),
    "any matrix as if symmetric": (FOLLOW, lambda z: link(z.T, eq(z), given=[regular]), Sigma, M),
    "an inverse's transpose dropped": (
        FOLLOW,
        lambda z: link(inverse(M).T, eq(inverse(z)), given=[full_rank(M)]),
        M.T,
        M,
    ),
    "a flipped inequality": (
        FOLLOW,
        lambda z: link(z[0], le(z[1], at_most(a, b)), given=[at_most(a, b)]),
        (a, b),
        (b, a),
    ),
    "an inequality times a negative number": (
        FOLLOW,
        lambda z: link(z * a, le(z * b, at_most(a, b)), given=[at_most(a, b)]),
        2,
        -2,
    ),
    "an inequality times any number": (
        FOLLOW,
        lambda z: link(z * a, le(z * b, at_most(a, b)), given=[at_most(a, b)]),
        3,
        c,
    ),
    "an inequality as an equation": (
        FOLLOW,
        lambda z: link(a, z(b, at_most(a, b)), given=[at_most(a, b)]),
        le,
        eq,
    ),
    "a weak inequality as a strict one": (
        FOLLOW,
        lambda z: link(a, lt(b, z(a, b)), given=[z(a, b)]),
        less,
        at_most,
    ),
    "an inequality inside a function": (
        FOLLOW,
        lambda z: link(det(a * M), le(det(b * M), z(a, b)), given=[z(a, b)]),
        equal,
        at_most,
    ),
    "negative slack": (FOLLOW, lambda z: link(a, le(a + z)), 1, -1),
    "a weak chain that concludes an equation": (
        MISSING,
        lambda z: prove([], z(a, a + 1), chain(a, le(a + 1), eq(1 + a))),
        at_most,
        equal,
    ),
    "a conclusion that is not the chain's": (
        MISSING,
        lambda z: prove([equal(a, b)], equal(2 * a, z), chain(2 * a, eq(2 * b, equal(a, b)))),
        2 * b,
        2 * c,
    ),
    "identities of two sizes": (
        FOLLOW,
        lambda z: link(trace(identity(m)), eq(trace(identity(z)))),
        m + 0,
        s,
    ),
    "an empty identity as if every one vanished": (
        FOLLOW,
        lambda z: link(
            identity(z), eq(zero(z, z), vanishes(identity(m))), given=[vanishes(identity(m))]
        ),
        m,
        s,
    ),
    "an equation that feeds itself": (
        "too long",
        lambda z: link(M * M, eq(z, equal(M, M * N + M * M)), given=[equal(M, M * N + M * M)]),
        M - M * N,
        N,
    ),
    # Shapes
    "the inverse of an oblong": ("square", lambda z: defined(inverse(z), full_rank(z)), M, A),
    "the determinant of an oblong": ("square", lambda z: defined(det(z)), A.T * A, A),
    "the trace of an oblong": ("square", lambda z: defined(trace(z)), A * A.T, A),
    "a product that does not fit": ("cannot multiply", lambda z: defined(z * B), A.T, A),
    "a sum that does not fit": ("cannot add", lambda z: defined(A + z), B, M),
    "a number plus a matrix": ("cannot add", lambda z: defined(M + z), a * X, a),
    "matrices in order": ("takes a number", lambda z: at_most(z, z), a, M),
    "blocks that do not fit": ("cannot join", lambda z: defined(beside(A, z)), B, C),
    "features of another space": ("n rows", lambda z: defined(posterior(z)), A, C),
    "a float": ("whole number", lambda z: defined(a * z), 2, 0.5),
    "a size that may be negative": (
        UNDEFINED,
        lambda z: defined(identity(n - m), z),
        full_rank(A),
        regular,
    ),
    "a variable that may not exist": (
        UNDEFINED,
        lambda z: defined(matrix("Y", n, z)),
        n + m,
        n - m,
    ),
    "a number as a size": ("not a size", lambda z: defined(identity(z)), m, a),
    # What is undefined
    "the inverse of any matrix": (
        UNDEFINED,
        lambda z: defined(inverse(M), z),
        full_rank(M),
        full_rank(N),
    ),
    "the inverse of AAᵀ": (
        UNDEFINED,
        lambda z: defined(inverse(z), full_rank(A)),
        A.T * A,
        A * A.T,
    ),
    "an inverse that cancels out": (
        UNDEFINED,
        lambda z: link(inverse(M) - inverse(M), eq(zero(n, n)), given=z),
        [full_rank(M)],
        [],
    ),
    "a quotient by what may be 0": (
        UNDEFINED,
        lambda z: link(a / a, eq(1), given=[z(0, a)]),
        less,
        at_most,
    ),
    "the logarithm of what may be 0": (
        UNDEFINED,
        lambda z: defined(log(a), z(0, a)),
        less,
        at_most,
    ),
    "the root of a difference": (
        UNDEFINED,
        lambda z: defined(sqrt(z), at_most(a, b)),
        b - a,
        a - b,
    ),
    "an entropy with no density": (
        UNDEFINED,
        lambda z: defined(entropy(A), *z),
        DENSITIES,
        DENSITIES[1:],
    ),
    "a hypothesis that means nothing yet": (
        UNDEFINED,
        lambda z: defined(a, *z([less(0, a), less(0, log(a))])),
        list,
        reversed,
    ),
    "a mean that may be infinite": ("finite mean", lambda z: E(z), posterior(A), 1 / posterior(A)),
    "a lemma at what has no mean": ("finite mean", integrating, max_k(posterior(A)), density(A)),
    # Hypotheses
    "a hypothesis left out": (
        MISSING,
        lambda z: cite(facts.entropy_of_gaussian_class(A=A), z, full_rank(A)),
        gaussian,
        regular,
    ),
    "a reason that was never given": (
        MISSING,
        lambda z: link(a, eq(b, equal(a, b)), given=[z]),
        equal(b, a),
        at_most(a, b),
    ),
    "a chain that was never checked": (
        MISSING,
        lambda z: prove(
            [equal(a, b)], equal(b, a), *z, chain(b, eq(a, chain(2 * a, eq(2 * b, equal(a, b)))))
        ),
        [chain(2 * a, eq(2 * b, equal(a, b)))],
        [],
    ),
    "a bare assertion": (
        "no reason",
        lambda z: prove([], equal(a, a), z),
        chain(a, eq(a)),
        equal(a, b),
    ),
    "a lemma without its hypothesis": (
        MISSING,
        lambda z: cite(lemma([equal(a, b)], 2 * a, eq(2 * b, equal(a, b)))(b=c), z),
        equal(a, c),
        equal(a, b),
    ),
    "a lemma that is itself broken": (
        "not proved",
        lambda z: cite(lemma([], a, le(a + z))()),
        1,
        -1,
    ),
    "a theorem that cites itself": ("rests on itself", self_citing, False, True),
    "a fact of one's own": (
        "not on the list",
        lambda z: cite(z(facts.det_of_identity)(r=n)),
        lambda fact: fact,
        lambda fact: replace(fact, shows=(equal(log_det(identity(size("r"))), 1),)),
    ),
    "optimal against one chosen matrix": (
        MISSING,
        lambda z: optimal_by(z, full_rank(z)),
        lda_optimal.rival(A),
        B,
    ),
    "an optimum against a larger matrix": (
        "cannot stand for",
        lambda z: cite(lda_optimal.beats(B=z), *DENSITIES, lda_optimal(A), full_rank(z)),
        B,
        M,
    ),
    "optimal for another criterion": (
        MISSING,
        lambda z: cite(hda_optimal.beats(B=B), *DENSITIES, z(A), full_rank(B)),
        hda_optimal,
        lda_optimal,
    ),
    # Facts misapplied
    "a fact at other matrices": (
        FOLLOW,
        lambda z: link(trace(M * N), eq(trace(N * M), facts.cyclic_trace(A=M, Z=z))),
        N,
        S,
    ),
    "a fact with no bearing": (
        "no bearing",
        lambda z: link(trace(M * N), eq(trace(N * M), facts.cyclic_trace(A=M, Z=N), *z)),
        [],
        [facts.det_of_identity(r=m)],
    ),
    "a fact's variable misnamed": (
        "no variable",
        lambda z: cite(facts.cancels(**{z: M}), full_rank(M)),
        "M",
        "A",
    ),
    "a fact for squares at an oblong": (
        "cannot stand for",
        lambda z: cite(facts.cancels(M=z), full_rank(z)),
        M,
        A,
    ),
    "a fact at a negative size": (
        MISSING,
        lambda z: prove([], equal(a, a), facts.det_of_identity(r=z)),
        m + 1,
        m - 1,
    ),
    "blocks that are not orthogonal": (
        MISSING,
        lambda z: cite(facts.block_determinant(S=S, A=A, B=B), vanishes(z)),
        A.T * S * B,
        A.T * B,
    ),
    "Fischer's inequality for any matrix": (
        MISSING,
        lambda z: prove([z(S), full_rank(beside(A, B))], equal(a, a), facts.fischer(S=S, A=A, B=B)),
        positive_definite,
        full_rank,
    ),
    "the tower property upside down": (
        MISSING,
        lambda z: cite(facts.tower(A=z[0], B=z[1], C=M)),
        (N, N * M),
        (N * M, N),
    ),
    # Means, and what varies
    "a mean out of a determinant": (
        FOLLOW,
        lambda z: link(z(mean_k(u * X)), eq(mean_k(z(u * X)))),
        trace,
        det,
    ),
    "the mean of a product": (
        FOLLOW,
        lambda z: link(mean_k(z * v), eq(mean_k(z) * mean_k(v))),
        a,
        u,
    ),
    "the expectation of a product": (FOLLOW, lambda z: link(E(z * w), eq(z * E(w))), u, w),
    "a class's value as the mean": (FOLLOW, lambda z: link(mean_k(z), eq(z)), w, u),
    "a mean over the other class": (FOLLOW, lambda z: link(z(u), eq(u)), mean_j, mean_k),
    "a constant that varies": ("may not", averaging, b, u),
    "a varying factor out of a mean": (
        "may not",
        lambda z: cite(facts.linear_mean(L=z, A=Sigma_k, R=X), regular),
        W,
        Sigma_k,
    ),
    "a bound that varies with the class": (
        "may not",
        lambda z: cite(facts.least_bound(u=u, v=z), at_most(u, z)),
        a,
        v,
    ),
    "features that depend on the class": ("takes a constant", lambda z: information(z), W, Sigma_k),
    # Definitions and names
    "a definition with a hidden variable": (
        "not among",
        lambda z: define("odd", z, a + b),
        [a, b],
        [a],
    ),
    "a definition with a hidden size": ("not among", lambda z: define("odd", [z], m + 1), A, a),
    "a definition that means nothing": (
        UNDEFINED,
        lambda z: cite(definition(define("odd", [a], 1 / a, z)(b)), less(0, b)),
        [less(0, a)],
        [],
    ),
    "a definition whose shape may not exist": (
        UNDEFINED,
        lambda z: prove([*z, vanishes(define("odd", [A], zero(n - m, 1), z)(A))], at_most(m, n)),
        [full_rank(A)],
        [],
    ),
    "a meaningless definition that is never unfolded": (
        UNDEFINED,
        lambda z: defined(define("odd", [a], 1 / a, z)(b), less(0, b)),
        [less(0, a)],
        [],
    ),
    "two functions of one name": ("two different things", two_functions, "second", "first"),
    "two meanings on one page": ("two different things", two_pages, "second", "first"),
    "two variables of one name": ("two different", two_variables, "N", "M"),
    "a variable that looks like a constant": (
        "two different things",
        lambda z: defined(matrix(z, n, n) - Sigma, regular),
        "S",
        "Sigma",
    ),
    "a variable that looks like a formula": ("cannot declare", number, "a_1", "a + 1"),
    "another derivation of the same id": ("also called", from_a_namesake, "other", "trial"),
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_sound_twin_is_accepted(name):
    fault, derive, sound, broken = CASES[name]
    derive(sound)
    with pytest.raises(Rejected, match=fault):
        derive(broken)


@pytest.mark.parametrize(("inside", "outside"), [(m, -m), (-m, m)])
def test_a_definitions_condition_cannot_make_a_size_negative(inside, outside):
    """Full rank implies that columns ≤ rows, which for this condition would be 0 ≤ −m."""
    condition = full_rank(complement(identity(inside), identity(inside)))
    same = define("same", [m], m, given=[condition])
    with pytest.raises(Rejected, match="may be undefined"):
        prove([], at_most(m, 0), chain(same(outside), eq(same(outside))))


def test_a_derivation_must_show_something():
    derivation = Derivation("trial")
    derivation.lemma(equal(a, a))(lambda: ())
    with pytest.raises(Rejected, match="shows nothing"):
        derivation.check()


def test_a_fault_names_its_line_in_plain_text():
    with pytest.raises(Rejected) as caught:
        link(trace(M.T), eq(trace(M.T) + 0), le((a + b) / 2, at="7"))
    assert "line 2 (7): tr(M^⊤) + 0 ≤ (a + b)/(2) does not follow" in str(caught.value)
