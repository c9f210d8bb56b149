"""When pairs were first reported, and the periods into which that divides them."""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mdabench.core.arrays import Matrix, Vector
from mdabench.core.errors import MissingInformation
from mdabench.core.plugins import Fold

if TYPE_CHECKING:
    from pandas import DataFrame


class Period(NamedTuple):
    """The times later than `cut`, up to and including `end`."""

    cut: float
    end: float


def first_reports(reports: "DataFrame") -> "DataFrame":
    """Each pair's earliest row of the attribute `reports`, in order of time. Undated rows are left out."""
    if "time" not in reports:
        raise MissingInformation("The dataset's reports have no column 'time', so its pairs have no dates.")
    dated = reports.dropna(subset="time").sort_values(["time", "row", "column"])
    return dated.drop_duplicates(["row", "column"]).reset_index(drop=True)


def share_later(first_times: Vector, times: Vector) -> Vector:
    """For each of `times`, the share of the pairs first reported later: an age that needs no calendar."""
    return np.asarray(1 - np.searchsorted(np.sort(first_times), times, "right") / len(first_times))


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


def dated_folds(associations: Matrix, reports: "DataFrame", count: int, share: float) -> list[Fold]:
    """For each of the `periods`, a fold that tests the pairs first reported in it and hides all later ones.

    A pair with no date may be from any time, so every fold hides it and none tests it.
    """
    rows, columns = np.nonzero(associations)
    first, time = first_reports(reports), np.full(associations.shape, np.inf)
    time[first["row"], first["column"]] = first["time"]
    times = time[rows, columns]
    folds = []
    for cut, end in periods(times[np.isfinite(times)], count, share):
        is_tested, is_later = (times > cut) & (times <= end), times > end
        hidden = rows[is_later], columns[is_later]
        folds.append(
            Fold(rows[is_tested], columns[is_tested], hidden=hidden, cut=cut, label=f"after {cut:.10g}")
        )
    return folds
