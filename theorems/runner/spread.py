"""The sizes and scales of an instance, from which a report shows what a property has seen."""

from bisect import bisect
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from dlfe import Problem
from dlfe.ye import Dataset
from strategies import Instance, Member

# A name and a value, such as ("d", "2").
Facet: TypeAlias = tuple[str, str]

# The largest distance between two class means, in within-class deviations.
_EDGES, _SEPARATIONS = (1, 3, 10), ("0 to 1", "1 to 3", "3 to 10", "10 or more")


def facets_of(arguments: Iterable[object]) -> set[Facet]:
    """Where two arguments have a facet, the later one is what the property is about."""
    facets: dict[str, int | str] = {}
    for argument in arguments:
        facets |= _facets(argument)
    return {(name, str(value)) for name, value in facets.items()}


def _facets(argument: object) -> dict[str, int | str]:
    match argument:
        case Instance():
            return _facets(argument.problem) | {"d": argument.d, "m": argument.m}
        case Problem():
            sizes = {"n": argument.dimension, "K": argument.n_classes}
            return sizes | {"separation": _SEPARATIONS[bisect(_EDGES, _separation(argument))]}
        case Member():
            return _facets(argument.data) | {"features": len(argument.Z)}
        case Dataset():
            return {"points": argument.n_points, "dimension": argument.dimension}
        case (Dataset() as data, np.ndarray() as matrices):
            return _facets(data) | {"features": matrices.shape[-1]}
        case (np.ndarray(ndim=2) as matrix) | (np.ndarray(ndim=2) as matrix, *_):
            return {"m": matrix.shape[1]}
    return {}


def _separation(problem: Problem) -> float:
    gaps = problem.means[:, None] - problem.means
    inverse = np.linalg.pinv(problem.within, hermitian=True)
    return float(np.sqrt(abs((gaps @ inverse * gaps).sum(axis=2)).max()))
