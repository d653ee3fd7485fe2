"""The textbook facts: all that derivations take on trust. Each clause is tried on random instances.

The checker applies a routine clause unasked, to see that a formula is defined or that a hypothesis
holds. Any other must be cited where it is used.
"""

# ruff: noqa: F403, F405

from collections.abc import Sequence
from typing import NamedTuple

from theorems.derivation.definitions import full_rank
from theorems.derivation.scenes import Scenes, merging, on
from theorems.derivation.steps import Theorem
from theorems.derivation.terms import (
    Operator,
    Term,
    at_most,
    equal,
    identity,
    less,
    matrix,
    number,
    size,
    vanishes,
)
from theorems.derivation.vocabulary import *


class Fact(NamedTuple):
    name: str
    clauses: tuple[Theorem, ...]


_clauses: list[Theorem] = []
ROUTINE: list[Theorem] = []  # tried backwards, from a conclusion that is wanted
CONSEQUENCES: list[Theorem] = []  # tried forwards, from their one hypothesis


class _Heading(NamedTuple):
    name: str
    scenes: Scenes = on()

    def __call__(
        self, name: str, given: Sequence[Term], *shows: Term, on: Scenes | None = None
    ) -> Theorem:
        scenes = on or self.scenes
        _clauses.append(Theorem(name, tuple(given), shows, "fact", self.name, on=scenes))
        return _clauses[-1]

    def routine(self, given: Sequence[Term], *shows: Term, on: Scenes | None = None) -> None:
        ROUTINE.append(self(self.name, given, *shows, on=on))

    def consequence(self, given: Term, *shows: Term, on: Scenes | None = None) -> None:
        CONSEQUENCES.append(self(self.name, [given], *shows, on=on))


r, m, s, t = map(size, "rmst")
A, B, C = matrix("A", r, m), matrix("B", r, s), matrix("C", m, s)
M, N, S = (matrix(name, r, r) for name in "MNS")
L, R = matrix("L", t, r), matrix("R", m, s)
A_k, S_k = matrix("A", r, m, varies="k"), matrix("S", r, r, varies="k")
u, v = (number(name, varies="jkx") for name in "uv")
a, b, c = map(number, "abc")
_definite = on(S=M * M.T)

_fact = _Heading("Products, traces, ranks and inverses")
_Y = matrix("Y", r, m)
multiplied = _fact(
    "equals multiplied by equals", [equal(A, _Y)], equal(L * A * R, L * _Y * R), on=on(Y=A)
)
block_columns = _fact("a product by columns", [], equal(L * beside(A, B), beside(L * A, L * B)))
_P, _Q = matrix("P", m, t), matrix("Q", s, t)
block_product = _fact(
    "a product by blocks", [], equal(beside(A, B) * above(_P, _Q), A * _P + B * _Q)
)
_Z = matrix("Z", m, r)
cyclic_trace = _fact("the trace is cyclic", [], equal(trace(A * _Z), trace(_Z * A)))
linear_mean = _fact(
    "a mean is linear", [], equal(mean_k(L * A_k * R), L * mean_k(A_k) * R), on=on("gaussian")
)

_fact.routine([full_rank(A), full_rank(C)], full_rank(A * C))
_fact.routine([full_rank(M)], full_rank(M.T), full_rank(inverse(M)))
_fact.routine([positive_definite(S)], full_rank(S), on=_definite)
_fact.consequence(full_rank(A), at_most(m, r))
_fact.consequence(full_rank(beside(A, B)), full_rank(A), full_rank(B))
orthogonal_dimensions = _fact(
    "orthogonal subspaces fit in their space",
    [full_rank(A), full_rank(B), vanishes(A.T * B)],
    at_most(m + s, r),
    on=on(B=complement(A, identity(r)) * matrix("T", r - m, s)),
)
cancels = _fact(
    "an inverse cancels",
    [full_rank(M)],
    equal(inverse(M) * M, identity(r)),
    equal(M * inverse(M), identity(r)),
)
penrose = _fact(
    "Penrose's condition",
    [],
    equal(pseudoinverse(A) * A * pseudoinverse(A), pseudoinverse(A)),
    on=on(A=B * C.T),
)
pseudoinverse_is_inverse = _fact(
    "the pseudo-inverse of a nonsingular matrix",
    [full_rank(M)],
    equal(pseudoinverse(M), inverse(M)),
)

