"""The report's figures. Importing this package loads matplotlib."""

import matplotlib.style

from mdabench.analysis.sections import Group, Series
from mdabench.report.figures.canvas import STYLE
from mdabench.report.figures.comparison import (
    differences,
    further_pictures,
    precision_recall,
    result_and_time,
    roc,
)
from mdabench.report.figures.sweeps import series_picture, sweep_pictures
from mdabench.report.figures.training import training_pictures
from mdabench.report.pictures import Pictures


def pictures(section: Group | Series) -> Pictures:
    if not section.ranked:
        return Pictures()
    with matplotlib.style.context(["default", STYLE]):
        if isinstance(section, Group):
            return Pictures(
                swept=list(sweep_pictures(section)),
                main=[
                    roc(section, section.metric.scope),
                    precision_recall(section),
                    result_and_time(section),
                ],
                differences=differences(section),
                training=list(training_pictures(section)),
                further=further_pictures(section),
            )
        last = next(part for part in reversed(section.parts) if part.ranked)
        at = f"{section.axis.parameter}={section.place(last.rows[0])}"
        return Pictures(
            swept=[series_picture(section, metric) for metric in section.metrics],
            main=[roc(last, section.metric.scope, at)],
            training=list(training_pictures(last, f" It is the split of {at}.")),
        )
