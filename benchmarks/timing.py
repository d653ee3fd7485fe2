"""The one timer of the benchmarks."""

import resource
import time


def cpu_seconds():
    """Processor time so far, with that of finished child processes."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(call, repeats=None):
    """The result of `call()`, and the least processor time of `repeats` calls.

    By default there are up to five calls, and only one if it is slow.
    """
    times = []
    while len(times) < (repeats or 5) and (repeats or sum(times) < 0.05):
        start = cpu_seconds()
        result = call()
        times.append(cpu_seconds() - start)
    return result, min(times)
