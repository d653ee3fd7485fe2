"""Sound criteria from the literature, written as their users would write them."""

import re

import numpy as np
import pytest

import dlfe
from theorems import audit
from theorems.auditing import LAWS

STRUCTURAL, HOG = list(LAWS)[:4], "bayes-optimal-hog"


def divergences(problem, A):
    """The symmetric Kullback-Leibler divergence of each pair of classes."""
    means, covariances = problem.means @ A, A.T @ problem.covariances @ A
    gaps = means[:, None] - means
    moments = covariances[:, None] + gaps[..., None] * gaps[..., None, :]
    traces = np.einsum("jab,ijab->ij", np.linalg.inv(covariances), moments) - A.shape[1]
    return np.maximum(traces + traces.T, 0)[np.triu_indices(problem.n_classes, 1)]


def geometric_mean(problem, A):
    return np.log(divergences(problem, A)).mean()


def sphered_covariances(problem, A):
    """As such methods are published: whiten the whole space first, and then project."""
    values, V = np.linalg.eigh(problem.total)
    frame = V / np.sqrt(values) @ V.T @ np.linalg.qr(V * np.sqrt(values) @ V.T @ A).Q
    return frame.T @ problem.covariances @ frame


@dlfe.criterion(resolution=0)
def sliced_variance(problem, A):
    gaps = np.eye(A.shape[1]) - sphered_covariances(problem, A)
    return problem.priors @ (gaps**2).sum(axis=(1, 2))


@dlfe.criterion(resolution=0)
def riemannian_spread(problem, A):
    logs = np.log(np.linalg.eigvalsh(sphered_covariances(problem, A)))
    return problem.priors @ (logs**2).sum(axis=1)


def single_precision_hda(problem, A):
    A, total, covariances = map(np.float32, (A, problem.total, problem.covariances))
    logs = np.linalg.slogdet(A.T @ np.concatenate([total[None], covariances]) @ A).logabsdet
    return logs[0] - problem.priors @ logs[1:]


@pytest.mark.parametrize(
    "criterion",
    [geometric_mean, sliced_variance, riemannian_spread, single_precision_hda],
)
def test_rounding_refutes_no_structural_law(criterion):
    card = audit(criterion, laws=STRUCTURAL)
    assert [finding.verdict for finding in card.values()] == ["holds"] * 4, card


def test_a_fault_is_still_found_in_single_precision():
    def biased(problem, A):
        return single_precision_hda(problem, A) + 1e-2 * problem.priors[0]

    assert audit(biased, laws=["label-invariance"])["label-invariance"].verdict == "refuted"


def test_a_failure_on_coinciding_classes_alone_is_a_note():
    card = audit(geometric_mean, laws=[HOG], budget=40)
    assert card[HOG].verdict == "holds"
    assert "two classes coincide" in card[HOG].note
    assert card[HOG].note in str(card)
    assert card[HOG].note in card._repr_html_()
    assert card.to_dict()["findings"][HOG]["note"] == card[HOG].note


def test_a_counterexample_keeps_its_classes_distinct():
    def fails_with_three(problem, A):
        return -dlfe.lda(problem, A) if problem.n_classes > 2 else dlfe.lda(problem, A)

    problem = audit(fails_with_three, laws=[HOG])[HOG].counterexample.problem
    assert len(np.unique(problem.means, axis=0)) == problem.n_classes == 3


def test_a_small_difference_is_printed_and_asserted_as_one():
    @dlfe.criterion(resolution=0)
    def faint(problem, A):
        return 1 + 1e-10 * problem.priors[0]

    example = audit(faint, laws=["label-invariance"])["label-invariance"].counterexample
    left, right = re.findall(r"= ([\d.]+)", example.summary)
    assert left != right
    exec(example.code, {"faint": faint})
    with pytest.raises(AssertionError):
        exec(example.code, {"faint": lambda problem, A: 1 + 1e-15 * problem.priors[0]})
