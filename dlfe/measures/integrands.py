"""What the measures integrate, as functions of the joint densities p(class, x), (K, ...)."""

from collections.abc import Iterable

import numpy as np

from dlfe.arrays import Array


def surprise(joint: Array) -> Array:
    """-log p(class | x)."""
    return np.log(np.add.reduce(joint) / joint)


def posterior_entropy(joint: Array, _: Iterable[Array] = ()) -> Array:
    """p(x) times the entropy of p(class | x)."""
    return np.einsum("k...,k...->...", joint, surprise(joint))


def density_entropy(joint: Array, _: Iterable[Array] = ()) -> Array:
    """-p(x) log p(x)."""
    density = joint.sum(axis=0)
    return -density * np.log(density)


def lost_mass(joint: Array, _: Iterable[Array] = ()) -> Array:
    """The density of all classes but the likeliest."""
    return joint.sum(axis=0) - joint.max(axis=0)
