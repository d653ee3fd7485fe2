"""Side-by-side comparisons, on one thread. docs/performance.md has the commands."""

import os

# The linear algebra libraries read these once, as NumPy loads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
