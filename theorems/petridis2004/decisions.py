"""The Bayes rule's answers at probe points. Unlike two integrals, these can show a tie."""

import numpy as np
from numpy.typing import NDArray

from dlfe import Problem, best_complement
from dlfe.arrays import Array, ArrayLike
from strategies import Instance


def _probes(problem: Problem) -> Array:
    x, y = problem.sample(100, rng=0)
    # A rare or a wide class may win only far out.
    return np.vstack([problem.means, x, 4 * x - 3 * problem.means[y]])


def _clear_wins(problem: Problem, x: Array) -> NDArray[np.bool_]:
    """(N, K): does the class win at the point? If so it wins on an open set, by continuity."""
    posterior = problem.posterior(x)
    return posterior > 1.01 * np.sort(posterior, axis=1)[:, -2:-1]


def a_class_may_never_win(instance: Instance) -> bool:
    return not _clear_wins(instance.problem, _probes(instance.problem)).any(axis=0).all()


def loses_error(problem: Problem, A: ArrayLike) -> bool:
    """Do two classes win on one line along which Aᵀx is constant?"""
    x, steps = _probes(problem), np.outer([1, -1], 4.0 ** np.arange(-1, 6)).reshape(-1, 1, 1)

    def changes_along(direction: Array) -> bool:
        wins = _clear_wins(problem, (x + steps * direction).reshape(-1, problem.dimension))
        return bool(wins.reshape(len(steps), len(x), -1).any(axis=0).sum(axis=1).max() > 1)

    # A whole basis, since any one direction may be almost pure noise.
    return any(map(changes_along, (problem.total @ best_complement(problem, A)).T))
