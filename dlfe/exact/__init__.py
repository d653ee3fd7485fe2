"""SymPy forms of the closed formulas, and exact arithmetic on rational problems."""

from dlfe.exact import examples, finite
from dlfe.exact.forms import (
    best_complement,
    bhattacharyya,
    class_differences,
    class_entropy,
    conditional_gaussian_entropy,
    euclidean_complement,
    gaussian_entropy,
    hda,
    homoscedastic_bayes_error,
    kullback_leibler,
    kumar_andreou,
    lda,
    lda_as_printed,
    volume,
)
from dlfe.exact.problems import Mixture, Moments, determinant, log_gaussian, posterior
from dlfe.exact.rational import RationalGaussians
from dlfe.exact.symbols import general_factor, general_matrix, general_priors, general_symmetric

__all__ = [
    "Mixture",
    "Moments",
    "RationalGaussians",
    "best_complement",
    "bhattacharyya",
    "class_differences",
    "class_entropy",
    "conditional_gaussian_entropy",
    "determinant",
    "euclidean_complement",
    "examples",
    "finite",
    "gaussian_entropy",
    "general_factor",
    "general_matrix",
    "general_priors",
    "general_symmetric",
    "hda",
    "homoscedastic_bayes_error",
    "kullback_leibler",
    "kumar_andreou",
    "lda",
    "lda_as_printed",
    "log_gaussian",
    "posterior",
    "volume",
]
