"""What a reader of the lists should be told, in words."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np

from mdabench.candidates.fits import Fit
from mdabench.candidates.lists import Ranking
from mdabench.candidates.queries import Query
from mdabench.candidates.reasons import Reason
from mdabench.core.arrays import SIDES, Mask
from mdabench.core.dataset import Dataset
from mdabench.data import counted
from mdabench.run.record import Manifest


def on_age(dataset: Dataset) -> str:
    """Empty unless the dataset is an old release."""
    if not (old := dataset.superseded):
        return ""
    return (
        f"{dataset.name} ends in {old.year}, {counted(date.today().year - old.year, 'year')} ago, so its "
        f"candidates may have been reported since. For new ones, use dataset={old.by}."
    )


def on_cold_start(query: Query, fit: Fit) -> list[str]:
    if not query.is_cold or query.side is None:
        return []
    dataset, axis = query.dataset, SIDES.index(query.side)
    noun, has_pairs = dataset.sides[axis], dataset.associations.any(axis=1 - axis)
    similarities = fit.similarities[query.side][dataset.names(query.side).index(query.name)]
    start = f"Cold start: {dataset.name} has no pair of {query.name}"
    if (similarities[has_pairs] > 0).any():
        return [f"{start}, so this list can draw only on the {noun}s that resemble it."]
    return [f"{start}, and no {noun} with pairs is similar to it. This list may say nothing about it."]


def on_fit(manifest: Manifest) -> list[str]:
    chosen = sorted(item for choice in manifest.tuned for item in choice["params"].items())
    return [
        *(f"The predictor warned: {text}." for text in manifest.warnings),
        *(f"Nested tuning chose {name}={value}." for name, value in chosen),
    ]


def on_novelty(reasons: Sequence[Reason]) -> list[str]:
    counts = {
        "already reported in a paper": sum(bool(reason.reported_in) for reason in reasons),
        "known in a subtype": sum(bool(reason.subtypes) for reason in reasons),
        "known in a parent": sum(bool(reason.parents) for reason in reasons),
    }
    found = [f"{count:,} {words}" for words, count in counts.items() if count]
    return [f"Of these {len(reasons):,}: {', '.join(found)}."] if found else []


def on_ties(ranking: Ranking, tied: int) -> list[str]:
    """`tied` counts the listed candidates that share their score."""
    if np.ptp(ranking.scores) == 0 and len(ranking.scores) > 1:
        return ["All candidates have the same score, so their order means nothing."]
    return [f"Candidates with a tied score ({tied} of these) keep the dataset's order."] if tied else []


def on_coverage(query: Query, ranking: Ranking, evidence: Mapping[str, Mask]) -> list[str]:
    return [
        f"'{source}' has none of the candidates for {query.name}; it may not cover that name."
        for source, cells in evidence.items()
        if not cells[ranking.rows, ranking.columns].any()
    ]
