"""The one list of laws behind `audit`, the pytest decorator and the command."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from hypothesis.strategies import SearchStrategy, one_of

from dlfe import Criterion
from strategies import Instance, hog_instances, kah_instances, zil_instances
from theorems import laws
from theorems.auditing import probes
from theorems.auditing.probes import Probe, Probes, Rng
from theorems.laws.bayes import THOROUGH_STARTS
from theorems.runner.relations import Relation

# Starts of the first search on each instance. A suspicion is then put to a much wider one.
_QUICK_STARTS = 4
_zil_instances = partial(zil_instances, shape_only=False)


class Trial(NamedTuple):
    """What one instance showed, and the law's other arguments."""

    relation: Relation
    probe: Probe


def _rng(instance: Instance, seed: int) -> Rng:
    """Random numbers that belong to the instance, so that a second look sees the same thing."""
    return np.random.default_rng([seed, zlib.crc32(repr(instance).encode())])


@dataclass(frozen=True)
class StructuralLaw:
    """A law that compares two `sides`, given as the code of the criterion's arguments."""

    statement: str
    check: Callable[..., Relation]
    wide: Callable[[Criterion, Instance, Rng], Probes]
    plain: Callable[[Instance], Probes]
    sides: tuple[str, str]
    narrower: None = None

    def strata(self, bounds: dict[str, Any]) -> list[SearchStrategy[Instance]]:
        models = (hog_instances, kah_instances, _zil_instances)
        return [one_of([model(surplus=(None, None), **bounds) for model in models])]

    def screen(self, criterion: Criterion, instance: Instance, seed: int) -> Trial:
        wide = self.wide(criterion, instance, _rng(instance, seed))
        return self._most_telling(criterion, instance, wide)

    def confirm(self, criterion: Criterion, instance: Instance, seed: int) -> Trial:
        trial = self._most_telling(criterion, instance, self.plain(instance))
        refuted = trial.relation.judge().verdict == "refuted"
        return trial if refuted else self.screen(criterion, instance, seed)

    # While shrinking. The plain probes stay put as the instance changes, and the wide ones do not.
    rescreen = confirm

    def _most_telling(self, criterion: Criterion, instance: Instance, probes: Probes) -> Trial:
        """The first probe that refutes the law, or else one that is conclusive."""
        trials = {}
        for probe in probes:
            trial = Trial(self.check(criterion, instance.problem, **probe), probe)
            trials[trial.relation.judge().verdict] = trial
            if "refuted" in trials:
                return trial
        return trials.get("holds", trial)


@dataclass(frozen=True)
class BayesLaw:
    """Bayes optimality under a model, which takes in the model of the `narrower` law."""

    statement: str
    # Each gets an equal share of every corner, so what the model adds is never left to chance.
    models: list[Callable[..., SearchStrategy[Instance]]]
    narrower: str | None = None

    def strata(self, bounds: dict[str, Any]) -> list[SearchStrategy[Instance]]:
        return [model(**bounds) for model in self.models]

    def screen(self, criterion: Criterion, instance: Instance, seed: int) -> Trial:
        # A criterion that ignores the basis can be searched in half the time. This is only a
        # guess, so it plays no part in confirming a suspicion.
        probe = probes.random_basis(instance, _rng(instance, seed))
        relation = laws.basis_invariance(criterion, instance.problem, **probe)
        if relation.judge().verdict == "holds":
            criterion = replace(criterion, invariant=True)
        return self._try(criterion, instance, seed, _QUICK_STARTS)

    rescreen = screen

    def confirm(self, criterion: Criterion, instance: Instance, seed: int) -> Trial:
        return self._try(criterion, instance, seed, THOROUGH_STARTS)

    def _try(self, criterion: Criterion, instance: Instance, seed: int, starts: int) -> Trial:
        relation = laws.bayes_optimality(
            criterion,
            instance.problem,
            instance.source,
            instance.m,
            starts=starts,
            rng=_rng(instance, seed),
            trust_source=True,
            thorough=False,
        )
        return Trial(relation, {})


Law = StructuralLaw | BayesLaw

LAWS: dict[str, Law] = {
    "basis-invariance": StructuralLaw(
        "f(P, AT) = f(P, A) for nonsingular T",
        laws.basis_invariance,
        probes.wide_bases,
        probes.plain_bases,
        ("problem, A @ T", "problem, A"),
    ),
    "affine-equivariance": StructuralLaw(
        "f(M'X + b, A) = f(X, MA) for nonsingular M",
        laws.affine_equivariance,
        probes.wide_maps,
        probes.plain_maps,
        ("problem.transform(M, b), A", "problem, M @ A"),
    ),
    "label-invariance": StructuralLaw(
        "the order of the classes plays no part",
        laws.label_invariance,
        probes.wide_orders,
        probes.plain_orders,
        ("problem.relabel(order), A", "problem, A"),
    ),
    "monotonicity": StructuralLaw(
        "another column never lowers the value",
        laws.monotonicity,
        probes.wide_extensions,
        probes.plain_extensions,
        ("problem, A[:, :-1]", "problem, A"),
    ),
    "bayes-optimal-hog": BayesLaw(
        "under HOG with m >= d, every maximiser keeps the Bayes error", [hog_instances]
    ),
    "bayes-optimal-kah": BayesLaw(
        "under KAH with m >= d, every maximiser keeps the Bayes error",
        [partial(kah_instances, strict=True, short_means=short) for short in (True, False)],
        narrower="bayes-optimal-hog",
    ),
    "bayes-optimal-zil": BayesLaw(
        "under ZIL with m >= d, every maximiser keeps the Bayes error",
        [
            partial(_zil_instances, strict=True, noise="dependent"),
            partial(_zil_instances, strict=True, short_means=True),
        ],
        narrower="bayes-optimal-kah",
    ),
}


def check_laws(ids: Iterable[str] | str | None, name: str = "laws") -> list[str]:
    """The chosen ids in the catalogue's order; None means all."""
    chosen = list(LAWS if ids is None else [ids] if isinstance(ids, str) else ids)
    for id in chosen:
        if id not in LAWS:
            raise ValueError(f"{name} names {id!r}, which is no law; choose from {', '.join(LAWS)}")
    return [id for id in LAWS if id in chosen]
