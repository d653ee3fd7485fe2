"""The mathematics of discriminant linear feature extraction.

Problems, models, criteria, measures and solvers are here. `dlfe.exact` (SymPy) and
`dlfe.estimators` (scikit-learn) are imported on request.
"""

from dlfe import examples, printed, ye
from dlfe.bounds import (
    Bounds,
    bayes_error_bounds,
    error_loss_bound,
    fano_bound,
    information_bounds,
    lda_eigenvalues,
    lda_error_bounds,
    negentropy_bounds,
    pairwise_divergences,
)
from dlfe.criteria import (
    Criterion,
    bayes,
    best_complement,
    criterion,
    hda,
    kumar_andreou,
    lda,
    mmi,
    non_gaussianity,
)
from dlfe.estimate import Estimate
from dlfe.measures import (
    ToleranceError,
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
    information_and_gradient,
    mutual_information,
    negentropy,
    negentropy_and_gradient,
)
from dlfe.models import is_hog, is_kah, is_kah_as_printed, is_sufficient, is_zil, source_subspace
from dlfe.problems import (
    BallProblem,
    Components,
    FiniteProblem,
    GaussianProblem,
    MixtureProblem,
    Problem,
    StudentProblem,
)
from dlfe.solvers import Maximum, gradient_error, maximize

__version__ = "0.1.0"

__all__ = [
    "BallProblem",
    "Bounds",
    "Components",
    "Criterion",
    "Estimate",
    "FiniteProblem",
    "GaussianProblem",
    "Maximum",
    "MixtureProblem",
    "Problem",
    "StudentProblem",
    "ToleranceError",
    "bayes",
    "bayes_error",
    "bayes_error_bounds",
    "best_complement",
    "class_entropy",
    "class_negentropies",
    "conditional_entropy",
    "conditional_gaussian_entropy",
    "conditional_negentropy",
    "criterion",
    "entropy",
    "equivocation",
    "error_loss_bound",
    "examples",
    "expectation",
    "fano_bound",
    "gaussian_entropy",
    "gradient_error",
    "hda",
    "information_and_gradient",
    "information_bounds",
    "is_hog",
    "is_kah",
    "is_kah_as_printed",
    "is_sufficient",
    "is_zil",
    "kumar_andreou",
    "lda",
    "lda_eigenvalues",
    "lda_error_bounds",
    "maximize",
    "mmi",
    "mutual_information",
    "negentropy",
    "negentropy_and_gradient",
    "negentropy_bounds",
    "non_gaussianity",
    "pairwise_divergences",
    "printed",
    "source_subspace",
    "ye",
]
