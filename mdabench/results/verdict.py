"""The result in plain words: who leads, by how much, and whether that beats counting links."""

from dataclasses import dataclass

import pandas as pd

from mdabench.data.log import counted
from mdabench.evaluation.statistics import LEVEL
from mdabench.results.labels import METRIC_NAMES, p_text, value_text
from mdabench.results.marks import LEAKY, SHIFTING
from mdabench.results.sections import Comparison, Entry, Series, marks_of

YARDSTICK_WORDS = "counting links"


@dataclass(frozen=True)
class Verdict:
    headline: str
    detail: str = ""
    caveats: tuple[str, ...] = ()


def verdict(section: Comparison | Series) -> Verdict:
    if not section.finished:
        return Verdict("No run finished, so there is nothing to compare.")
    if not section.ranked:
        return Verdict(f"No test pair counts towards {section.metric}, so the runs are not ranked.")
    methods = [entry for entry in section.ranked if not entry.is_yardstick]
    if not methods:
        return Verdict(f"Only popularity, which counts links, has a result: {_level(section.ranked[0])}.")
    if isinstance(section, Series):
        best = next(line for line in section.lines if not line[0].is_yardstick)
        headline, detail = _series_words(section, best)
    else:
        best = methods[:1]
        headline, detail = _comparison_words(section, methods)
    caveats = []
    if section.leaky:
        headline = f"Leaky inputs. {headline}"
        caveats.append("A similarity holds test pairs, so these figures do not compare with leak-free ones.")
    for mark in marks_of(best):
        if not mark.letter:
            caveats.append(f"{mark.meaning[0].upper()}{mark.meaning[1:]}.")
        elif mark not in (LEAKY, SHIFTING):
            caveats.append(f"{best[0].manifest.predictor}: {mark.meaning}.")
    if missing := len(section.entries) - len(section.finished):
        caveats.append(f"{counted(missing, 'run')} failed and cannot be compared.")
    return Verdict(headline, detail, tuple(caveats))


def _comparison_words(comparison: Comparison, methods: list[Entry]) -> tuple[str, str]:
    best, leader = methods[0], comparison.ranked[0]
    name, gain = best["label"], best["vs_popularity"]
    if leader.is_yardstick:
        return (
            f"No method beats {YARDSTICK_WORDS} on {comparison.metric}.",
            f"The yardstick, popularity, leads with {_level(leader)}. "
            f"The best method, {name}, has {best.value:.4f} and is {_gap(best, 'vs_popularity')}.",
        )
    detail = f"It has {_level(best)}"
    if pd.isna(gain):
        headline, detail = f"{name} leads; popularity has no result to compare it with.", f"{detail}."
    else:
        detail += f" and is {_gap(best, 'vs_popularity', ' of popularity')}."
        if best["vs_popularity_p"] < LEVEL:
            headline = f"{name} leads, and beats {YARDSTICK_WORDS} by {gain:.4f} in {comparison.metric}."
        else:
            headline = f"{name} leads, but its gain of {gain:.4f} over {YARDSTICK_WORDS} could be noise."
    rival = next((entry for entry in methods if entry.manifest.predictor != best.manifest.predictor), None)
    if rival:
        detail += f" The next method, {rival['label']}, is {_gap(rival, 'vs_leader')}."
    return headline, detail


def _series_words(series: Series, line: list[Entry]) -> tuple[str, str]:
    if all(pd.isna(entry["vs_popularity"]) for entry in line):
        return f"{line[0]['label']} leads on average; popularity has no result to compare it with.", ""
    clear = [entry["vs_popularity"] for entry in line if entry["vs_popularity_p"] < LEVEL]
    wins, losses = sum(gain > 0 for gain in clear), sum(gain < 0 for gain in clear)
    name, splits = line[0]["label"], f"{len(line)} {'seeds' if series.axis == 'seed' else 'points'}"
    headline = (
        f"{name} clearly beats {YARDSTICK_WORDS} on {series.metric} at {wins} of {splits}."
        if wins
        else f"{name} does not clearly beat {YARDSTICK_WORDS} on {series.metric} at any of {splits}."
    )
    metric = series.metrics[-1]
    values = series.along(line, metric)
    if series.axis == "seed":
        course = f"averages {values.mean():.4f} and ranges from {values.min():.4f} to {values.max():.4f}"
    else:
        start, end = (f"{values.iloc[i]:.4f} at {series.axis}={value_text(values.index[i])}" for i in (0, -1))
        course = f"goes from {start} to {end}"
    detail = "On average no other method does better, popularity aside. " if len(series.lines) > 2 else ""
    detail += f"Its {METRIC_NAMES[metric]} {course}."
    return headline, detail + (f" It is clearly behind popularity at {losses} of {splits}." if losses else "")


def _level(entry: Entry) -> str:
    metric = entry.manifest.headline
    text = f"a {METRIC_NAMES[metric]} of {entry.value:.4f}"
    return text if pd.isna(entry[f"{metric}_low"]) else f"{text} (95% interval {entry.interval(metric)})"


def _gap(entry: Entry, column: str, whom: str = "") -> str:
    difference, p = entry[column], entry[f"{column}_p"]
    if difference == 0:
        return "level with it"
    text = f"{abs(difference):.4f} {'ahead' + whom if difference > 0 else 'behind'}"
    if pd.isna(p):
        return f"{text}, on too few pairs, miRNAs or diseases for a test"
    judged = "a clear gap" if p < LEVEL else "within noise"
    relation = "p < 0.001" if p < 0.001 else f"p = {p_text(p)}"
    return f"{text}, {judged} (interval {entry.interval(column, '+.4f')}, {relation})"
