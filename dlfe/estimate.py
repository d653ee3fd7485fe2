"""A number with its error, and arithmetic that carries the error along."""

from __future__ import annotations

from dataclasses import dataclass
from typing import SupportsFloat

from dlfe.arrays import EPS


@dataclass(frozen=True, init=False)
class Estimate:
    """A computed `value`, and an estimate `error` of |value - truth|.

    Sums, differences and products add up the errors, and their own rounding.
    """

    value: float
    error: float

    # Makes `np.float64(2) * estimate` come to __rmul__ instead of building an object array.
    __array_ufunc__ = None

    def __init__(self, value: float, error: float) -> None:
        self.__dict__.update(value=float(value), error=float(error))

    @classmethod
    def of(cls, number: SupportsFloat) -> Estimate:
        """An estimate as it is, or a plain number with one rounding as its error."""
        return number if isinstance(number, Estimate) else cls._rounded(float(number), 0.0)

    @classmethod
    def _rounded(cls, value: float, error: float) -> Estimate:
        return cls(value, error + EPS * abs(value))

    def __add__(self, other: Estimate | float) -> Estimate:
        other = Estimate.of(other)
        return self._rounded(self.value + other.value, self.error + other.error)

    __radd__ = __add__

    def __neg__(self) -> Estimate:
        return Estimate(-self.value, self.error)

    def __sub__(self, other: Estimate | float) -> Estimate:
        other = Estimate.of(other)
        return self._rounded(self.value - other.value, self.error + other.error)

    def __rsub__(self, other: float) -> Estimate:
        return -self + other

    def __mul__(self, factor: Estimate | float) -> Estimate:
        if isinstance(factor, Estimate):
            error = self.error * (abs(factor.value) + factor.error) + factor.error * abs(self.value)
            return self._rounded(self.value * factor.value, error)
        return self._rounded(self.value * factor, self.error * abs(factor))

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Estimate:
        return self._rounded(self.value / divisor, self.error / abs(divisor))

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        return f"{self.value:.12g} ± {self.error:.1e}"
