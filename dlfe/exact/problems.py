"""Problems whose parameters are SymPy numbers or symbols."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import sympy as sp

from dlfe.problems import MixtureProblem


def weighted_sum(weights: Iterable[sp.Expr], terms: Sequence[Any]) -> Any:
    scaled = [weight * term for weight, term in zip(weights, terms, strict=True)]
    return sum(scaled[1:], scaled[0])


class Moments:
    """All that LDA and HDA see of a problem: priors, class covariances and the total Σ."""

    def __init__(self, priors: Iterable[Any], covariances: Iterable[Any], total: Any) -> None:
        self.priors = [sp.sympify(prior) for prior in priors]
        self.covariances = [sp.Matrix(covariance) for covariance in covariances]
        self.within = weighted_sum(self.priors, self.covariances)
        self.total = sp.Matrix(total)


class Mixture(Moments):
    """The exact twin of `dlfe.MixtureProblem`. With no `labels`, each Gaussian is a class."""

    def __init__(
        self,
        weights: Iterable[Any],
        means: Iterable[Any],
        covariances: Iterable[Any],
        labels: Iterable[int] | None = None,
    ) -> None:
        self.weights = [sp.sympify(weight) for weight in weights]
        self.centres = [sp.Matrix(mean) for mean in means]
        self.spreads = [sp.Matrix(covariance) for covariance in covariances]
        self.labels = list(range(len(self.weights)) if labels is None else labels)
        self._members = [
            [j for j, label in enumerate(self.labels) if label == k]
            for k in range(max(self.labels) + 1)
        ]
        priors, self.means, class_covariances = zip(*map(self._moments, self._members), strict=True)
        _, self.mean, total = self._moments(range(len(self.weights)))
        super().__init__(priors, class_covariances, total)

    def _moments(self, parts: Sequence[int]) -> tuple[sp.Expr, sp.Matrix, sp.Matrix]:
        """The probability, mean and covariance of the union of some parts."""
        mass = sp.cancel(sum(self.weights[j] for j in parts))
        shares = [sp.cancel(self.weights[j] / mass) for j in parts]
        mean = weighted_sum(shares, [self.centres[j] for j in parts])
        offsets = {j: self.centres[j] - mean for j in parts}
        return (
            mass,
            mean,
            weighted_sum(shares, [self.spreads[j] + v * v.T for j, v in offsets.items()]),
        )

    def project(self, A: sp.Matrix) -> Mixture:
        means = [A.T * mean for mean in self.centres]
        return Mixture(self.weights, means, [A.T * S * A for S in self.spreads], self.labels)

    def densities(self, x: sp.Matrix) -> list[sp.Expr]:
        """p(x | class), for each class."""
        terms = [
            weight * sp.exp(log_gaussian(x, mean, covariance))
            for weight, mean, covariance in zip(
                self.weights, self.centres, self.spreads, strict=True
            )
        ]
        return [
            sum(terms[j] for j in parts) / prior
            for parts, prior in zip(self._members, self.priors, strict=True)
        ]

    def __repr__(self) -> str:
        means, covariances = [list(m) for m in self.centres], [S.tolist() for S in self.spreads]
        return f"Mixture({self.weights}, {means}, {covariances}, {self.labels})"

    def numeric(self) -> MixtureProblem:
        """The same problem in float64. It must have no free symbols."""
        means = np.array(self.centres, dtype=float)[:, :, 0]
        return MixtureProblem(self.weights, means, self.spreads, self.labels)


def determinant(matrix: sp.Matrix) -> sp.Expr:
    """Through SymPy's polynomial domains, which are far quicker than its expressions."""
    entries = matrix.to_DM()
    return entries.domain.to_sympy(entries.charpoly()[-1]) * (-1) ** matrix.rows


def log_gaussian(x: sp.Matrix, mean: sp.Matrix, covariance: sp.Matrix) -> sp.Expr:
    volume = sp.factor(determinant(covariance))
    distance = ((x - mean).T * covariance.adjugate() * (x - mean))[0] / volume
    return -(distance + sp.log(volume) + x.rows * sp.log(2 * sp.pi)) / 2


def posterior(priors: Sequence[sp.Expr], densities: Sequence[sp.Expr]) -> sp.Matrix:
    joint = sp.Matrix([prior * density for prior, density in zip(priors, densities, strict=True)])
    return joint / sum(joint)
