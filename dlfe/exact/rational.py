"""The criteria and sufficiency of Gaussian classes with rational parameters, with no rounding."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import total_ordering

import numpy as np
from flint import fmpq, fmpq_mat

from dlfe.arrays import ArrayLike
from dlfe.problems.finite import rationals


@total_ordering
class RationalLog:
    """log(ratio) / root. Two of them compare as powers of their ratios do, with no factoring."""

    def __init__(self, ratio: fmpq, root: int = 1) -> None:
        self.ratio, self.root = ratio, root

    def __sub__(self, other: RationalLog | int) -> RationalLog:
        if not isinstance(other, RationalLog):
            if other != 0:
                raise TypeError(f"a RationalLog compares with another, or with 0, not {other!r}")
            return self
        root = math.lcm(self.root, other.root)
        ratio = self.ratio ** (root // self.root) / other.ratio ** (root // other.root)
        return RationalLog(ratio, root)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RationalLog | int) and (self - other).ratio == 1

    def __lt__(self, other: RationalLog | int) -> bool:
        return (self - other).ratio < 1

    def __float__(self) -> float:
        return (math.log(int(self.ratio.p)) - math.log(int(self.ratio.q))) / self.root

    def __repr__(self) -> str:
        return f"{float(self):.12g}"


class RationalGaussians:
    """Takes the arguments of a `GaussianProblem`, with one covariance for each class.

    LDA and HDA see moments alone, so they also serve for classes of any shape.
    """

    def __init__(self, priors: ArrayLike, means: ArrayLike, covariances: ArrayLike) -> None:
        self.priors = [Fraction(prior) for prior in rationals(priors)]
        self.means = [_matrix(mean) for mean in rationals(means)]
        self.covariances = [_matrix(covariance) for covariance in rationals(covariances)]
        mean = self._average(self.means)
        self.within = self._average(self.covariances)
        self.between = self._average([(m - mean) * (m - mean).transpose() for m in self.means])
        self.total = self.within + self.between

    def _average(self, terms: list[fmpq_mat]) -> fmpq_mat:
        first, *rest = (term * _number(p) for p, term in zip(self.priors, terms, strict=True))
        return sum(rest, first)

    def lda(self, A: ArrayLike) -> RationalLog:
        """(8)."""
        matrix = _matrix(A)
        return RationalLog(_volume(matrix, self.total) / _volume(matrix, self.within))

    def hda(self, A: ArrayLike) -> RationalLog:
        """(27)."""
        matrix, root = _matrix(A), math.lcm(*(prior.denominator for prior in self.priors))
        ratio = _volume(matrix, self.total) ** root
        for prior, covariance in zip(self.priors, self.covariances, strict=True):
            ratio /= _volume(matrix, covariance) ** int(prior * root)
        return RationalLog(ratio, root)

    def keeps_posterior(self, A: ArrayLike) -> bool:
        """(18): whether log p(x | k) − log p(Aᵀx | k) is one quadratic for all classes.

        It is the logarithm of a conditional density, so its other terms fix its constant.
        """
        matrix, terms = _matrix(A), []
        for mean, covariance in zip(self.means, self.covariances, strict=True):
            projected = (matrix.transpose() * covariance * matrix).inv()
            form = covariance.inv() - matrix * projected * matrix.transpose()
            terms.append((form, form * mean))
        return all(term == terms[0] for term in terms)


def _number(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def _matrix(entries: ArrayLike) -> fmpq_mat:
    """A vector is one column."""
    exact = rationals(entries)
    return fmpq_mat([list(map(_number, row)) for row in np.reshape(exact, (len(exact), -1))])


def _volume(A: fmpq_mat, covariance: fmpq_mat) -> fmpq:
    return (A.transpose() * covariance * A).det()
