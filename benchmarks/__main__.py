"""Print every speed ratio, with the accuracy reached. All of it runs on one thread."""

import os

# The linear algebra libraries read these once, as NumPy loads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

from benchmarks import maximize, measures

measures.main()
maximize.main()
