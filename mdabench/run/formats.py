"""Reads what any release stored as the current format. The files themselves are never rewritten."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from mdabench.core.plugins import Published, SeriesAxis
from mdabench.core.registry import load_registry
from mdabench.run.record import FORMAT_VERSION, Manifest

FORMAT_1_NOTE = (
    "These runs were stored in format 1, which holds neither their ranks among warm candidates nor what they "
    "read. They have no warm AUC, and are ranked apart by {} AUC. Run the comparison again to get both."
)


def manifest_from(record: dict[str, Any]) -> Manifest:
    record = {**record, "published": [Published(**figure) for figure in record["published"]]}
    if record["format_version"] == 1:
        return _manifest_from_format_1(record)
    # Format 3 only adds fields to format 2, so their runs can be ranked together.
    series = [SeriesAxis(**axis) for axis in record["series"]]
    return Manifest(**{**record, "format_version": FORMAT_VERSION, "series": series})


def ranks_from(table: pd.DataFrame, record: dict[str, Any]) -> pd.DataFrame:
    if record["format_version"] < 3:
        table = table.assign(subset_share=np.nan)
    if record["format_version"] > 1:
        return table
    return table.assign(
        pool=0 if record["pools_folds"] else table["fold"],
        local_index=table["row" if record["local_side"] == "mirna" else "column"],
        **dict.fromkeys(["warm_below", "warm_tied", "warm_candidates"], 0),
    )


def _manifest_from_format_1(record: dict[str, Any]) -> Manifest:
    protocol, sample = _protocols()[record["protocol"]], record["protocol_params"].get("sample")
    scope, is_yardstick = "local" if protocol.cold_side else "global", record["predictor"] == "popularity"
    changes = {
        "inputs": "clean" if is_yardstick else "leaky" if record["leaky"] else "unverified",
        "headline": f"{scope}_auc",
        "notes": [*record["notes"], FORMAT_1_NOTE.format(scope)],
        "yardstick": is_yardstick,
        "sample": sample if sample and sample < record["pairs"] else None,
        "protocol_description": protocol.summary(),
        "series": list(protocol.series),
    }
    return Manifest(**{key: record[key] for key in record.keys() - {"leaky", "pools_folds"}} | changes)


@cache
def _protocols() -> dict[str, Any]:
    """Format 1 knew only the bundled protocols, and stored nothing of what they declare."""
    return load_registry().protocols
