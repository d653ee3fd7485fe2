"""Large problems are answered in little memory, and larger ones are refused at once."""

import tracemalloc

import numpy as np
import pytest
from scipy.special import ndtr

import dlfe
from dlfe import BallProblem, GaussianProblem, MixtureProblem, ye
from dlfe.criteria.literature import bhattacharyya


def row(parts, n, classes=2):
    means = np.outer(np.arange(parts), np.eye(n)[0])
    return MixtureProblem(np.full(parts, 1 / parts), means, np.eye(n), np.arange(parts) % classes)


def peak_and_result(call, *arguments):
    tracemalloc.start()
    try:
        return call(*arguments), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_many_mixture_classes_on_a_line():
    error, peak = peak_and_result(dlfe.bayes_error, row(600, 1, 300), 1e-6)
    assert abs(error.value - 2 * ndtr(-0.5) * 599 / 600) <= error.error
    assert peak < 3e7


@pytest.mark.parametrize("spacing", [0, 1], ids=["one group of pairs", "many groups"])
def test_the_source_of_many_components_is_found_in_batches(spacing):
    """The second axis is noise with two modes, so the pairs' slopes cancel only in their groups."""
    places = np.array(
        [(k + 3 * spacing * j, 4 * mode, k) for k in (0, 1) for j in range(20) for mode in (0, 1)]
    )
    means = np.pad(places[:, :2], ((0, 0), (0, 58)))
    problem = MixtureProblem(np.full(80, 1 / 80), means, np.eye(60), places[:, 2])
    source, peak = peak_and_result(dlfe.source_subspace, problem)
    np.testing.assert_allclose(abs(source), np.eye(60, 1), atol=1e-9)
    assert peak < 1e8
    assert dlfe.is_sufficient(problem, source)


def test_crowded_balls_are_sampled():
    """Two classes on the same balls cannot be told apart."""
    centres = np.random.default_rng(0).normal(size=(15, 3)).repeat(2, axis=0)
    error = dlfe.bayes_error(BallProblem(np.tile([1, 2], 15) / 45, centres, 1, [0, 1] * 15))
    assert abs(error.value - 1 / 3) <= error.error <= 1e-3


@pytest.mark.parametrize(
    "call",
    [
        lambda: GaussianProblem(np.full(2000, 1 / 2000), np.zeros((2000, 500)), np.eye(500)),
        lambda: BallProblem([0.5, 0.5], np.zeros((2, 5000)), 1, [0, 1]),
        lambda: dlfe.mutual_information(row(2001, 1)),
        lambda: dlfe.entropy(row(101, 2)),
        lambda: dlfe.expectation(row(101, 2), np.sin),
        lambda: dlfe.entropy(dlfe.StudentProblem([0.5, 0.5], np.eye(2, 101), np.eye(101), 5)),
        lambda: dlfe.source_subspace(row(501, 50)),
        lambda: dlfe.is_sufficient(row(1001, 2), [1, 0]),
        lambda: dlfe.is_hog(row(100, 200, 100)),
        lambda: dlfe.maximize(dlfe.hda, row(2, 100), 26),
        lambda: dlfe.maximize(lambda *_: 0, row(2, 100), 6),
        lambda: dlfe.maximize(dlfe.bayes, row(101, 3), 2),
        lambda: bhattacharyya(row(1000, 4, 1000), np.eye(4)),
        lambda: dlfe.negentropy_bounds(GaussianProblem([1 / 70] * 70, np.eye(70), np.eye(70))),
        lambda: ye.Dataset(np.eye(2, 4000), [0, 1]).total,
        lambda: ye.Families(ye.whiten(ye.Dataset(np.eye(2, 4000), [0, 1]))).null_basis,
    ],
)
def test_a_problem_past_a_limit_is_refused(call):
    with pytest.raises(ValueError, match="the limit"):
        call()
