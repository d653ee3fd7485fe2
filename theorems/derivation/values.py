"""Evaluate a theorem and every line of its proof on an instance, from the formulas as checked.

Information, entropy, the Bayes error and the criteria come from `dlfe`, not from the formulas that
define them here. So a link that unfolds a definition is tested too.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from scipy.special import entr, rel_entr

import dlfe
from dlfe.arrays import Array
from theorems.derivation import terms
from theorems.derivation import vocabulary as words
from theorems.derivation.arithmetic import (
    PLAIN,
    POINTS,
    RANK,
    J,
    K,
    Value,
    condition,
    flat,
    given,
    independent,
    largest,
    monotone,
    product,
    relative_error,
    rounded,
)
from theorems.derivation.definitions import DEFINITIONS, definition, full_rank
from theorems.derivation.scenes import SAMPLE, Scene, rank_of_means, whole_matrix
from theorems.derivation.steps import Theorem, lines
from theorems.derivation.terms import Operator, Rejected, Term
from theorems.runner import AtMost, Equal, Holds, Relation, Undecided

# By dimension: coarse enough to be quick, and far below the gap that a wrong link leaves.
TOLERANCES = {1: 1e-8, 2: 1e-5, 3: 1e-3}


def _by_class(array: Array, axis: int = K) -> Array:
    """Moves the first axis to its place, before those of a matrix."""
    matrices = array.reshape(*array.shape, *[1] * (3 - array.ndim))
    return np.moveaxis(matrices[None, None], 2, axis)


def _by_point(table: Array) -> Array:
    """From (points, classes)."""
    return table.T[None, :, :, None, None]


class _Law:
    """The law of the class and of AᵀX, at the points where statements about x are tried."""

    def __init__(self, problem: dlfe.Problem, points: Array, A: Array) -> None:
        self.whole, self.A = problem, independent(A)
        self.points = points @ self.A
        self.tol = TOLERANCES.get(self.A.shape[1])
        self.measured: dict[Operator, dlfe.Estimate | Value | Array] = {}

    @cached_property
    def cells(self) -> Array:
        """Whether two points have the same features."""
        gaps = np.abs(self.points[:, None] - self.points).sum(axis=2)
        return np.asarray(gaps <= RANK * gaps.max())

    @cached_property
    def problem(self) -> dlfe.Problem:
        whole = self.whole
        if isinstance(whole, dlfe.FiniteProblem):
            return dlfe.FiniteProblem(self.cells.argmax(axis=1)[:, None], whole.probabilities)
        return whole.project(self.A) if self.A.size else dlfe.FiniteProblem([[0]], [whole.priors])

    @cached_property
    def posterior(self) -> Array:
        if isinstance(self.whole, dlfe.FiniteProblem):
            return self.problem.posterior(self.cells.argmax(axis=1)[:, None])
        return self.problem.posterior(self.points if self.A.size else np.zeros((SAMPLE, 1)))

    @cached_property
    def log_densities(self) -> Array:
        empty = np.zeros((len(self.points), self.whole.n_classes))
        return self.problem.log_densities(self.points) if self.A.size else empty

    def integral(self, measure: Callable[..., dlfe.Estimate]) -> dlfe.Estimate:
        return measure(self.problem, self.tol)

    def continuous(self, measure: Callable[..., dlfe.Estimate]) -> dlfe.Estimate:
        """An entropy or a criterion, which is 0 for no features."""
        return self.integral(measure) if self.A.size else dlfe.Estimate(0, 0)

    def class_entropies(self) -> Value:
        if not self.A.size:
            return rounded(0)
        gaps = dlfe.class_negentropies(self.problem, self.tol)
        most = np.linalg.slogdet(2 * np.pi * np.e * self.problem.covariances).logabsdet / 2
        return rounded(
            _by_class(most - [gap.value for gap in gaps]), max(gap.error for gap in gaps)
        )

    def affinities(self) -> Array:
        if not isinstance(self.whole, dlfe.GaussianProblem):
            raise Rejected("the Bhattacharyya coefficient is evaluated for Gaussian classes only")
        if not self.A.size:
            return np.ones(1)
        return np.exp(-dlfe.pairwise_divergences(self.problem)[0])[..., None, None, None]


def _criterion(criterion: Callable[..., float]) -> Callable[..., dlfe.Estimate]:
    return lambda problem, _: dlfe.Estimate.of(criterion(problem, np.eye(problem.dimension)))


_OF_FEATURES: dict[Operator, Callable[[_Law], dlfe.Estimate | Value | Array]] = {
    words.error: lambda law: law.integral(dlfe.bayes_error),
    words.information: lambda law: law.integral(dlfe.mutual_information),
    words.equivocation: lambda law: law.integral(dlfe.equivocation),
    words.entropy: lambda law: law.continuous(dlfe.entropy),
    words.gaussian_entropy: lambda law: law.continuous(dlfe.gaussian_entropy),
    words.negentropy: lambda law: law.continuous(dlfe.negentropy),
    words.conditional_negentropy: lambda law: law.continuous(dlfe.conditional_negentropy),
    words.lda: lambda law: law.continuous(_criterion(dlfe.lda)),
    words.hda: lambda law: law.continuous(_criterion(dlfe.hda)),
    words.entropy_k: _Law.class_entropies,
    words.affinity: _Law.affinities,
    words.posterior: lambda law: _by_point(law.posterior),
    words.density_k: lambda law: _by_point(np.exp(law.log_densities)),
}


class Evaluation:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._values: dict[Term, Value] = {}
        self._laws: dict[tuple[tuple[int, ...], bytes], _Law] = {}

    def __call__(self, term: Term) -> Value:
        if term not in self._values:
            self._values[term] = self._evaluate(term)
        return self._values[term]

    def _evaluate(self, term: Term) -> Value:
        operator, scene = term.operator, self.scene
        if operator.variable:
            name = operator.name
            return given(scene.values[name]) if name in scene.values else self(scene.where[name])
        if operator.value is not None:
            return rounded(operator.value)
        arguments = [self(argument) for argument in term.arguments]
        if operator is terms.times:
            matrices = all(argument.sides for argument in term.arguments)
            return product(np.matmul if matrices else np.multiply, *arguments)
        if operator in PLAIN:
            return PLAIN[operator](*arguments)
        if operator in _OF_FEATURES:
            return self._measure(operator, arguments[0])
        if len(DEFINITIONS.get(operator, ())) == 1:
            return self(definition(term).shows[0].arguments[1])
        if operator in DEFINITIONS:  # A rival: one random challenger.
            return rounded(whole_matrix(scene.rival_dials, *arguments[0].value.shape[-2:]))
        return self._of_problem[operator](*arguments)

    @cached_property
    def problem(self) -> dlfe.Problem:
        if self.scene.problem is None:
            raise Rejected("the formulas speak of a problem, so name a family of problems in `on`")
        return self.scene.problem

    @cached_property
    def points(self) -> Array:
        if isinstance(self.problem, dlfe.FiniteProblem):
            return self.problem.points.astype(float)
        return self.problem.sample(SAMPLE, rng=0)[0]

    @cached_property
    def weights(self) -> Array:
        if not isinstance(self.problem, dlfe.FiniteProblem):
            raise Rejected('an expectation is evaluated on("finite") problems only')
        return np.asarray(self.problem.probabilities.astype(float).sum(axis=1))

    def _law(self, A: Value) -> _Law:
        key = A.value.shape, (A.value + 0.0).tobytes()
        if key not in self._laws:
            self._laws[key] = _Law(self.problem, self.points, flat(A.value))
        return self._laws[key]

    def _measure(self, operator: Operator, A: Value) -> Value:
        law = self._law(A)
        if operator not in law.measured:
            law.measured[operator] = _OF_FEATURES[operator](law)
        found = law.measured[operator]
        if isinstance(found, dlfe.Estimate):
            found = rounded(found.value, found.error)
        value, error = found if isinstance(found, Value) else rounded(found)
        if isinstance(self.problem, dlfe.FiniteProblem):
            return Value(value, error)
        share = relative_error(A) * condition(self.problem.covariances)
        # A density's relative error is its logarithm's absolute one.
        spread = (
            value + entr(np.minimum(value, 1)) if operator is words.density_k else 1 + abs(value)
        )
        return Value(value, error + share * spread)

    def _compared(self, distance: Callable[[Array, Array], Array], A: Value, B: Value) -> Value:
        p, q = (self._measure(words.posterior, features) for features in (A, B))
        total = distance(p.value, q.value).sum(axis=K, keepdims=True)
        return rounded(total, (p.error + q.error).sum(axis=K, keepdims=True))

    def _conditional(self, u: Value, A: Value) -> Value:
        shares = self._law(A).cells * self.weights
        shares /= shares.sum(axis=1, keepdims=True)
        return monotone(
            lambda v: np.einsum("ab,jkbrc->jkarc", shares, v + np.zeros((len(shares), 1, 1)))
        )(u)

    @cached_property
    def _of_problem(self) -> dict[Operator, Callable[..., Value]]:
        problem = self.problem

        def mean(weights: Callable[[], Array], axis: int) -> Callable[..., Value]:
            return monotone(lambda u: (_by_class(weights(), axis) * u).sum(axis, keepdims=True))

        def factor() -> Value:
            values, vectors = np.linalg.eigh(problem.between)
            kept = slice(problem.dimension - rank_of_means(problem), None)
            return given(vectors[:, kept] * np.sqrt(values[kept]))

        constants: dict[Term, Callable[[], Array | float]] = {
            words.n: lambda: problem.dimension,
            words.K: lambda: problem.n_classes,
            words.q: lambda: rank_of_means(problem),
            words.prior: lambda: _by_class(problem.priors),
            words.x: lambda: _by_class(self.points, POINTS),
            words.mu_k: lambda: _by_class(problem.means),
            words.mu: lambda: problem.mean[:, None],
            words.Sigma_k: lambda: _by_class(problem.covariances),
            words.W: lambda: problem.within,
            words.Sigma: lambda: problem.total,
            words.class_entropy: lambda: dlfe.class_entropy(problem).value,
        }

        def constant(value: Callable[[], Array | float]) -> Callable[[], Value]:
            return lambda: given(value())

        return {term.operator: constant(value) for term, value in constants.items()} | {
            words.D.operator: factor,
            words.mean_k: mean(lambda: problem.priors, K),
            words.mean_j: mean(lambda: problem.priors, J),
            words.E: mean(lambda: self.weights, POINTS),
            words.E_given: self._conditional,
            words.shannon: lambda u: given(
                entr(u.value + 0 * _by_class(problem.priors)).sum(axis=K, keepdims=True)
            ),
            words.divergence: lambda A, B: self._compared(rel_entr, PLAIN[words.beside](A, B), A),
            words.variation: lambda A, B: self._compared(lambda p, q: abs(p - q) / 2, A, B),
        }

    def relation(self, statement: Term, note: str = "") -> Relation:
        operator = statement.operator
        if operator in DEFINITIONS:  # Optimality, against the challenger.
            unbeaten = DEFINITIONS[operator][2]
            values = zip(unbeaten.shows[0].arguments, statement.arguments, strict=True)
            citation = unbeaten(**{name.operator.name: value for name, value in values})
            return self.relation(citation.given[-1], note)
        arguments = [self(argument) for argument in statement.arguments]
        if operator not in (terms.equal, terms.at_most):
            return Holds(bool(self._truth(operator, *arguments)), note)
        left, right = np.broadcast_arrays(*(argument.value for argument in arguments))
        if not left.size:
            return Holds(True, note)
        error = float(sum(argument.error.max() for argument in arguments))
        compare = Equal if operator is terms.equal else AtMost
        return compare(left.squeeze(), right.squeeze(), note, error=error, scale=1)

    def _truth(self, operator: Operator, *arguments: Value) -> object:
        if operator is terms.less:
            return (arguments[0].value < arguments[1].value).all()
        if operator is words.regular.operator:
            return not isinstance(self.problem, dlfe.FiniteProblem)
        if operator is words.gaussian.operator:
            return isinstance(self.problem, dlfe.GaussianProblem)
        ((M, error),) = arguments
        if not M.size:
            return not M.shape[-1]
        if operator is full_rank:
            least = np.linalg.svd(M, compute_uv=False)[..., -1:, None] * (
                M.shape[-1] <= M.shape[-2]
            )
        else:
            least = np.linalg.eigvalsh(M)[..., :1, None] * (largest(M - M.mT) <= 2 * largest(error))
        return (least > RANK * largest(M) + largest(error)).all()


def relations(theorem: Theorem, scene: Scene | None) -> Iterator[Relation]:
    """Every line and every conclusion, on an instance where the hypotheses hold."""
    if scene is None:
        yield Undecided(f"{theorem.name}: no sizes fit the instance")
        return
    evaluation = Evaluation(scene)
    for hypothesis in theorem.given:
        if evaluation.relation(hypothesis).judge().verdict != "holds":
            yield Undecided(f"{theorem.name}: the instance does not meet {hypothesis}")
            return
    for line in lines(theorem):
        place = f" ({line.link.at})" if line.link and line.link.at else ""
        for statement in line.statements:
            yield evaluation.relation(statement, f"{theorem.name}{place}: {statement}")
    for conclusion in theorem.shows:
        yield evaluation.relation(conclusion, f"{theorem.name}: {conclusion}")
