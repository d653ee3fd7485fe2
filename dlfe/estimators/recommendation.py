"""Which criterion for my data, and how many features?"""

from collections.abc import Iterator
from itertools import islice
from math import ceil
from typing import TypeAlias

import numpy as np

from dlfe.arrays import Array, ArrayLike, Labels, LabelsLike
from dlfe.estimators.advice import Advice, Evidence
from dlfe.estimators.base import Projection
from dlfe.estimators.hda import HDA
from dlfe.estimators.held_out import Fold, folds, information_terms, standard_error
from dlfe.estimators.linear import LDA
from dlfe.estimators.mmi import MMI
from dlfe.estimators.paths import path
from dlfe.estimators.ridge import regularised
from dlfe.estimators.searched import RandomState, check_affordable, generator, is_affordable
from dlfe.estimators.splits import thinned
from dlfe.ye import Dataset, discriminants

# Each held-out row's term of the information, by criterion and size, from the simplest on.
Terms: TypeAlias = dict[tuple[str, int], Array]

FOLDS = 5
# A large data set is judged on a part of it, and on only enough folds to hold this many rows out.
MOST_ROWS, MOST_ROWS_A_FEATURE, HELD_OUT_ROWS = 4000, 300, 2000
# Both grow if the rows outside the largest class are a smaller share than this.
USUAL_MINORITY = 0.25
# Sizes are tried until this many in a row have added nothing.
PATIENCE = 2
# A loss is shown if it exceeds some standard errors, a few nats over all rows, and a share of the
# information. It takes more to prefer a richer criterion than to keep one more feature.
SIZE_ERRORS, CRITERION_ERRORS = 1, 2
CHANCE_NATS = 3
NEGLIGIBLE_SHARE = 0.01


class NoFeatures(Projection):
    """The projection on no features, for classes that nothing tells apart."""

    n_components = None

    def _directions(self, data: Dataset) -> Array:
        return np.empty((data.dimension, 0))


def recommend(X: ArrayLike, y: LabelsLike, *, random_state: RandomState = 0) -> Advice:
    """The fewest features, and the simplest of LDA, HDA and MMI, that lose nothing the data show.

    Each is fitted at rising sizes, and judged by the information that its features hold about the
    classes of held-out rows. `random_state` decides the folds and the starts of the searches.
    """
    data, _ = NoFeatures()._checked(X, y)
    rng, priors = generator(random_state), data.sizes / data.n_points
    entropy = float(-priors @ np.log(priors))
    whitening = regularised(data, "auto")
    check_affordable(data.n_classes, whitening.rank, 1)
    parts = _folds(data, rng)
    originals = np.concatenate([part.originals for part in parts])
    lda_size = len(discriminants(whitening)[0])
    sizes = _sizes(lda_size, min(part.sample.rows.shape[1] for part in parts))
    affordable = [m for m in sizes if is_affordable(data.n_classes, whitening.rank, m)]
    terms = _measure(parts, originals, affordable, lda_size, rng)

    criterion, m = _choose(terms, originals, entropy)
    estimator: Projection = NoFeatures()
    if m and criterion == "lda":
        estimator = LDA(m)
    elif m:
        estimator = (HDA if criterion == "hda" else MMI)(m, random_state=random_state)
    evidence = []
    for (name, size), each in islice(terms.items(), 1, None):
        mean, reach = float(each.mean()), 1.96 * standard_error(each, originals)
        evidence.append(Evidence(name, size, mean, mean - reach, mean + reach))
    return Advice(criterion, m, estimator.fit(X, y), tuple(evidence), entropy)


def _folds(data: Dataset, rng: np.random.Generator) -> list[Fold]:
    scarcity = max(1, USUAL_MINORITY / (1 - data.sizes.max() / data.n_points))
    most = ceil(max(scarcity * MOST_ROWS, MOST_ROWS_A_FEATURE * data.dimension))
    if data.n_points > most:
        data = data.select(np.flatnonzero(thinned(data.labels, most, rng)))
    count = ceil(FOLDS * scarcity * HELD_OUT_ROWS / data.n_points)
    parts = list(islice(folds(data, FOLDS, "auto", rng), count))
    if not parts:
        raise ValueError(
            "X has too few different rows to hold any out; pass several rows of each class"
        )
    return parts


def _measure(
    parts: list[Fold], originals: Labels, sizes: list[int], lda_size: int, rng: np.random.Generator
) -> Terms:
    terms, idle = {("lda", 0): np.zeros(len(originals))}, 0
    for m, *fits in zip(sizes, *(path(part.sample, sizes, rng) for part in parts), strict=True):
        before = max(terms.values(), key=np.mean)
        for name in ("lda", "hda", "mmi")[m > lda_size :]:
            pairs = zip(parts, fits, strict=True)
            ratios = [part.log_ratios(fit[name], noise_levels=True) for part, fit in pairs]
            terms[name, m] = information_terms(ratios)
        gain = max(terms.values(), key=np.mean) - before
        idle = 0 if gain.mean() > standard_error(gain, originals) else idle + 1
        if idle == PATIENCE:
            break
    return terms


def _sizes(lda_size: int, rank: int) -> Iterator[int]:
    """1 to 6, and then steps of a third, which stop at all of LDA's features and at the rank."""
    m = 1
    while m <= rank:
        yield m
        m = min([m + max(1, m // 3), *(stop for stop in (lda_size, rank) if stop > m)])


def _choose(terms: Terms, originals: Labels, entropy: float) -> tuple[str, int]:
    """Size comes first, since with enough features even the wrong criterion loses nothing."""

    def simplest(candidates: Terms, errors: float) -> tuple[str, int]:
        best = max(candidates.values(), key=np.mean)
        # Near the entropy, what is left of it is the scale that errors follow.
        negligible = NEGLIGIBLE_SHARE * max(min(best.mean(), entropy - best.mean()), 0)
        slack = negligible + CHANCE_NATS / len(np.unique(originals))
        return next(
            key
            for key, each in candidates.items()
            if np.mean(best - each) <= slack + errors * standard_error(best - each, originals)
        )

    _, m = simplest(terms, SIZE_ERRORS)
    # A fit stands for this size only if it has half of what the size adds.
    smaller = max((each.mean() for key, each in terms.items() if key[1] < m), default=-np.inf)
    floor = (smaller + max(each.mean() for key, each in terms.items() if key[1] == m)) / 2
    rivals = {key: each for key, each in terms.items() if key[1] == m and each.mean() >= floor}
    return simplest(rivals, CRITERION_ERRORS)
