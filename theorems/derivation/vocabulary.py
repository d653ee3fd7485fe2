"""What derivations speak of: matrices, and one classification problem with any law.

The problem has n dimensions and K classes with positive priors. A matrix A with n rows stands for
the features AᵀX, so `information(A)` is I(Ω; AᵀX), and the identity `X` for the whole observation.
"""

from collections.abc import Callable
from functools import partial

from theorems.derivation.definitions import full_rank, notation, optimum
from theorems.derivation.terms import (
    POSTFIX,
    PREFIX,
    Operator,
    Rejected,
    Shape,
    Term,
    as_term,
    at_most,
    check_fit,
    described,
    equal,
    identity,
    less,
    matrix,
    size,
)

__all__ = [  # noqa: RUF022
    "positive_definite", "beside", "above", "trace", "det", "inverse", "pseudoinverse",
    "complement", "extension", "whitener", "top_eigenvectors", "top_log_eigenvalues", "log",
    "sqrt", "log_2_pi", "log_2_pi_e", "log_det", "normal_density", "n", "K", "X", "regular",
    "gaussian", "prior", "x", "mu_k", "mu", "Sigma_k", "W", "Sigma", "q", "D", "mean_k", "mean_j",
    "max_k", "E", "E_given", "posterior", "class_entropy", "shannon", "divergence", "variation",
    "entropy", "entropy_k", "density_k", "affinity", "scatter", "error", "equivocation",
    "information", "density", "gaussian_entropy", "gaussian_entropy_k", "negentropy",
    "conditional_negentropy", "lda", "hda", "pairwise_bound", "bayes_optimal", "lda_optimal",
    "hda_optimal", "mmi_optimal", "keeps_posterior",
]  # fmt: skip

_pointwise = partial(Operator, pointwise=True)

# Matrices


def _beside_shape(left: Term, right: Term) -> Shape:
    check_fit(left.rows == right.rows, "join", left, right)
    return left.rows, left.columns + right.columns


def _above_shape(top: Term, bottom: Term) -> Shape:
    check_fit(top.columns == bottom.columns, "stack", top, bottom)
    return top.rows + bottom.rows, top.columns


def _complement_shape(A: Term, S: Term) -> Shape:
    check_fit(A.rows == S.rows, "pair", A, S)
    return A.rows, A.rows - A.columns


positive_definite = _pointwise(
    "positive definite", r"#0 \text{ is positive definite}", "S", "statement"
)
beside = _pointwise("beside", r"[#0,\; #1]", "MM", _beside_shape)
above = _pointwise("above", r"\begin{pmatrix} #0 \\ {#1} \end{pmatrix}", "MM", _above_shape)
trace = _pointwise("the trace", r"\operatorname{tr}(#0)", "S", linear=True)
# Its absolute value: footnote 5 of the 2004 paper takes every determinant to be positive.
det = _pointwise("the determinant", r"\left|#0\right|", "S")
_inverse = partial(
    _pointwise, shape=lambda M: (M.columns, M.rows), level=POSTFIX, symmetric=True, tame=False
)
inverse = _inverse("the inverse", "{#0:4}^{-1}", "S", needs=lambda M: [full_rank(M)])
pseudoinverse = _inverse("the pseudo-inverse", "{#0:4}^{+}", "M")

# Each of these four stands for any one choice with the properties that the facts give it.
complement = Operator(
    "a complement",
    lambda A, S: r"{#0:4}^{\perp}" if S.operator is identity else r"{#0:4}^{\perp #1:4}",
    "MS",
    _complement_shape,
    needs=lambda A, S: [full_rank(A), positive_definite(S)],
    level=POSTFIX,
)
extension = Operator(
    "an extension",
    r"\operatorname{ext}_{#1}(#0)",
    "Mz",
    lambda A, m: (A.rows, m),
    needs=lambda A, m: [at_most(A.columns, m), at_most(m, A.rows)],
)
whitener = Operator(
    "a whitener", r"\mathsf{Q}(#0)", "S", lambda S: S.shape, needs=lambda S: [positive_definite(S)]
)
_spectral = partial(
    Operator, takes="Sz", needs=lambda S, m: [positive_definite(S), at_most(m, S.rows)]
)
top_eigenvectors = _spectral(
    "the top eigenvectors", r"\operatorname{eig}_{#1}(#0)", shape=lambda S, m: (S.rows, m)
)
top_log_eigenvalues = _spectral(
    "the top eigenvalues", r"\sum_{i=1}^{#1} \log \lambda_i(#0)", level=PREFIX
)

# Numbers