_fact = _Heading("Positive definite matrices and sums of squares", _definite)
_fact.routine([], positive_definite(identity(r)))
_fact.routine([full_rank(A)], positive_definite(A.T * A))
_fact.routine([positive_definite(S), full_rank(A)], positive_definite(scatter(S, A)))
_fact.routine(
    [positive_definite(S_k)],
    positive_definite(mean_k(S_k)),
    on=on("gaussian", S=A_k.T * A_k),
)
symmetric = _fact("a positive definite matrix is symmetric", [positive_definite(S)], equal(S.T, S))
trace_of_square = _fact(
    "a square has no negative trace", [positive_definite(S)], at_most(0, trace(scatter(S, A)))
)
_nothing = on("gaussian", A=0 * _Y, B=0 * matrix("T", r, s))
vanishing_square = _fact("a square that vanishes", [vanishes(A * A.T)], vanishes(A), on=_nothing)
vanishing_squares = _fact(
    "a sum of squares that vanishes",
    [vanishes(A * A.T + B * B.T)],
    vanishes(A),
    vanishes(B),
    on=_nothing,
)
vanishing_mean_square = _fact(
    "a mean of squares that vanishes", [vanishes(mean_k(A_k * A_k.T))], vanishes(A_k), on=_nothing
)

_fact = _Heading("Bases can be completed and whitened", _definite)
_pair, _fits = [full_rank(A), positive_definite(S)], [at_most(m, s), at_most(s, r)]
_fact.routine(_pair, full_rank(beside(A, complement(A, S))), full_rank(complement(A, S)))
orthogonal_complement = _fact(
    "the complement is orthogonal", _pair, vanishes(A.T * S * complement(A, S))
)
_fact.routine(_fits, full_rank(extension(A, s)))
extension_spans = _fact(
    "an extension spans what it extends",
    _fits,
    equal(extension(A, s) * pseudoinverse(extension(A, s)) * A, A),
)
_fact.routine([positive_definite(S)], full_rank(whitener(S)))
whitens = _fact("whitening", [positive_definite(S)], equal(scatter(S, whitener(S)), identity(r)))

_fact = _Heading("Determinants of products and of blocks", _definite)
_fact.routine([full_rank(M)], less(0, det(M)))
det_of_product = _fact(
    "the determinant of a product",
    [full_rank(M), full_rank(N)],
    equal(log_det(M * N), log_det(M) + log_det(N)),
)
det_of_congruence = _fact(
    "the determinant of MᵀNM",
    [full_rank(M), full_rank(N)],
    equal(log_det(scatter(N, M)), log_det(N) + 2 * log_det(M)),
)
det_of_identity = _fact("the determinant of the identity", [], equal(log_det(identity(r)), 0))
_one = matrix("S", 1, 1)
one_by_one = _fact(
    "a 1 × 1 matrix is its determinant",
    [positive_definite(_one)],
    equal(_one, det(_one) * identity(1)),
    on=on(S=(a * a + 1) * identity(1)),
)
det_of_number = _fact(
    "the determinant of a number", [less(0, a)], equal(det(a * identity(1)), a), on=on(a=b * b + 1)
)

_blocks = det(scatter(S, beside(A, B))), det(scatter(S, A)) * det(scatter(S, B))
block_determinant = _fact(
    "the determinant of a block-diagonal matrix",
    [vanishes(A.T * S * B)],
    equal(*_blocks),
    on=on(S=M * M.T, B=complement(A, S)),
)
fischer = _fact(
    "Fischer's inequality",
    [positive_definite(S), full_rank(beside(A, B))],
    at_most(log(_blocks[0]), log_det(scatter(S, A)) + log_det(scatter(S, B))),
)

_fact = _Heading("Ky Fan's principle", _definite)
_room, _top = [positive_definite(S), at_most(m, r)], top_eigenvectors(S, m)
ky_fan = _fact(
    "Ky Fan's principle",
    [positive_definite(S), full_rank(A), equal(A.T * A, identity(m))],
    at_most(log_det(scatter(S, A)), top_log_eigenvalues(S, m)),
    on=on(S=M * M.T, A=_Y * whitener(_Y.T * _Y)),
)
_fact.routine(_room, full_rank(_top))
ky_fan_is_attained = _fact(
    "orthonormal top eigenvectors attain Ky Fan's bound",
    _room,
    equal(_top.T * _top, identity(m)),
    equal(log_det(scatter(S, _top)), top_log_eigenvalues(S, m)),
)
det_of_eigenvalues = _fact(
    "the determinant is the product of the eigenvalues",
    [positive_definite(S)],
    equal(log_det(S), top_log_eigenvalues(S, r)),
)

_fact = _Heading(
    "Monotonicity, and Jensen's inequality", on(a=c * c + 1, b=a + number("d") * number("d"))
)
_positive = [less(0, a), less(0, b)]
_fact.routine(_positive, less(0, a * b), less(0, a / b))
_fact.routine([at_most(0, a), less(0, b)], at_most(0, a / b))
log_of_product = _fact("the logarithm of a product", _positive, equal(log(a * b), log(a) + log(b)))
log_rises = _fact("the logarithm rises", [*_positive, at_most(a, b)], at_most(log(a), log(b)))
exp_rises = _fact("the exponential rises", [*_positive, at_most(log(a), log(b))], at_most(a, b))
sqrt_rises = _fact(
    "the square root rises",
    [at_most(0, a), at_most(0, b), at_most(a, b)],
    at_most(sqrt(a), sqrt(b)),
)
sqrt_of_quarter = _fact("the root of a quarter", [at_most(0, a)], equal(sqrt(a / 4), sqrt(a) / 2))

