"""The PubMed ids of the papers that report each pair."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from mdabench.core.dataset import Dataset
from mdabench.core.errors import plugin_code
from mdabench.data import rule_of


class Papers:
    """From the dataset's `reports` and `papers`. A pair has the papers of its twins too."""

    def __init__(self, dataset: Dataset) -> None:
        self._rule = rule_of(dataset)
        self._pmids: dict[tuple[str, str], set[int]] = defaultdict(set)
        for mirna, disease, pmid in [*_listed(dataset), *_in_reports(dataset)]:
            self._pmids[self._key(mirna, disease)].add(pmid)

    def of(self, mirna: str, disease: str) -> list[int]:
        """The newest first."""
        return sorted(self._pmids.get(self._key(mirna, disease), ()), reverse=True)

    def _key(self, mirna: str, disease: str) -> tuple[str, str]:
        return self._rule.key(mirna, "mirna"), self._rule.key(disease, "disease")


def _listed(dataset: Dataset) -> list[tuple[str, str, int]]:
    if dataset.papers is None:
        return []
    with plugin_code(f"The papers of {dataset.name} could not be loaded: "):
        return [(mirna, disease, int(pmid)) for mirna, disease, pmid in dataset.papers()]


def _in_reports(dataset: Dataset) -> Iterator[tuple[str, str, int]]:
    reports = dataset.all_attributes.get("reports")
    if reports is None or reports.axis != "pair" or "pmid" not in reports.values:
        return
    table = reports.values[["row", "column", "pmid"]].apply(pd.to_numeric, errors="coerce").dropna()
    for row, column, pmid in table.astype(int).to_numpy().tolist():
        yield dataset.mirnas[row], dataset.diseases[column], pmid
