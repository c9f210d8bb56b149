"""The result in plain words: who leads, by how much, and whether that beats counting links."""

from collections import defaultdict
from dataclasses import dataclass, replace

import pandas as pd

from mdabench.analysis.labels import value_text
from mdabench.analysis.marks import Mark
from mdabench.analysis.measure import Measure
from mdabench.analysis.sections import Group, Row, Series
from mdabench.analysis.statistics import Estimate
from mdabench.data.words import counted
from mdabench.report.wording import YARDSTICK, interval, marks_of, name_of, p_text

INTRODUCED = f"{YARDSTICK}, which only counts links,"
NAMED = 3
"""The most methods that a clause lists."""


@dataclass(frozen=True)
class Verdict:
    headline: str
    detail: str = ""
    """The second of two plain sentences."""
    evidence: str = ""
    """The intervals and p-values behind them."""
    caveats: tuple[str, ...] = ()


def verdict(section: Group | Series) -> Verdict:
    if not section.finished:
        return Verdict("No run finished, so there is nothing to compare.")
    if not section.ranked:
        return Verdict(
            f"No run has a value for {name_of(section.metric, section)}, so the runs are not ranked."
        )
    methods = [row for row in section.ranked if _is_method(row)]
    if not methods:
        best = [row for row in section.ranked if row.is_yardstick][:1]
        found = Verdict("No method has a result.")
        if best == section.ranked:
            found = Verdict(f"Only {INTRODUCED} has a result: {_level(best[0], section)}.")
        elif best and not any(row.manifest.is_method for row in section.ranked):
            levels = (f"{row.label} has {_level(row, section)}" for row in section.ranked[:2])
            found = Verdict(f"Only the yardsticks have a result: {', and '.join(levels)}.")
    elif isinstance(section, Series):
        best = next(line for line in section.lines if _is_method(line[0]))
        found = _of_series(section, best)
    else:
        best, found = methods[:1], _of_group(section, methods)
    if stand_ins := [row for row in section.ranked if Mark.STAND_IN in row.marks]:
        aside = f"The stand-in {'methods' if len(stand_ins) > 1 else 'method'} aside"
        found = replace(found, headline=f"{aside}, {_continued(found.headline, best)}")
    return replace(
        found, headline=_with_inputs(found.headline, section, best), caveats=_caveats(section, best)
    )


def _is_method(row: Row) -> bool:
    return row.manifest.is_method and Mark.STAND_IN not in row.marks


def _continued(sentence: str, best: list[Row]) -> str:
    starts_with_name = any(sentence.startswith(f"{row.label} ") for row in best)
    return sentence if starts_with_name else sentence[0].lower() + sentence[1:]


def _with_inputs(headline: str, section: Group | Series, best: list[Row]) -> str:
    inputs = ["leaky inputs"] if section.leaky else []
    if unverified := dict.fromkeys(
        row.manifest.predictor for row in section.ranked if Mark.UNVERIFIED in row.marks
    ):
        inputs.append(f"unverified inputs to {', '.join(unverified)}")
    return f"With {' and '.join(inputs)}: {_continued(headline, best)}" if inputs else headline


def _caveats(section: Group | Series, best: list[Row]) -> tuple[str, ...]:
    found = (
        ["An input holds test pairs, so these figures do not compare with leak-free ones."]
        if section.leaky
        else []
    )
    for mark in marks_of(best):
        if mark.place == "title":
            found.append(f"{mark.meaning[0].upper()}{mark.meaning[1:]}.")
        elif mark not in (Mark.LEAKY, Mark.SHIFTING):
            found.append(f"{best[0].manifest.predictor}: {mark.meaning}.")
    if missing := len(section.rows) - len(section.finished):
        found.append(f"{counted(missing, 'run')} failed and cannot be compared.")
    return tuple(found)


def _of_group(group: Group, methods: list[Row]) -> Verdict:
    best, metric = methods[0], name_of(group.metric, group)
    gain, evidence = best.vs_yardstick, f"{best.label} has {_level(best, group)}"
    evidence += "." if pd.isna(gain.value) else f" and is {_tested(gain, group.metric, YARDSTICK)}."
    not_beaten = (
        row for row in group.ranked if group.metric.sign * (row.result.value - best.result.value) >= 0
    )
    second = next((row for row in not_beaten if row.manifest.dated_yardstick), None)
    if group.metric.sign * gain.value <= 0:
        headline = f"No method beats {INTRODUCED} in {metric}."
        detail = f"The best method, {best.label}, is {_plain(gain, group.metric)}."
    elif second:
        headline = f"No method beats {second.label}, the second yardstick, in {metric}."
        detail = f"The best method, {best.label}, has {metric} {best.result.value:.4f}."
    else:
        headline, detail = _lead(best, metric), f"It has {metric} {best.result.value:.4f}."
        rival = next((row for row in methods if row.manifest.predictor != best.manifest.predictor), None)
        if rival and best is group.ranked[0]:
            detail = f"The next method, {rival.label}, is {_plain(rival.vs_leader, group.metric)}."
            evidence += f" {rival.label} is {_tested(rival.vs_leader, group.metric, best.label)}."
    if group.reference and len(methods) > (group.reference in methods):
        detail = _of_reference(group, group.reference, methods)
    return Verdict(headline, detail, evidence)


