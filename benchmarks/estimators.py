"""The estimators against scikit-learn's LDA and NCA: errors, times, and the targets they meet.

Run with `python -m benchmarks.estimators [--khan PATH]`. It takes about ten minutes on one thread,
nearly all of it in NCA. Times are CPU times of `fit`.
"""

import argparse

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import estimator_errors, estimator_speed


def table(header, rows):
    """Print a Markdown table."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def report_errors(title, names, splits):
    """Print each set's errors, and return each method's mean error and total time."""
    results = np.array([estimator_errors.measure(name, splits) for name in names])
    errors, times = results[..., 0], results[..., 1].sum(axis=(0, 2))
    rows = [
        [name, *(" / ".join(f"{error:.1f}" for error in method) for method in of_set)]
        for name, of_set in zip(names, errors, strict=True)
    ]
    means = errors.mean(axis=(0, 2))
    rows.append(["**Mean**", *(f"**{mean:.2f}**" for mean in means)])
    rows.append(["Total time, s", *(f"{time:.2f}" for time in times)])
    print(f"{title}: 5-NN error in % at m = 1 / 2 / 3\n")
    table(["Data", *estimator_errors.METHODS], rows)
    return (dict(zip(estimator_errors.METHODS, each, strict=True)) for each in (means, times))


def error_targets(splits):
    error, time = report_errors("Target sets", estimator_errors.TARGET_SETS, splits)
    lead, ratio = error["NCA"] - error["MMI"], time["NCA"] / time["MMI"]
    yield "MMI", "Mean error at least 1 point below NCA's", f"{lead:.2f} below", lead >= 1
    yield "MMI", "At least 20 times as fast as NCA", f"{ratio:.0f} times", ratio >= 20
    lead = error["LDA"] - error["HDA"]
    yield "HDA", "Mean error no higher than LDA's", f"{lead:.2f} below", lead >= 0
    report_errors("Sets kept aside", estimator_errors.OTHER_SETS, splits)


def main(khan=None, splits=2):
    with threadpool_limits(1):
        targets = [*error_targets(splits), *estimator_speed.targets()]
        if khan:
            targets += estimator_errors.khan_targets(khan)
    rows = [[*texts, "yes" if met else "NO"] for *texts, met in targets]
    table(["Estimator", "Target", "Measured", "Met"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--khan", metavar="PATH", help="an .npz file with Khan's X and y")
    parser.add_argument(
        "--splits", type=int, default=2, help="splits of a set; small sets get five times as many"
    )
    main(**vars(parser.parse_args()))
