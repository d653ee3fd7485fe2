"""Side-by-side speed comparisons. Run them all with `python -m benchmarks`."""
