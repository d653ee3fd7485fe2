"""`recommend` on planted problems, and against a full grid search on real data."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

from benchmarks.estimator_data import error, load, split, table
from benchmarks.estimator_shapes import SHAPES
from benchmarks.timing import timed
from dlfe.estimators import HDA, LDA, MMI, recommend

FEATURES, ROWS_A_CLASS, RUNS = 10, 300, 40
SETS = (
    *("iris", "bupa", "ionosphere", "wisconsin", "pima", "australian"),
    *("bands", "marketing", "phoneme", "penbased", "ring", "spambase"),
)
MOST_ROWS, LARGEST_SIZE, SPLITS = 1500, 12, 2

NOISES = {
    "Gaussian": lambda rng, size: rng.standard_normal(size),
    "t₅ in each feature": SHAPES["Student's t₅"],
    "Multivariate t₅": lambda rng, size: (
        rng.standard_normal(size) / np.sqrt(rng.chisquare(5, (size[0], 1)) / 3)
    ),
}


def means(hidden, y, rng):
    """Means that span d directions, with a deviation of 0.5 to 1.2 along each."""
    classes = y.max() + 1
    d = rng.integers(1, classes)
    centres = rng.standard_normal((classes, d))
    centres = np.linalg.qr(centres - centres.mean(axis=0)).Q * classes**0.5
    hidden[:, :d] += (centres * rng.uniform(0.5, 1.2, d))[y]
    return "lda", d


def spreads(hidden, y, rng):
    """Along each of d directions, one class is 2 to 3 times as wide or as narrow.

    The means differ along one of them at most, and never along all, so LDA does lose something.
    """
    d = rng.integers(1, 4)
    for column in hidden.T[:d]:
        column[y == rng.integers(y.max() + 1)] *= rng.uniform(2, 3) ** rng.choice([-1, 1])
    hidden[:, 0] += rng.random() * y * (d > 1)
    return "hda", d


def shape(name, hidden, y, rng):
    hidden[y == 1, 0] = SHAPES[name](rng, ROWS_A_CLASS)
    return "mmi", 1


FAMILIES = {
    "Nothing": lambda hidden, y, rng: ("lda", 0),
    "Means (HOG)": means,
    "Spreads (KAH)": spreads,
    "Two modes": partial(shape, "Two modes"),
    "Skew": partial(shape, "Exponential"),
}


def is_right(plant, noise, rng):
    classes = rng.integers(2, 5 if plant is means else 4)
    y = np.arange(classes * ROWS_A_CLASS) % classes
    hidden = noise(rng, (len(y), FEATURES))
    planted = plant(hidden, y, rng)
    advice = recommend(hidden @ rng.standard_normal((FEATURES, FEATURES)), y)
    return (advice.criterion, advice.n_components) == planted


def planted():
    rng = np.random.default_rng(2008)
    rows = [
        [
            name,
            *(
                str(sum(is_right(plant, each, rng) for _ in range(RUNS)))
                for each in NOISES.values()
            ),
        ]
        for name, plant in FAMILIES.items()
    ]
    table(f"Runs of {RUNS} with the right criterion and size", ["Classes differ in", *NOISES], rows)

    counts, times = (2, 3, 5, 10, 25), []
    for classes in counts:
        y = np.arange(1000) % classes
        X = rng.standard_normal((1000, 10)) * rng.uniform(0.5, 2, (classes, 10))[y]
        times.append(timed(partial(recommend, X + rng.standard_normal((classes, 10))[y], y))[1])
    table(
        "Seconds on 1,000 × 10, with classes that differ in every feature",
        [f"{classes} classes" for classes in counts],
        [[f"{time:.2f}" for time in times]],
    )


def grid_search(X, y):
    sizes = range(1, min(X.shape[1], LARGEST_SIZE) + 1)
    grid = [LDA(m) for m in sizes[: y.max()]] + [each(m) for each in (HDA, MMI) for m in sizes]
    pipeline = Pipeline([("project", LDA()), ("classify", KNeighborsClassifier())])
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return GridSearchCV(pipeline, {"project": grid}, cv=folds).fit(X, y).best_estimator_[0]


def measure(name):
    """For each split, the errors and times of `recommend` and of the grid, and the advice."""
    X, y = load(name)
    results, advised = [], []
    for seed in range(SPLITS):
        train, test = split(X, y, seed)
        train = tuple(each[:MOST_ROWS] for each in train)
        advice, ours = timed(partial(recommend, *train), repeats=1)
        best, theirs = timed(partial(grid_search, *train), repeats=1)
        guessing = 100 * np.mean(test[1] != np.bincount(train[1]).argmax())
        our_error = error(advice.estimator, train, test) if advice.n_components else guessing
        results.append([our_error, error(best, train, test), ours, theirs])
        advised.append(f"{advice.criterion.upper()} {advice.n_components}")
    return np.mean(results, axis=0), ", ".join(advised)


def real():
    results = {name: measure(name) for name in SETS}
    results["**Mean**"] = np.mean([each for each, _ in results.values()], axis=0), ""
    table(
        "5-NN error in %, and seconds",
        ["Data", "Advice", "Its error", "The grid's", "Its time", "The grid's"],
        [[name, advice, *(f"{x:.1f}" for x in each)] for name, (each, advice) in results.items()],
    )