def _lead(best: Row, metric: str) -> str:
    gain = best.vs_yardstick
    if pd.isna(gain.value):
        return f"{best.label} leads in {metric}, but {INTRODUCED} has no result to compare it with."
    if gain.is_clear:
        return f"{best.label} leads, and beats {INTRODUCED} by {abs(gain.value):.4f} in {metric}."
    untested = "no test could run, so " if pd.isna(gain.p) else ""
    lead = f"its gain of {abs(gain.value):.4f} over {INTRODUCED}"
    return f"{best.label} leads in {metric}, but {untested}{lead} could be noise."


def _of_reference(group: Group, reference: Row, methods: list[Row]) -> str:
    role = "The second yardstick" if reference.manifest.dated_yardstick else "The reference"
    if not reference.rank:
        return f"{role}, {reference.label}, has no result."
    found = defaultdict(list)
    for row in (row for row in methods if row is not reference):
        if pd.isna(row.vs_reference.p):
            found["not tested against"].append(row.label)
        elif row.vs_reference.is_clear:
            is_behind = group.metric.sign * row.vs_reference.value > 0
            found["clearly behind" if is_behind else "clearly ahead of"].append(row.label)
        else:
            found["within noise of"].append(row.label)
    clauses = [
        f"{words} {' and '.join(names) if len(names) <= NAMED else counted(len(names), 'other')}"
        for words, names in found.items()
    ]
    return f"{role}, {reference.label}, is {', and '.join(clauses)}."


def _of_series(series: Series, line: list[Row]) -> Verdict:
    if not series.shared:
        return Verdict("The methods share no split, so none can be said to lead.")
    name, metric, axis = line[0].label, name_of(series.metric, series), series.axis.parameter
    tests = [row.vs_yardstick for row in line if pd.notna(row.vs_yardstick.p)]
    gains = [series.metric.sign * test.value for test in tests if test.is_clear]
    wins, losses, points = (
        sum(gain > 0 for gain in gains),
        sum(gain < 0 for gain in gains),
        counted(len(tests), "point"),
    )
    if not tests:
        headline = f"No test could run, so whether {name} beats {INTRODUCED} in {metric} is not known."
    elif wins:
        headline = f"{name} clearly beats {INTRODUCED} in {metric} at {wins} of {points}"
    else:
        headline = f"{name} does not clearly beat {INTRODUCED} in {metric} at any of {points}"
    if tests:
        headline += f", and is clearly behind it at {losses}." if losses else "."
    detail, evidence = "", []
    if len(means := series.along(line, series.metrics[-1])["value"].dropna()):
        start, end = (f"{means.iloc[i]:.4f} at {axis}={value_text(means.index[i])}" for i in (0, -1))
        detail = f"Its {name_of(series.metrics[-1], series)} goes from {start} to {end}."
    if len(series.lines) > 2:
        shared = counted(len(series.shared) // len(series.lines), "split")
        evidence.append(
            f"On the {shared} that all methods share, none does better on average, {YARDSTICK} aside."
        )
    if 0 < len(tests) < len(line):
        evidence.append(f"No test could run at {len(line) - len(tests)} more.")
    return Verdict(headline, detail, " ".join(evidence))


def _level(row: Row, section: Group | Series) -> str:
    text = f"{name_of(section.metric, section)} {row.result.value:.4f}"
    return text if pd.isna(row.result.low) else f"{text} (95% interval {interval(row.result)})"


def _plain(difference: Estimate, metric: Measure) -> str:
    if difference.value == 0:
        return "level with it"
    gap = f"{abs(difference.value):.4f} {'ahead' if metric.sign * difference.value > 0 else 'behind'}"
    return f"{gap}, a clear gap" if difference.is_clear else f"{gap}, which could be noise"


def _tested(difference: Estimate, metric: Measure, other: str) -> str:
    if difference.value == 0:
        return f"level with {other}"
    side = "ahead of" if metric.sign * difference.value > 0 else "behind"
    text = f"{abs(difference.value):.4f} {side} {other}"
    if pd.isna(difference.p):
        reason = "the test pairs are too few" if metric.per_pair else "this metric is no mean over test pairs"
        return f"{text}; no test could run, as {reason}"
    relation = "p < 0.001" if difference.p < 0.001 else f"p = {p_text(difference.p)}"
    return f"{text} (interval {interval(difference, '+.4f')}, {relation})"
