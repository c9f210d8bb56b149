"""Public lists of pairs: a later release to test on, and evidence to check candidates against."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from mdabench import DatasetLoader, PairList
from mdabench.data import fetch
from mdabench_datasets import sources
from mdabench_datasets.pinned import hmdd4_pairs, read_rows

# Frequent names in these lists that no folding of the spelling takes to their MeSH heading.
_HEADINGS = {
    "cardiac hypertrophy": "Cardiomegaly",
    "chronic lymphocytic leukemia (CLL)": "Leukemia, Lymphocytic, Chronic, B-Cell",
    "Colorectal Carcinoma": "Colorectal Neoplasms",
    "glioblastoma multiforme (GBM)": "Glioblastoma",
    "Hodgkin's lymphoma": "Hodgkin Disease",
    "malignant melanoma": "Melanoma",
    "non-small cell lung cancer (NSCLC)": "Carcinoma, Non-Small-Cell Lung",
}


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
    """Every pair of HMDD v3.2, and those of the dataset hmdd4."""
    import pandas as pd

    workbook, pair_file, mesh_file = fetch(sources.HMDD32_ALL, sources.HMDD4_PAIRS, sources.MESH_TREE)
    table = pd.read_excel(workbook, usecols=["mir", "disease"], engine="calamine")
    pairs = list(zip(table["mir"], table["disease"], strict=True)) + hmdd4_pairs(pair_file, mesh_file)
    return _evidence("HMDD v3.2 and v4.0", pairs)


def hmdd31_new_pairs() -> PairList:
    """The pairs that HMDD v3.1 added to v2.0, with the v3 names that its compilers gave each disease."""
    pairs, name_map = map(read_rows, fetch(sources.HMDD31_NEW_PAIRS, sources.HMDD31_NAME_MAP))
    names = defaultdict(list)
    for old, _, new in name_map[1:]:
        names[old].append(new)
    return PairList("HMDD v3.1", [(row[0], row[1]) for row in pairs[1:]], dict(names))


def _evidence(name: str, pairs: list[tuple[str, str]]) -> PairList:
    return PairList(name, sorted({(mirna, _HEADINGS.get(disease, disease)) for mirna, disease in pairs}))
