"""§2.4, The MMI criterion."""

import numpy as np
from hypothesis import strategies as st
from scipy.special import entr

import dlfe
from strategies import projections
from theorems.petridis2004 import claim
from theorems.petridis2004.draws import APART, FEW, LARGE, balls, problems, projection
from theorems.petridis2004.quantities import bayes_error, information, measured, tolerance
from theorems.runner import AtMost, Equal

equation_14 = claim(
    "equation-14",
    "§2.4, (14)",
    r"Mutual information is symmetric: $H(\Omega) - H(\Omega \mid X) = H(X) - H(X \mid \Omega)$.",
)


@equation_14.for_all(problems(n=(1, 3)))
@equation_14.for_all(problems(n=LARGE, separation=APART), instances=FEW)
@equation_14.for_all(balls(n=(1, 2)))
def information_is_symmetric(problem):
    """The left side integrates the posterior's entropy, and the right side log densities."""
    about_the_class = dlfe.class_entropy(problem) - measured(dlfe.equivocation, problem)
    about_x = measured(dlfe.entropy, problem) - measured(dlfe.conditional_entropy, problem)
    yield Equal(about_the_class, about_x)
    yield Equal(information(problem), about_x)


equation_16 = claim(
    "equation-16",
    "§2.4, (16)",
    r"With $H = H(\Omega \mid A^\top X)$ in bits, $\frac{H - 1}{\log_2(K - 1)} \le P_e \le "
    r"\frac{H}{2}$, where the lower bound needs $K \ge 3$. Fano's bound lies between the lower "
    "one and $P_e$.",
)
needs_bits = equation_16.needs("bits", "The bounds (16) hold with natural logarithms.")

NO_INFORMATION = dlfe.GaussianProblem([0.5, 0.5], np.zeros((2, 2)), np.eye(2))


@equation_16.for_all(problems(), projection(2))
@equation_16.example(NO_INFORMATION, [1, 0])
@needs_bits.counterexample(NO_INFORMATION, [1, 0], np.e)
@needs_bits.search(problems(), projection(1), st.just(np.e))
def the_bounds_enclose_the_error(problem, A, base=2):
    projected, K = problem.project(A), problem.n_classes
    H = (dlfe.class_entropy(projected) - information(projected)) / np.log(base)
    lower = (H - 1) / (np.log(K - 1) / np.log(base)) if K > 2 else 0
    error = bayes_error(projected)
    yield AtMost(lower, error)
    yield AtMost(error, H / 2)
    offered = dlfe.bayes_error_bounds(projected, tolerance(projected.dimension))
    for end, stated in zip(offered, (lower, H / 2), strict=True):
        yield Equal(end, stated, "dlfe.bayes_error_bounds", scale=1)


@equation_16.for_all(problems(), projection(1))
@equation_16.for_all(problems(n=LARGE), lambda P: projections(P.dimension, (2, 3)), instances=FEW)
def fanos_bound_is_tighter(problem, A):
    projected = problem.project(A)
    fano = dlfe.fano_bound(projected)
    yield AtMost(dlfe.bayes_error_bounds(projected).lower, fano)
    yield AtMost(fano, bayes_error(projected))
    # Fano's function rises with the error, so its values at the two ends enclose the equivocation.
    K, equivocation = problem.n_classes, dlfe.equivocation(projected)
    ends = np.clip(fano.value + np.array([-fano.error, fano.error]), 0, 1 - 1 / K)
    below, above = entr(ends) + entr(1 - ends) + ends * np.log(K - 1)
    yield Equal(dlfe.Estimate((below + above) / 2, (above - below) / 2), equivocation)
