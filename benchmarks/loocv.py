"""The heaviest work, in CPU seconds, against the textbook form or version 0.1.0."""

from typing import NamedTuple

from commands import measure
from folds import Sample, dlrmc

from mdabench import load_dataset


class Line(NamedTuple):
    """CPU seconds against the number of folds."""

    fixed: float
    a_fold: float
    gigabytes: float


def rows(release):
    sample = Sample("hmdd2", "dlrmc", 500)
    textbook, now = sample.run_plain(dlrmc, 1)[0], sample.run()[0]
    yield target_row("`dlrmc`, a fold of `hmdd2`, against the textbook", textbook, now, "2000x")

    # Version 0.1.0 calls this matrix hmdd4.
    before = release and _line("dataset=hmdd4 predictor=dlrmc --jobs=1", 2, 12, release).a_fold
    yield target_row(
        "`dlrmc`, a fold of `synergymd`", before, Sample("synergymd", "dlrmc", 300).run()[0], "10x"
    )

    before = release and _all_folds("hmdd2", _line("dataset=hmdd2 --jobs=2", 20, 520, release))
    whole = measure("compare dataset=hmdd2 --jobs=2")
    yield target_row("`compare dataset=hmdd2`", before, whole.cpu_seconds, "2x", whole.gigabytes)

    line = _line("dataset=hmdd3 --jobs=2", 50, 550)
    work = "`compare dataset=hmdd3`, estimated"
    yield target_row(work, None, _all_folds("hmdd3", line), "15 min on two cores, 2 GB", line.gigabytes)

    whole = measure("compare dataset=timely protocol=given --jobs=2")
    work = "`compare dataset=timely protocol=given`"
    yield target_row(work, None, whole.cpu_seconds, "5 min on two cores, 6 GB", whole.gigabytes)


def _line(arguments, few, many, release=None):
    """From two commands that sample the folds."""
    small, large = (measure(f"compare loocv.sample={count} {arguments}", release) for count in (few, many))
    a_fold = (large.cpu_seconds - small.cpu_seconds) / (many - few)
    return Line(small.cpu_seconds - few * a_fold, a_fold, large.gigabytes)


def _all_folds(dataset, line):
    return line.fixed + line.a_fold * load_dataset(dataset).associations.sum()


def target_row(work, before, now, target, gigabytes=None):
    return {
        "Work": work,
        "Before": _time(before) if before else "",
        "Now": _time(now),
        "Ratio": f"{before / now:,.1f}x" if before else "",
        "Peak memory": f"{gigabytes:.2f} GB" if gigabytes else "",
        "Target": target,
    }


def _time(seconds):
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:,.1f} s"
