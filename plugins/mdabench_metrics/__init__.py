"""The metrics. Each is one column of the leaderboard, in this order."""

from mdabench import hookimpl
from mdabench_metrics import aucs, diagnostics, precision


@hookimpl
def mdabench_metrics() -> list[type]:
    return [*aucs.METRICS, *precision.METRICS, *diagnostics.METRICS]
