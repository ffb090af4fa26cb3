"""Timing and table printing for the benchmarks."""

import time


def fastest(work, repeats=7):
    """Seconds for the quickest of several runs: the one that the machine disturbed least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def ms(seconds):
    return f"{1000 * seconds:,.{1 if seconds < 0.1 else 0}f} ms"


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)
