"""When pairs were first reported, and the periods into which that divides them."""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mdabench.core.arrays import Matrix, Vector
from mdabench.core.dataset import Dataset
from mdabench.core.errors import MissingInformation
from mdabench.core.training import Training

if TYPE_CHECKING:
    from pandas import DataFrame


class Period(NamedTuple):
    """The times later than `cut`, up to and including `end`."""

    cut: float
    end: float


def dated_reports(dataset: Dataset) -> "DataFrame | None":
    """The rows of the attribute `reports` about known pairs. None if it is missing or has no times."""
    reports = dataset.all_attributes.get("reports")
    if reports is None or reports.axis != "pair" or "time" not in reports.values:
        return None
    table: DataFrame = reports.visible(dataset.associations).values
    return table


def has_dates(train: Training) -> bool:
    """Whether the attribute `reports` dates any training pair."""
    if not train.has_attribute("reports"):
        return False
    reports = train.attribute("reports")
    return "time" in reports and bool(reports["time"].notna().any())


def first_reports(reports: "DataFrame") -> "DataFrame":
    """Each pair's earliest row of the attribute `reports`, in order of time. Undated rows are left out."""
    if "time" not in reports:
        raise MissingInformation("The dataset's reports have no column 'time', so its pairs have no dates.")
    dated = reports.dropna(subset="time").sort_values(["time", "row", "column"])
    return dated.drop_duplicates(["row", "column"]).reset_index(drop=True)


def time_matrix(reports: "DataFrame", shape: tuple[int, ...]) -> Matrix:
    """The time of each cell's first report. It is infinite for a cell with no dated report."""
    first, times = first_reports(reports), np.full(shape, np.inf)
    times[first["row"], first["column"]] = first["time"]
    return times


def is_by_pubmed_id(reports: "DataFrame") -> bool:
    """Whether the times are the PubMed ids of the column `pmid`."""
    return "pmid" in reports and bool((reports["pmid"] == reports["time"]).any())


def share_later(first_times: Vector, times: Vector) -> Vector:
    """For each of `times`, the share of the pairs first reported later: an age that needs no calendar."""
    return np.asarray(1 - np.searchsorted(np.sort(first_times), times, "right") / len(first_times))


def recency_weights(first_times: Vector, times: Vector, half_life: float) -> Vector:
    """1 for the latest time, and half as much for each `half_life` of `share_later`."""
    return np.asarray(0.5 ** (share_later(first_times, times) / half_life))


def time_at(first_times: Vector, share: float) -> float:
    """The time by which that share of the pairs had been reported, as nearly as equal times allow."""
    times = np.unique(first_times)
    return float(times[np.abs(1 - share_later(first_times, times) - share).argmin()])


def periods(first_times: Vector, count: int, share: float) -> list[Period]:
    """The last `count` periods that each add that share of the pairs, the earliest first.

    Pairs of one time stay together, so coarse times give fewer periods, and a single time gives none.
    """
    if not len(first_times):
        return []
    ends = {time_at(first_times, 1 - back * share) for back in range(count + 1)}
    earlier = first_times[first_times < max(ends)]
    if len(ends) == 1 and len(earlier):  # the last time alone holds more than all the periods
        ends.add(float(earlier.max()))
    return [Period(cut, end) for cut, end in pairwise(sorted(ends))]
