"""§2.4, The MMI criterion."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

import dlfe
from dlfe.exact import finite
from strategies import projections
from theorems.draws import APART, FEW, LARGE, balls, priors, problems, projection
from theorems.petridis2004 import claim
from theorems.quantities import bayes_error, information, measured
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
    return Equal(about_the_class, about_x)


equation_16 = claim(
    "equation-16",
    "§2.4, (16)",
    r"With $H = H(\Omega \mid A^\top X)$ in bits, $\frac{H - 1}{\log_2(K - 1)} \le P_e \le "
    r"\frac{H}{2}$, where the lower bound needs $K \ge 3$. Fano's bound lies between the lower "
    "one and $P_e$.",
)
needs_bits = equation_16.needs("bits", "The bounds (16) hold with natural logarithms.")

NO_INFORMATION = dlfe.FiniteProblem([0, 1], 2 * [2 * [Fraction(1, 4)]])


def confused(K, error):
    """x names the class, or else any other alike. This attains Fano's bound, and at ½ the lower."""
    joint = np.where(np.eye(K, dtype=bool), 1 - error, error / (K - 1)) / K
    return dlfe.FiniteProblem(range(K), joint)


def erased(K, erasure):
    """x names the class, or else a pair that holds it. This attains the upper bound."""
    named = np.eye(K, dtype=int)
    pairs = (named + np.roll(named, 1, axis=1)) * erasure / 2
    return dlfe.FiniteProblem(range(2 * K), np.vstack([named * (1 - erasure), pairs]) / K)


SIZES = st.integers(2, 7)
CHANNELS = st.builds(erased, SIZES, priors) | st.builds(
    confused, SIZES, priors.map(lambda p: min(p, Fraction(1, 2)))
)


@equation_16.for_all(problems(), projection(2))
@equation_16.for_all(CHANNELS, projection())
@needs_bits.search(problems(), projection(1), st.just(np.e))
def the_bounds_enclose_the_error(problem, A, base=2):
    K, error = problem.n_classes, bayes_error(problem, A)
    H = (dlfe.class_entropy(problem) - information(problem, A)) / np.log(base)
    if K > 2:
        yield AtMost((H - 1) / np.emath.logn(base, K - 1), error, "(16), the lower bound")
    yield AtMost(error, H / 2, "(16), the upper bound")


@needs_bits.counterexample(NO_INFORMATION, evidence="exact")
def the_upper_bound_holds_in_nats(problem):
    H = finite.equivocation(problem).expression()
    return AtMost(finite.bayes_error(problem), H / 2, "(16), the upper bound")


@equation_16.for_all(CHANNELS, evidence="exact")
def on_channels_that_attain_them(problem):
    """In nats, and with the denominators cleared."""
    H, error, bit = finite.equivocation(problem), finite.bayes_error(problem), finite.log(2)
    yield AtMost(H - bit, error * finite.log(problem.n_classes - 1), "(16), the lower bound")
    yield AtMost(2 * error * bit, H, "(16), the upper bound")


@equation_16.for_all(problems() | CHANNELS, projection(1))
@equation_16.for_all(problems(n=LARGE), lambda P: projections(P.dimension, (2, 3)), instances=FEW)
def fanos_bound_is_tighter(problem, A):
    projected = problem.project(A)
    fano = dlfe.fano_bound(projected)
    yield AtMost(dlfe.bayes_error_bounds(projected).lower, fano)
    yield AtMost(fano, bayes_error(problem, A))
