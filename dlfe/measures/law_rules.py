"""What the rules for Gaussians and for balls share: panels to three dimensions, then sampling."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from dlfe.arrays import Array, Labels
from dlfe.estimate import Estimate
from dlfe.measures.expectations import ContinuousRules
from dlfe.measures.nested import Scheme, nested_integral
from dlfe.measures.protocols import Integrand, PartsLaw
from dlfe.measures.sampling import REPLICATES, sampled_mean, sobol_normals


class LawRules(ContinuousRules):
    @abstractmethod
    def law_of(self, given: int | None) -> PartsLaw:
        """The joint law, or the law of X in the class `given`."""

    @cached_property
    def law(self) -> PartsLaw:
        return self.law_of(None)

    @property
    def frame(self) -> tuple[Array, Array]:
        return self.law.origin, self.law.basis

    def quadrature(self, integrand: Integrand, tol: float, scheme: Scheme) -> Estimate:
        return integral(self.law, integrand, tol, scheme)


def integral(
    law: PartsLaw,
    integrand: Integrand,
    tol: float,
    scheme: Scheme | None,
    control: Callable[[Array], Array] | None = None,
) -> Estimate:
    """The integral over the law's working coordinates: within `tol`, if rounding allows.

    With no `scheme`, it is the mean of integrand / density over Sobol points from each part, less
    `control`, a function of the normal numbers with mean 0.
    """
    tol = max(tol, 2 * law.rounding)
    if scheme:
        (value,), error = nested_integral(law.sections(), integrand, tol, scheme)
    else:
        sample = law.sampler()

        def strata(start: int, stop: int) -> Iterator[tuple[float, Array]]:
            normals = sobol_normals(law.normals, start, stop, REPLICATES)
            offset = control(normals) if control else 0
            for weight, joint in zip(law.weights, sample(normals), strict=True):
                yield weight, integrand(joint, ()) / joint.sum(axis=0) - offset

        found = sampled_mean(strata, tol)
        value, error = found.value, found.error
    return Estimate(value, error + law.rounding * max(1, abs(value)))


def parts_of(
    given: int | None, weights: Array, centres: Array, spreads: Array, labels: Labels
) -> tuple[Array, Array, Array, Labels]:
    """All parts, or those of the class `given` as a problem of their own."""
    if given is None:
        return weights, centres, spreads, labels
    own = np.flatnonzero(labels == given)
    return weights[own] / weights[own].sum(), centres[own], spreads[own], labels[own] - given
