"""All of HMDD v3.2, with the paper behind each pair."""

from dataclasses import dataclass, replace

from mdabench import Attribute, Dataset, Superseded, parameter
from mdabench.data import fetch
from mdabench_datasets import signatures, sources
from mdabench_datasets.annotate import ANNOTATION_FILES, annotated, under_standard_names
from mdabench_datasets.evidence import PublicEvidence
from mdabench_datasets.pinned import read_hmdd32


@dataclass
class Hmdd3Full(PublicEvidence):
    """All of HMDD v3.2, dated by PubMed id: 999 miRNAs, 819 diseases, 15736 pairs."""

    causal: bool = parameter(False, "keep only the reports that HMDD marks as showing a cause")

    name = "hmdd3_full"
    signature = signatures.HMDD3_FULL
    superseded = Superseded(2018, by="timely")
    citation = "Huang et al., Nucleic Acids Res 2019;47:D1013"

    def load(self) -> Dataset:
        import pandas as pd

        table = pd.DataFrame(read_hmdd32(fetch(sources.HMDD32_REPORTS, *ANNOTATION_FILES)[0])).astype(
            {"pmid": int}
        )
        table["causal"] = table["causality"] == "yes"
        if self.causal:
            table = table[table["causal"]]
        pairs = under_standard_names(list(zip(table["mirna"], table["disease"], strict=True)))
        dataset = annotated(self, pairs)
        mirnas, diseases = zip(*pairs, strict=True)
        reports = table.assign(
            row=pd.Index(dataset.mirnas).get_indexer(pd.Index(mirnas)),
            column=pd.Index(dataset.diseases).get_indexer(pd.Index(diseases)),
            time=table["pmid"],
        )[["row", "column", "time", "pmid", "category", "causal"]].drop_duplicates()
        dated = {"reports": Attribute(reports, "pair", "independent", "2018-11")}
        return replace(dataset, attributes={**dataset.attributes, **dated})
