"""Addresses at miRBase, MeSH and PubMed. A name only ever goes into the encoded query of one."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from mdabench.core.arrays import Side
from mdabench.core.dataset import Dataset
from mdabench.data import is_mirbase_name, precursor, tidy
from mdabench.data.vocabulary import vocabulary_of

_PUBMED = "https://pubmed.ncbi.nlm.nih.gov/"
_MOST_IDS = 200  # a longer address may be refused


@dataclass(frozen=True)
class Links:
    """Each address is empty where there is nothing to link to, as for all simulated data."""

    dataset: Dataset

    def entry(self, name: str, side: Side) -> str:
        if self.dataset.simulated:
            return ""
        if side == "mirna":
            query = urlencode({"query": tidy(name)})
            return f"https://www.mirbase.org/results/?{query}" if is_mirbase_name(name) else ""
        descriptor = vocabulary_of(self.dataset).descriptor(name)
        return f"https://meshb.nlm.nih.gov/record/ui?{urlencode({'ui': descriptor})}" if descriptor else ""

    def papers(self, pmids: Sequence[int]) -> str:
        if len(pmids) == 1 and not self.dataset.simulated:
            return f"{_PUBMED}{pmids[0]}/"
        return self._search(",".join(map(str, pmids[:_MOST_IDS])))

    def search(self, mirna: str, disease: str) -> str:
        """For the papers that name both."""
        heading = vocabulary_of(self.dataset).heading(disease)
        of_disease = f"{_phrase(heading)}[mh] OR {_phrase(heading)}" if heading else _phrase(disease)
        return self._search(f"({' OR '.join(map(_phrase, _as_papers_write(mirna)))}) AND ({of_disease})")

    def _search(self, term: str) -> str:
        return "" if self.dataset.simulated else f"{_PUBMED}?{urlencode({'term': term})}"


def _as_papers_write(mirna: str) -> list[str]:
    """Papers seldom give the species or the locus."""
    if not (is_mirbase_name(mirna) and (name := precursor(mirna))):
        return [mirna]
    _, kind, number = name.split("-")
    return [f"{word}-{number}" for word in (["miR", "miRNA", "microRNA"] if kind == "mir" else [kind])]


def _phrase(text: str) -> str:
    return '"' + tidy(text).replace('"', " ") + '"'
