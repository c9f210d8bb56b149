"""Which runs met the same test, and which are one method's repeats under several seeds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeAlias, TypeVar

from mdabench.analysis.labels import settings, settings_text
from mdabench.run.record import Run

Item = TypeVar("Item")
Line: TypeAlias = list[Run]
"""One method's run for each seed of a group."""


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    """The items with equal keys, in order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def split_key(run: Run) -> Hashable:
    m = run.manifest
    return m.format_version, m.dataset_fingerprint, m.protocol, m.split_fingerprint


def comparable(runs: Sequence[Run], *, pool_seeds: bool) -> Iterator[list[Line]]:
    """The lines of each group: the yardsticks' and then the methods', the leaky methods in a group apart.

    Seeds are pooled where the same methods ran, so that all means of a group are over the same splits.
    """
    methods = [run for run in runs if run.manifest.is_method]
    yardsticks = {split_key(run): run for run in reversed(runs) if run.manifest.yardstick}
    second_yardsticks = {split_key(run): run for run in reversed(runs) if run.manifest.dated_yardstick}
    alone = [run for split, run in reversed(yardsticks.items()) if split not in set(map(split_key, methods))]
    trials = list(map(_by_method, grouped(methods + alone, lambda run: (split_key(run), run.manifest.seed))))
    for repeats in grouped(trials, _design_of if pool_seeds else id):
        seeds = [next(iter(trial.values())).manifest.seed for trial in repeats]
        # One seed with two splits means that the protocol or its file has changed: those are no repeats.
        for pooled in [repeats] if len(set(seeds)) == len(seeds) else [[trial] for trial in repeats]:
            lines = [[trial[method] for trial in pooled] for method in pooled[0]]
            splits = [split_key(run) for run in lines[0]]
            heads = [
                [by_split[split] for split in splits]
                for by_split in (yardsticks, second_yardsticks)
                if set(splits) <= by_split.keys()
            ]
            lines = [line for line in lines if line[0].manifest.is_method]
            for members in grouped(lines, lambda line: any(run.manifest.leaky for run in line)) or [[]]:
                yield heads + members


def _by_method(runs: Sequence[Run]) -> dict[Hashable, Run]:
    """Runs of one split and seed, by what else they are. Two that look alike are numbered."""
    seen: Counter[Hashable] = Counter()
    found: dict[Hashable, Run] = {}
    for run in runs:
        method = run.manifest.predictor, settings_text(settings(run.manifest))
        seen[method] += 1
        found[method, seen[method]] = run
    return found


def _design_of(trial: dict[Hashable, Run]) -> Hashable:
    m = next(iter(trial.values())).manifest
    return (
        m.format_version,
        m.dataset_fingerprint,
        m.protocol,
        settings_text(m.protocol_params),
        frozenset(trial),
    )
