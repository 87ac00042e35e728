"""One row of latency figures."""

import statistics

from bench.corpus.queries import KINDS

LATENCY_COLUMNS = [*KINDS, "mean", "p99"]


def summarize(kinds: list[str], times: list[float]) -> list[float]:
    """The mean for each kind of query, then the mean and the 99th percentile over all."""
    means = [statistics.fmean(t for k, t in zip(kinds, times, strict=True) if k == kind) for kind in KINDS]
    return [*means, statistics.fmean(times), statistics.quantiles(times, n=100)[98]]