_w, _y = (number(name, varies="jkx") for name in "wy")
_fact = _fact._replace(scenes=on("finite", u=_w * _w + 1, v=u + _y * _y))
_fact.routine([], less(0, prior))
antisymmetry = _fact("antisymmetry", [at_most(a, b), at_most(b, a)], equal(a, b), on=on(b=a))
_fact.routine([less(0, u)], less(0, mean_k(u)), less(0, mean_j(u)))
_fact.routine([at_most(0, u)], at_most(0, E(u)))


def _rises(mean: Operator) -> Theorem:
    return _fact(f"{mean.name} keeps order", [at_most(u, v)], at_most(mean(u), mean(v)))


def _rises_strictly(mean: Operator) -> Theorem:
    return _fact(
        f"{mean.name} keeps strict order",
        [at_most(u, v), at_most(mean(v), mean(u))],
        equal(v, u),
        on=on("finite", v=u),
    )


mean_j_rises, E_rises = map(_rises, (mean_j, E))
mean_k_rises_strictly, mean_j_rises_strictly = map(_rises_strictly, (mean_k, mean_j))
below_maximum = _fact("a maximum is an upper bound", [], at_most(u, max_k(u)))
_bound = number("v", varies="jx")
least_bound = _fact(
    "a maximum is the least upper bound",
    [at_most(u, _bound)],
    at_most(max_k(u), _bound),
    on=on("finite", v=max_k(u + _y * _y)),
)
jensen_sqrt = _fact("Jensen's inequality for √", [at_most(0, u)], at_most(E(sqrt(u)), sqrt(E(u))))

# From here on, matrices give features, and so have n rows.
A, B, M = matrix("A", n, m), matrix("B", n, s), matrix("M", m, m)
_joint = beside(A, B)
_lossy = on("finite", A=merging(1))

jensen_max = _fact(
    "Jensen's inequality for max",
    [],
    at_most(max_k(E_given(u, A)), E_given(max_k(u), A)),
    on=_lossy,
)

_fact = _Heading("Conditional probability", on("finite", A=merging(m), B=A * C, s=1))
_fact.routine([], at_most(0, posterior(A)), at_most(posterior(A), 1))
total_expectation = _fact("the law of total expectation", [], equal(E(E_given(u, A)), E(u)))
tower = _fact(
    "the tower property", [equal(A * C, B)], equal(posterior(B), E_given(posterior(A), B))
)
already_known = _fact(
    "conditioning on what is known",
    [equal(A * C, B)],
    equal(E_given(posterior(B), A), posterior(B)),
)
_continuous = [regular, full_rank(A)]
_fact.routine(_continuous, less(0, density(A)), on=on("mixture"))
bayes_rule = _fact(
    "Bayes' rule",
    _continuous,
    equal(posterior(A), prior * density_k(A) / density(A)),
    on=on("mixture"),
)

_fact = _Heading("The law of total covariance", on("mixture"))
_fact.routine([regular], *map(positive_definite, (Sigma_k, W, Sigma)), full_rank(D))
overall_mean = _fact("the overall mean (4)", [regular], equal(mean_k(mu_k), mu))
within = _fact("the average class covariance (6)", [regular], equal(mean_k(Sigma_k), W))
_between = mean_k((mu_k - mu) * (mu_k - mu).T)
total_covariance = _fact("the law of total covariance", [regular], equal(Sigma, W + _between))
between_factor = _fact("D is a factor of Σ − W", [regular], equal(D * D.T, _between))
rank_of_means = _fact("K centred means are dependent", [regular], at_most(q, K - 1))

_fact = _Heading("The chain rule")
chain_rule = _fact(
    "the chain rule for information",
    [],
    equal(information(_joint), information(A) + E(divergence(A, B))),
    on=_lossy,
)
chain_rule_both_ways = _fact(
    "the chain rule for H(Ω, AᵀX), in both orders",
    _continuous,
    equal(class_entropy + mean_k(entropy_k(A)), entropy(A) + equivocation(A)),
    on=on("mixture"),
)

