"""Data and a judge that the estimators' tests share."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier


def gaussians(rows, features, seed=0, gap=4):
    """Three classes with W = I, whose means differ a little in every feature."""
    means = gap * np.linalg.qr(np.random.default_rng(99).standard_normal((features, 3))).Q.T
    y = np.arange(rows) % 3
    return np.random.default_rng(seed).standard_normal((rows, features)) + means[y], y


def accuracy(fitted, train, test):
    classifier = KNeighborsClassifier().fit(fitted.transform(train[0]), train[1])
    return classifier.score(fitted.transform(test[0]), test[1])


def score(estimator, train, test):
    return accuracy(estimator.fit(*train), train, test)


# Each has mean 0 and variance 1.
SHAPES = {
    "gaussian": lambda rng, size: rng.standard_normal(size),
    "bimodal": lambda rng, size: 0.96 * rng.choice([-1, 1], size) + rng.normal(0, 0.28, size),
    "skewed": lambda rng, size: rng.exponential(size=size) - 1,
    "faintly heavy": lambda rng, size: rng.standard_t(5, size) * 0.6**0.5,
    "heavy": lambda rng, size: rng.laplace(size=size) / 2**0.5,
}


def mixed(hidden, rng):
    return hidden @ rng.standard_normal((hidden.shape[1],) * 2)


def correlation(scores, source):
    """That of the source with its best linear fit from the scores."""
    basis = np.linalg.qr(scores - scores.mean(axis=0)).Q
    return np.linalg.norm(basis.T @ source) / np.linalg.norm(source - source.mean())
