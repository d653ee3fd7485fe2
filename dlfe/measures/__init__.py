"""Entropies, information and the Bayes error, each with an estimate of its error."""

from dlfe.measures.gradients import information_and_gradient, negentropy_and_gradient
from dlfe.measures.quantities import (
    bayes_error,
    class_entropy,
    class_negentropies,
    conditional_entropy,
    conditional_gaussian_entropy,
    conditional_negentropy,
    entropy,
    equivocation,
    expectation,
    gaussian_entropy,
    mutual_information,
    negentropy,
)
from dlfe.measures.tolerance import ToleranceError

__all__ = [
    "ToleranceError",
    "bayes_error",
    "class_entropy",
    "class_negentropies",
    "conditional_entropy",
    "conditional_gaussian_entropy",
    "conditional_negentropy",
    "entropy",
    "equivocation",
    "expectation",
    "gaussian_entropy",
    "information_and_gradient",
    "mutual_information",
    "negentropy",
    "negentropy_and_gradient",
]