_fact = _Heading("Gibbs' and Pinsker's inequalities", _lossy)
_fact.routine([], at_most(0, divergence(A, B)))
gibbs = _fact(
    "only equal laws have no divergence",
    [at_most(E(divergence(A, B)), 0)],
    equal(posterior(_joint), posterior(A)),
    on=on("finite", A=matrix("G", n, size("d"))),
)
pinsker = _fact(
    "Pinsker's inequality", [], at_most(variation(_joint, A), sqrt(divergence(A, B) / 2))
)
variation_bounds = _fact(
    "the total variation bounds each difference",
    [],
    at_most(posterior(A) - posterior(B), variation(A, B)),
)

_F = matrix("F", n, size("d"))
_split = on("kah", A=_F, B=complement(_F, W))
_fact = _Heading("Differential entropy, and the Gaussian's maximum", on("mixture"))
entropy_of_map = _fact(
    "the entropy of a linear map",
    [*_continuous, full_rank(M)],
    equal(entropy(A * M), entropy(A) + log_det(M)),
    equal(entropy_k(A * M), entropy_k(A) + log_det(M)),
)
subadditivity = _fact(
    "entropy is subadditive",
    [regular, full_rank(_joint)],
    at_most(entropy(_joint), entropy(A) + entropy(B)),
)
independent_entropies = _fact(
    "independent entropies add up",
    [regular, full_rank(_joint), equal(density(_joint), density(A) * density(B))],
    equal(entropy(_joint), entropy(A) + entropy(B)),
    on=_split,
)
maximal_entropy = _fact(
    "the Gaussian has the most entropy", _continuous, at_most(entropy(A), gaussian_entropy(A))
)
entropy_of_gaussian = _fact(
    "the entropy of a Gaussian",
    [*_continuous, equal(density(A), normal_density(A.T * (x - mu), scatter(Sigma, A)))],
    equal(entropy(A), gaussian_entropy(A)),
    on=on("kah", A=complement(_F, W)),
)
_gaussian = [gaussian, full_rank(A)]
entropy_of_gaussian_class = _fact(
    "the entropy of a Gaussian class",
    _gaussian,
    equal(entropy_k(A), gaussian_entropy_k(A)),
    on=on("gaussian"),
)

_fact = _Heading("The normal density", on("gaussian"))
_fact.consequence(gaussian, regular)
_fact.routine(_gaussian, less(0, density_k(A)))
gaussian_classes = _fact(
    "a linear map of a Gaussian is Gaussian",
    _gaussian,
    equal(density_k(A), normal_density(A.T * (x - mu_k), scatter(Sigma_k, A))),
)
_z, _T = matrix("z", n, 1), matrix("S", n, n)
uncorrelated_normals = _fact(
    "uncorrelated parts of a Gaussian are independent",
    [positive_definite(_T), full_rank(_joint), vanishes(A.T * _T * B)],
    equal(
        normal_density(_joint.T * _z, scatter(_T, _joint)),
        normal_density(A.T * _z, scatter(_T, A)) * normal_density(B.T * _z, scatter(_T, B)),
    ),
    on=on("gaussian", S=W, B=complement(A, W)),
)
_z = matrix("z", r, 1)
_fact.routine([positive_definite(S)], less(0, normal_density(_z, S)), on=on(S=N * N.T))
log_of_normal = _fact(
    "the normal density's formula",
    [positive_definite(S)],
    equal(
        log(normal_density(_z, S)),
        -(trace(scatter(inverse(S), _z)) + log_det(S) + r * log_2_pi) / 2,
    ),
    on=on(S=N * N.T),
)

_P, _g = matrix("P", n, n, varies="k"), number("g", varies="x", tame=False)
_noise = complement(_F, W) * complement(_F, W).T
equal_quadratics = _fact(
    "quadratics that agree almost everywhere",
    [gaussian, equal(_P.T, _P), equal(trace(scatter(_P, x - mu_k)) + number("c", varies="k"), _g)],
    equal(_P, mean_k(_P)),
    equal(_P * mu_k, mean_k(_P * mu_k)),
    on=on("kah", P=_noise, c=a, g=trace(scatter(_noise, x - mu)) + a),
)

_fact = _Heading("Data processing for the Bhattacharyya coefficient", on("kah", A=extension(_F, m)))
_fact.routine(_gaussian, less(0, affinity(A)))
affinity_rises = _fact(
    "a map brings no two laws further apart",
    _continuous,
    at_most(affinity(X), affinity(A)),
    on=on("gaussian"),
)
sufficient_keeps_affinity = _fact(
    "a sufficient statistic keeps the coefficient",
    [*_continuous, keeps_posterior(A)],
    equal(affinity(A), affinity(X)),
)
affinity_kept_is_sufficient = _fact(
    "a statistic that keeps every coefficient is sufficient",
    [*_gaussian, equal(affinity(A), affinity(X))],
    keeps_posterior(A),
)

FACTS = tuple(
    Fact(name, tuple(clause for clause in _clauses if clause.home == name))
    for name in dict.fromkeys(clause.home for clause in _clauses)
)
