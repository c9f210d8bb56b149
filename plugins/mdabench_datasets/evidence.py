"""Public lists of pairs: a later release to test on, and evidence to check candidates against."""

from collections.abc import Callable, Mapping

from mdabench import DatasetLoader, PairList
from mdabench.data import fetch
from mdabench_datasets import sources
from mdabench_datasets.pinned import read_hmdd32, read_rows, read_synergy_md

HMDD_FILES = (sources.HMDD32_REPORTS, sources.SYNERGY_MD_PAIRS)


class PublicEvidence(DatasetLoader):
    """For a dataset whose miRNAs and diseases go by the names that the public databases use."""

    def evidence(self) -> Mapping[str, Callable[[], PairList]]:
        return {"dbdemc": dbdemc, "mir2disease": mir2disease, "hmdd": hmdd}


def dbdemc() -> PairList:
    """miRNAs that are differentially expressed in cancers, from two published extracts of dbDEMC."""
    recent, mapped = map(read_rows, fetch(sources.DBDEMC_2019, sources.DBDEMC_MAPPED))
    return _evidence("dbDEMC", [(row[0], row[1]) for row in recent[1:] + mapped])


def mir2disease() -> PairList:
    """All of miR2Disease, and an extract whose miRNAs and diseases were given the names of HMDD v2.0."""
    whole, mapped = fetch(sources.MIR2DISEASE_ALL, sources.MIR2DISEASE_MAPPED)
    # An entry has six fields. The shorter lines are the ends of wrapped article titles.
    entries = [row for line in whole.read_text("ascii").splitlines() if len(row := line.split("\t")) == 6]
    return _evidence("miR2Disease", [(row[0], row[1]) for row in entries + read_rows(mapped)])


def hmdd() -> PairList:
    """Every pair of HMDD v3.2, and SynergyMD's pairs of v4.0."""
    reports, additions = fetch(*HMDD_FILES)
    pairs = [(report.mirna, report.disease) for report in read_hmdd32(reports)]
    return _evidence("HMDD v3.2 and part of v4.0", pairs + read_synergy_md(additions))


def hmdd_papers() -> list[tuple[str, str, int]]:
    """For `Dataset.papers`: each report of HMDD v3.2."""
    reports = read_hmdd32(fetch(sources.HMDD32_REPORTS)[0])
    return [(report.mirna, report.disease, int(report.pmid)) for report in reports]


def hmdd31_new_pairs() -> PairList:
    """The pairs that HMDD v3.1 added to v2.0."""
    rows = read_rows(fetch(sources.HMDD31_NEW_PAIRS)[0])[1:]
    return _evidence("HMDD v3.1", [(row[0], row[1]) for row in rows])


def _evidence(name: str, pairs: list[tuple[str, str]]) -> PairList:
    return PairList(name, sorted(set(pairs)))
