"""Instances, and the integer recipes from which their problems are built."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dlfe.arrays import Array, frozen
from dlfe.problems import FiniteProblem, GaussianProblem, MixtureProblem, Problem
from dlfe.problems.finite import Rationals
from strategies.dials import Integers

if TYPE_CHECKING:
    from hypothesis.vendor.pretty import RepresentationPrinter


class Source(NamedTuple):
    """J Gaussians over s. The j-th has the mean `separation * centres[labels[j]] + offsets[j]`."""

    centres: Integers
    separation: Fraction
    labels: Integers
    shares: Integers
    offsets: Integers
    covariances: Integers

    def repeats(self) -> list[int]:
        """The classes that have the law of an earlier one."""
        laws: list[list[tuple[object, ...]]] = [[] for _ in self.centres]
        for k, share, offset, covariance in zip(*self[2:], strict=True):
            laws[k].append((*self.centres[k], share, *offset, *covariance.flat))
        return [k for k, law in enumerate(laws) if sorted(law) in map(sorted, laws[:k])]


class Noise(NamedTuple):
    """The law of ζ given s, shared by all classes.

    It mixes the Gaussians N(means[i] + regressions[i] @ s, covariances[i]), with weights in
    proportion to `shares[i] * exp(i * tilt * s[0])`.
    """

    shares: Integers
    means: Integers
    regressions: Integers
    covariances: Integers
    tilt: Fraction


class ExactMoments(NamedTuple):
    """The priors and the moments of the classes, as object arrays of Fractions."""

    priors: Rationals
    means: Rationals
    covariances: Rationals


class Recipe(NamedTuple):
    """x = mixing.T @ (s, ζ) + shift, with priors in proportion to `weights`."""

    weights: tuple[Fraction, ...]
    source: Source
    noise: Noise
    mixing: Integers
    shift: Integers

    def problem(self) -> MixtureProblem:
        source, noise = self.source, self.noise
        means = float(source.separation) * source.centres[source.labels] + source.offsets
        # A Gaussian times exp(t·s) is a Gaussian again, with another mean and another mass.
        tilts = float(noise.tilt) * np.arange(len(noise.shares))
        columns = source.covariances[:, None, 0]
        masses = np.exp(tilts * (means[:, :1] + tilts * columns[..., 0] / 2))
        masses = (masses * source.shares[:, None] * noise.shares).ravel()
        labels = source.labels.repeat(len(noise.shares))
        priors = np.array(self.weights, dtype=float) / float(sum(self.weights))
        weights = priors[labels] * (masses / np.bincount(labels, masses)[labels])
        means = self._observed(means[:, None] + tilts[:, None] * columns)
        covariances = self.mixing.T @ joint_covariances(source, noise) @ self.mixing
        if len(labels) == len(priors):
            return GaussianProblem(weights, means, covariances)
        return MixtureProblem(weights, means, covariances, labels)

    def moments(self) -> ExactMoments:
        source, noise = self.source, self.noise
        if noise.tilt:
            raise ValueError("noise whose weights vary with the source has irrational moments")
        centres = source.centres[source.labels].astype(object) * source.separation + source.offsets
        means = self._observed(centres[:, None].repeat(len(noise.shares), axis=1))
        covariances = self.mixing.T @ joint_covariances(source, noise) @ self.mixing
        labels = source.labels.repeat(len(noise.shares))
        counts = (labels == np.arange(len(self.weights))[:, None]) * np.outer(
            source.shares, noise.shares
        ).ravel()
        totals = np.array([Fraction(int(total)) for total in counts.sum(axis=1)])
        class_means = counts @ means / totals[:, None]
        offsets = means - class_means[labels]
        spreads = covariances + offsets[:, :, None] * offsets[:, None, :]
        sums = [np.tensordot(row[row > 0], spreads[row > 0], 1) for row in counts]
        return ExactMoments(
            np.array(self.weights) / sum(self.weights), class_means, sums / totals[:, None, None]
        )

    def _observed(self, s: Rationals) -> Rationals:
        """The means of x, from those of s for each pair of a source part and a noise part."""
        zeta = self.noise.means + (self.noise.regressions @ s[..., None])[..., 0]
        latent = np.concatenate([s, zeta], axis=2).reshape(-1, len(self.mixing))
        return latent @ self.mixing + self.shift


def joint_covariances(source: Source, noise: Noise) -> Integers:
    """The covariance of (s, ζ) for each pair of a source part and a noise part."""
    parts, rest, d = noise.regressions.shape
    loadings = np.empty((parts, d + rest, d), dtype=int)
    loadings[:, :d], loadings[:, d:] = np.eye(d), noise.regressions
    joint = loadings @ source.covariances[:, None] @ loadings.swapaxes(1, 2)
    joint[..., d:, d:] += noise.covariances
    return joint.reshape(-1, d + rest, d + rest)


@dataclass(frozen=True, eq=False, repr=False)
class Instance:
    """A problem with a planted source, and a number `m` of features to extract from it.

    `source` is (n, d) and `noise` is (n, n - d). Both hold integers, and together they undo the
    mixing: `source.T @ x` is s and `noise.T @ x` is ζ, up to a shift and a common factor.
    """

    problem: Problem
    source: Array
    noise: Array
    m: int
    recipe: Recipe | None = None

    def __post_init__(self) -> None:
        kind = int if isinstance(self.problem, FiniteProblem) else float
        for name in ("source", "noise"):
            object.__setattr__(self, name, frozen(np.array(getattr(self, name), dtype=kind)))

    @property
    def n(self) -> int:
        return self.source.shape[0]

    @property
    def d(self) -> int:
        return self.source.shape[1]

    @property
    def K(self) -> int:
        return self.problem.n_classes

    @property
    def has_coinciding_classes(self) -> bool:
        return bool(self.recipe and self.recipe.source.repeats())

    @property
    def exact(self) -> ExactMoments:
        """The priors, means and covariances of Gaussian classes, as Fractions."""
        if self.recipe is None:
            raise ValueError("exact needs a recipe, which only a drawn Gaussian instance has")
        if not isinstance(self.problem, GaussianProblem):
            raise ValueError("only Gaussian classes have an exact form; see `recipe.moments()`")
        return self.recipe.moments()

    @cached_property
    def _text(self) -> str:
        source, noise = self.source.astype(int).tolist(), self.noise.astype(int).tolist()
        return f"Instance({self.problem!r}, source={source}, noise={noise}, m={self.m})"

    def __repr__(self) -> str:
        return self._text

    def _repr_pretty_(self, printer: "RepresentationPrinter", cycle: bool) -> None:
        printer.text(self._text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instance) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)


def unmixed(
    problem: Problem, mixing: Integers, d: int, m: int, recipe: Recipe | None = None
) -> Instance:
    """The instance whose source is the first d of the mixed coordinates."""
    # The shears have determinant 1, so only a change of units needs clearing.
    unmixing = np.rint(np.linalg.inv(mixing) * np.gcd.reduce(mixing).max()).astype(int)
    return Instance(problem, unmixing[:, :d], unmixing[:, d:], m, recipe)