log = _pointwise(
    "the logarithm", r"\log #0:4", "n", needs=lambda u: [less(0, u)], level=PREFIX, tame=False
)
sqrt = _pointwise(
    "the square root", r"\sqrt{#0}", "n", needs=lambda u: [at_most(0, u)], level=POSTFIX
)
log_2_pi = Operator("log 2π", r"\log(2\pi)", level=PREFIX)()
log_2_pi_e = Operator("log 2πe", r"\log(2\pi e)", level=PREFIX)()


def log_det(M: Term) -> Term:
    return log(det(M))


def _normal_shape(v: Term, S: Term) -> Shape:
    check_fit(v.shape == (S.rows, as_term(1)), "take a density from", v, S)
    return "number"


normal_density = _pointwise(
    "the normal density",
    r"\mathcal{N}(#0;\, 0,\, #1)",
    "MS",
    _normal_shape,
    needs=lambda _, S: [positive_definite(S)],
    tame=False,
)

# The problem

n, K = (Operator(name, name, size=True)() for name in "nK")
X = identity(n)
regular = Operator(
    "regular",
    r"\text{the classes have densities, finite entropies and nonsingular covariances}",
    shape="statement",
)()
gaussian = Operator(
    "Gaussian", r"\text{the classes are nonsingular Gaussians}", shape="statement"
)()

_moment = partial(Operator, needs=lambda: [regular])
_covariance = partial(_moment, shape=(n, n), symmetric=True)
prior = Operator("the prior", "p_k", varies="k")()
x = Operator("the observation", "x", shape=(n, as_term(1)), varies="x", tame=False)()
mu_k = _moment("the class mean", r"\mu_k", shape=x.shape, varies="k")()
mu = _moment("the mean", r"\mu", shape=x.shape)()
Sigma_k = _covariance("the class covariance", r"\Sigma_k", varies="k")()
W = _covariance("the average class covariance", "W")()
Sigma = _covariance("the total covariance", r"\Sigma")()
# Σ − W = DDᵀ, where D has as many columns as Σ − W has rank.
q = _moment("q", "q", size=True)()
D = _moment("a factor of Σ − W", "D", shape=(n, q))()

_mean = partial(_pointwise, shape=lambda u: u.shape, level=PREFIX, linear=True, symmetric=True)
mean_k = _mean("the mean over k", r"\sum_k p_k \, #0:1", "?", binds="k")
mean_j = _mean("the mean over j", r"\sum_j p_j \, #0:1", "?", binds="j")
max_k = _pointwise("the maximum", r"\max_k #0:1", "n", level=PREFIX, binds="k")
E = _pointwise("the expectation", r"\mathcal{E}[#0]", "n", binds="x", linear=True, integrates=True)


def _check_features(*matrices: Term) -> Shape:
    for A in matrices:
        if A.rows != n or A.varies:
            raise Rejected(f"features take a constant matrix of n rows, but {A} is {described(A)}")
    return "number"


def _features(A: Term, letter: str) -> str:
    if A.operator is beside:
        return ", ".join(_features(part, letter) for part in A.arguments)
    return letter if A == X else f"{A.T.tex()} {letter}"


def _on_features(template: str) -> Callable[..., str]:
    """In the template, <X0> is the first argument's AᵀX, and <x0> its Aᵀx."""

    def tex(*arguments: Term) -> str:
        text = template
        for at, A in enumerate(arguments):
            for letter in "Xx" if A.sides else "":
                text = text.replace(f"<{letter}{at}>", _features(A, letter))
        return text

    return tex


def _measure(name: str, template: str, count: int = 1, varies: str = "") -> Operator:
    return Operator(name, _on_features(template), "M" * count, _check_features, varies=varies)


def _differential(name: str, template: str, varies: str = "") -> Operator:
    return Operator(
        name,
        _on_features(template),
        "M",
        _check_features,
        needs=lambda A: [regular, full_rank(A)],
        varies=varies,
        tame=False,
    )


E_given = _pointwise(
    "the conditional expectation",
    _on_features(r"\mathcal{E}[#0 \mid <x1>]"),
    "nM",
    lambda _, A: _check_features(A),
    varies="x",
    integrates=True,
)
posterior = _measure("the posterior", r"p(\omega_k \mid <x0>)", varies="kx")
class_entropy = Operator("H(Ω)", r"H(\Omega)")()
# −Σₖ u log u, for a u that is at most 1.
shannon = _pointwise(
    "Shannon's entropy",
    r"\mathcal{H}_k[#0]",
    "n",
    needs=lambda u: [at_most(0, u), at_most(u, 1)],
    binds="k",
)
# From the posterior given Aᵀx and Bᵀx to that given Aᵀx alone. All its moments are finite.
divergence = _measure(
    "the divergence",
    r"\operatorname{KL}(p(\cdot \mid <x0>, <x1>) \,\|\, p(\cdot \mid <x0>))",
    2,
    "x",
)
variation = _measure(
    "the total variation", r"\operatorname{TV}(p(\cdot \mid <x0>), p(\cdot \mid <x1>))", 2, "x"
)
entropy = _differential("the entropy", "H(<X0>)")
entropy_k = _differential("a class's entropy", r"H(<X0> \mid \omega_k)", "k")
density_k = _differential("a class's density", r"p(<x0> \mid \omega_k)", "kx")
# ∫ √(fₖ fⱼ), which is exp(−the Bhattacharyya distance).
affinity = _differential("the Bhattacharyya coefficient", r"\rho_{kj}(<X0>)", "jk")

