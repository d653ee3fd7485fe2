"""How often MMI finds a source that only one class's shape shows, and what it reports on noise."""

import numpy as np

from benchmarks.estimator_data import table
from dlfe.estimators import MMI

FEATURES, ROWS, RUNS = 50, 10_000, 40
FOUND = 0.9

# Each has mean 0 and variance 1.
SHAPES = {
    "Two modes": lambda rng, size: 0.95 * rng.choice([-1, 1], size) + rng.normal(0, 0.312, size),
    "Uniform": lambda rng, size: rng.uniform(-1, 1, size) * 3**0.5,
    "Exponential": lambda rng, size: rng.exponential(size=size) - 1,
    "Gamma(4)": lambda rng, size: (rng.gamma(4, size=size) - 4) / 2,
    "Laplace": lambda rng, size: rng.laplace(size=size) / 2**0.5,
    "Student's t₅": lambda rng, size: rng.standard_t(5, size) * 0.6**0.5,
}


def is_found(shape, classes, rng):
    y, hidden = np.arange(ROWS) % classes, rng.standard_normal((ROWS, FEATURES))
    hidden[y == 1, 0] = shape(rng, np.sum(y == 1))
    scores = MMI(1).fit_transform(hidden @ rng.standard_normal((FEATURES, FEATURES)), y)
    return abs(np.corrcoef(scores[:, 0], hidden[:, 0])[0, 1]) > FOUND


def main():
    rng = np.random.default_rng(2008)
    rows = [
        [
            str(classes),
            *(
                str(sum(is_found(each, classes, rng) for _ in range(RUNS)))
                for each in SHAPES.values()
            ),
        ]
        for classes in (2, 3)
    ]
    table(f"Runs of {RUNS} in which MMI finds the source", ["Classes", *SHAPES], rows)

    sizes = (60, 5), (300, 10), (1000, 30), (45, 2000)
    reported = [
        [
            MMI().fit(rng.standard_normal(size), np.arange(size[0]) % 3).information_
            for _ in range(20)
        ]
        for size in sizes
    ]
    table(
        "`information_` on noise, in nats: the mean / the most of 20 runs",
        [f"{rows:,} × {features:,}" for rows, features in sizes],
        [[f"{np.mean(each):.3f} / {max(each):.3f}" for each in reported]],
    )
