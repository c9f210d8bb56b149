"""The result in plain words: who leads, by how much, and whether that beats counting links."""

from dataclasses import dataclass

import pandas as pd

from mdabench.analysis.labels import value_text
from mdabench.analysis.marks import Mark
from mdabench.analysis.measure import Measure
from mdabench.analysis.sections import Group, Row, Series
from mdabench.analysis.statistics import Estimate
from mdabench.data.words import counted
from mdabench.report.wording import interval, marks_of, name_of, p_text

YARDSTICK_WORDS = "counting links"


@dataclass(frozen=True)
class Verdict:
    headline: str
    detail: str = ""
    caveats: tuple[str, ...] = ()


def verdict(section: Group | Series) -> Verdict:
    methods, caveats = [row for row in section.ranked if not row.is_yardstick], []
    if not section.finished:
        return Verdict("No run finished, so there is nothing to compare.")
    if not section.ranked:
        return Verdict(
            f"No run has a value for {name_of(section.metric, section)}, so the runs are not ranked."
        )
    if not methods:
        best = section.ranked[:1]
        headline, detail = (
            f"Only {best[0].label}, which counts links, has a result: {_level(best[0], section)}.",
            "",
        )
    elif isinstance(section, Series):
        best = next(line for line in section.lines if not line[0].is_yardstick)
        headline, detail = _series_words(section, best)
    else:
        best = methods[:1]
        headline, detail = _group_words(section, methods)
    if unverified := dict.fromkeys(row.manifest.predictor for row in methods if Mark.UNVERIFIED in row.marks):
        rest = headline if headline.startswith(best[0].label) else headline[0].lower() + headline[1:]
        headline = f"With unverified inputs to {', '.join(unverified)}: {rest}"
    if section.leaky:
        headline = f"Leaky inputs. {headline}"
        caveats.append("An input holds test pairs, so these figures do not compare with leak-free ones.")
    for mark in marks_of(best):
        if not mark.letter:
            caveats.append(f"{mark.meaning[0].upper()}{mark.meaning[1:]}.")
        elif mark not in (Mark.LEAKY, Mark.SHIFTING):
            caveats.append(f"{best[0].manifest.predictor}: {mark.meaning}.")
    if missing := len(section.rows) - len(section.finished):
        caveats.append(f"{counted(missing, 'run')} failed and cannot be compared.")
    return Verdict(headline, detail, tuple(caveats))


def _group_words(group: Group, methods: list[Row]) -> tuple[str, str]:
    best, leader, metric = methods[0], group.ranked[0], name_of(group.metric, group)
    if leader.is_yardstick:
        return (
            f"No method beats {YARDSTICK_WORDS} on {metric}.",
            f"The yardstick, {leader.label}, leads with {_level(leader, group)}. The best method, "
            f"{best.label}, has {best.result.value:.4f} and is {_gap(best.vs_yardstick, group.metric)}.",
        )
    gain, detail = best.vs_yardstick, f"It has {_level(best, group)}"
    if pd.isna(gain.value):
        headline, detail = (
            f"{best.label} leads; the yardstick has no result to compare it with.",
            f"{detail}.",
        )
    else:
        detail += f" and is {_gap(gain, group.metric, f' of {YARDSTICK_WORDS}')}."
        if gain.is_clear:
            headline = (
                f"{best.label} leads, and beats {YARDSTICK_WORDS} by {abs(gain.value):.4f} in {metric}."
            )
        else:
            untested = "no test could run, so " if pd.isna(gain.p) else ""
            lead = f"its gain of {abs(gain.value):.4f} over {YARDSTICK_WORDS}"
            headline = f"{best.label} leads, but {untested}{lead} could be noise."
    if rival := next((row for row in methods if row.manifest.predictor != best.manifest.predictor), None):
        detail += f" The next method, {rival.label}, is {_gap(rival.vs_leader, group.metric)}."
    return headline, detail


def _series_words(series: Series, line: list[Row]) -> tuple[str, str]:
    if not series.shared:
        return "The methods share no split, so none can be said to lead.", ""
    name, metric, axis = line[0].label, name_of(series.metric, series), series.axis.parameter
    tests = [row.vs_yardstick for row in line if pd.notna(row.vs_yardstick.p)]
    gains = [series.metric.sign * test.value for test in tests if test.is_clear]
    wins, losses = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    splits = counted(len(tests), "seed" if axis == "seed" else "point")
    if not tests:
        headline = f"No test could run, so whether {name} beats {YARDSTICK_WORDS} on {metric} is not known."
    elif wins:
        headline = f"{name} clearly beats {YARDSTICK_WORDS} on {metric} at {wins} of {splits}."
    else:
        headline = f"{name} does not clearly beat {YARDSTICK_WORDS} on {metric} at any of {splits}."
    values = series.along(line, series.metrics[-1])["value"].dropna()
    details = []
    if len(series.lines) > 2:
        shared = counted(len(series.shared) // len(series.lines), "split")
        details.append(
            f"On the {shared} that all methods share, none does better on average, the yardstick aside."
        )
    if len(values):
        start, end = (f"{values.iloc[i]:.4f} at {axis}={value_text(values.index[i])}" for i in (0, -1))
        spread = f"averages {values.mean():.4f} and ranges from {values.min():.4f} to {values.max():.4f}"
        course = spread if axis == "seed" else f"goes from {start} to {end}"
        details.append(f"Its {name_of(series.metrics[-1], series)} {course}.")
    if losses:
        details.append(f"It is clearly behind {YARDSTICK_WORDS} at {losses} of {splits}.")
    if 0 < len(tests) < len(line):
        details.append(f"No test could run at {len(line) - len(tests)} more.")
    return headline, " ".join(details)


def _level(row: Row, section: Group | Series) -> str:
    text = f"{name_of(section.metric, section)} {row.result.value:.4f}"
    return text if pd.isna(row.result.low) else f"{text} (95% interval {interval(row.result)})"


def _gap(difference: Estimate, metric: Measure, whom: str = "") -> str:
    if difference.value == 0:
        return "level with it"
    text = f"{abs(difference.value):.4f} {'ahead' + whom if metric.sign * difference.value > 0 else 'behind'}"
    if pd.isna(difference.p):
        reason = "the test pairs are too few" if metric.per_pair else "this metric is no mean over test pairs"
        return f"{text}; no test could run, as {reason}"
    judged = "a clear gap" if difference.is_clear else "within noise"
    relation = "p < 0.001" if difference.p < 0.001 else f"p = {p_text(difference.p)}"
    return f"{text}, {judged} (interval {interval(difference, '+.4f')}, {relation})"