# The definitions. Numbers in their names are the 2004 paper's.

_m = size("m")
_A = matrix("A", n, _m)


def _defined(name: str, template: str, body: Term, *given: Term) -> Operator:
    return notation(name, _on_features(template), [_A], body, given)


def _continuous(name: str, template: str, body: Term) -> Operator:
    return _defined(name, template, body, regular, full_rank(_A))


def scatter(S: Term, A: Term) -> Term:
    return A.T * S * A


error = _defined("the Bayes error (1)", r"P_e(\Omega \mid <X0>)", 1 - E(max_k(posterior(_A))))
equivocation = _defined("the equivocation (12)", r"H(\Omega \mid <X0>)", E(shannon(posterior(_A))))
information = _defined("the information (13)", r"I(\Omega; <X0>)", class_entropy - equivocation(_A))
density = _continuous("the density", "p(<x0>)", mean_k(density_k(_A)))
gaussian_entropy = _continuous(
    "the Gaussian entropy (19)", "H_g(<X0>)", (_m * log_2_pi_e + log_det(scatter(Sigma, _A))) / 2
)
gaussian_entropy_k = _continuous(
    "a class's Gaussian entropy (21)",
    r"H_g(<X0> \mid \omega_k)",
    (_m * log_2_pi_e + log_det(scatter(Sigma_k, _A))) / 2,
)
negentropy = _continuous("negentropy (20), repaired", "J(<X0>)", gaussian_entropy(_A) - entropy(_A))
conditional_negentropy = _continuous(
    "conditional negentropy (23), (24)",
    r"J(<X0> \mid \Omega)",
    mean_k(gaussian_entropy_k(_A) - entropy_k(_A)),
)
lda = _continuous(
    "the LDA criterion (8)",
    r"f_{\mathrm{LDA}}(<X0>)",
    log_det(scatter(Sigma, _A)) - log_det(scatter(W, _A)),
)
hda = _continuous(
    "the HDA criterion (27)",
    r"f_{\mathrm{HDA}}(<X0>)",
    log_det(scatter(Sigma, _A)) - mean_k(log_det(scatter(Sigma_k, _A))),
)
pairwise_bound = _defined(
    "the pairwise bound Φ",
    r"\Phi(<X0>)",
    -mean_k(log(mean_j(affinity(_A)))),
    gaussian,
    full_rank(_A),
)

bayes_optimal = optimum(error, least=True)
lda_optimal, hda_optimal, mmi_optimal = map(optimum, (lda, hda, information))


def keeps_posterior(A: Term) -> Term:
    return equal(posterior(X), posterior(A))


# For a reader of the report: the signs that are not standard, and that no definition explains.
LEGEND = {
    det: r"$|M|$ is the absolute value of the determinant.",
    complement: r"$A^{\perp S}$ completes $A$ to a basis, with $A^\top S A^{\perp S} = 0$. "
    r"Where no $S$ is shown, it is the identity.",
    extension: r"$\operatorname{ext}_m(A)$ has $m$ independent columns, whose span holds $A$'s.",
    whitener: r"$Q = \mathsf{Q}(S)$ is square, with $Q^\top S Q = I$.",
    top_eigenvectors: r"$\operatorname{eig}_m(S)$ holds orthonormal eigenvectors for the $m$ "
    "largest eigenvalues.",
    top_log_eigenvalues: r"$\lambda_i(S)$ is the $i$-th largest eigenvalue.",
    q.operator: r"$q$ is the rank of $\Sigma - W$.",
    D.operator: r"$D$ has as many columns as $\Sigma - W$ has rank, and $DD^\top = \Sigma - W$.",
    shannon: r"$\mathcal{H}_k[u]$ is $-\sum_k u \log u$.",
    divergence: "KL is the Kullback–Leibler divergence between two laws of the class.",
    variation: "TV is half the summed absolute differences between two laws of the class.",
    affinity: r"$\rho_{kj}$ is the integral of the root of two classes' densities.",
}
