"""How much each miRNA and disease has been reported of late."""

import numpy as np

from mdabench import Side, Training, Vector
from mdabench.dates import first_reports, recency_weights

HALF_LIVES = 0.03, 0.1, 0.3
"""An age is the share of the training pairs first reported later."""
_SCALE = 10_000
"""What the counts of a side add up to, so that they mean the same in a small past and in a large present."""


def recent_activity(train: Training) -> dict[Side, dict[str, Vector]]:
    """For each side, the logarithms of counts that forget: of new pairs and, if they are known, of papers."""
    reports = train.attribute("reports").dropna(subset="time")
    first = first_reports(reports)
    times = first["time"].to_numpy()
    weighted = {f"new_pairs_{life}": (first, recency_weights(times, times, life)) for life in HALF_LIVES}
    if "pmid" in reports and len(
        cited := reports.dropna(subset="pmid").drop_duplicates(["row", "column", "pmid"])
    ):
        # A paper counts once, however many pairs it reports.
        sizes = cited.groupby("pmid")["pmid"].transform("size").to_numpy()
        for life in (*HALF_LIVES, np.inf):
            weighted[f"papers_{life}"] = cited, recency_weights(times, cited["time"].to_numpy(), life) / sizes

    def counts(side: Side, column: str) -> dict[str, Vector]:
        size = len(train.names(side))
        return {
            name: np.log1p(np.bincount(table[column], weights, size) * _SCALE / weights.sum())
            for name, (table, weights) in weighted.items()
        }

    return {"mirna": counts("mirna", "row"), "disease": counts("disease", "column")}
