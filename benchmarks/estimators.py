"""The estimators and `recommend` against their peers, on one thread and in processor time.

Run with `python -m benchmarks.estimators [SECTION ...] [--khan PATH]`. All the sections take about
half an hour, most of it in NCA and the grid search.
"""

import argparse

from threadpoolctl import threadpool_limits

from benchmarks import (
    estimator_errors,
    estimator_shapes,
    estimator_speed,
    estimator_sweep,
    recommend,
)

SECTIONS = {
    "planted": recommend.planted,
    "grid": recommend.real,
    "sweep": estimator_sweep.main,
    "errors": estimator_errors.main,
    "shapes": estimator_shapes.main,
    "speed": estimator_speed.main,
}


def main(sections=(), khan=None):
    with threadpool_limits(1):
        for name in sections or SECTIONS:
            SECTIONS[name]()
        if khan:
            estimator_errors.khan(khan)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--khan", metavar="PATH", help="an .npz file with Khan's X and y")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    main(**vars(arguments))
