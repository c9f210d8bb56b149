"""The metrics. Each is one column of the leaderboard, in this order."""

from mdabench import hookimpl
from mdabench_metrics import aucs, classification, diagnostics, precision


@hookimpl
def mdabench_metrics() -> list[type]:
    return [*aucs.METRICS, *precision.METRICS, *classification.METRICS, *diagnostics.METRICS]
