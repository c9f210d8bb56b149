"""How much each miRNA and disease has been reported of late."""

from typing import Any

import numpy as np

from mdabench import Side, Training, Vector
from mdabench.dates import first_reports, share_later

HALF_LIVES = 0.03, 0.1, 0.3
"""An age is the share of the training pairs first reported later."""
_SCALE = 10_000
"""What the counts of a side add up to, so that they mean the same in a small past and in a large present."""


def recent_activity(train: Training) -> dict[Side, dict[str, Vector]]:
    """For each side, the logarithms of counts that forget: of new pairs and, if they are known, of papers."""
    reports = train.attribute("reports").dropna(subset="time").drop_duplicates(["row", "column", "time"])
    first = first_reports(reports)

    def decayed(table: Any, half_life: float) -> Vector:
        return np.asarray(
            0.5 ** (share_later(first["time"].to_numpy(), table["time"].to_numpy()) / half_life)
        )

    weighted = {f"new_pairs_{life}": (first, decayed(first, life)) for life in HALF_LIVES}
    if "pmid" in reports:
        # A paper counts once, however many pairs it reports.
        sizes = reports.groupby("time")["time"].transform("size").to_numpy()
        weighted |= {
            f"papers_{life}": (reports, decayed(reports, life) / sizes) for life in (*HALF_LIVES, np.inf)
        }

    def counts(side: Side, column: str) -> dict[str, Vector]:
        size = len(train.names(side))
        return {
            name: np.log1p(np.bincount(table[column], weights, size) * _SCALE / weights.sum())
            for name, (table, weights) in weighted.items()
        }

    return {"mirna": counts("mirna", "row"), "disease": counts("disease", "column")}
