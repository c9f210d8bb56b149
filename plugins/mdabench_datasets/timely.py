"""The Timely-MDA benchmark: pairs in three periods, the last of which is its test set."""

import pickle
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

import numpy as np

from mdabench import Attribute, Dataset, InputError, PairList, PublishedSplit
from mdabench.data import fetch
from mdabench_datasets import signatures, sources
from mdabench_datasets.annotate import ANNOTATION_FILES, annotate, public_dataset, public_vocabulary
from mdabench_datasets.evidence import PublicEvidence
from mdabench_datasets.pinned import read_rows

LAST_YEARS = {"train": 2018, "val": 2020, "test": 2024}
_METRICS = "global_auc", "known_disease_auc", "unknown_disease_auc"
_QUOTED = {
    "NIMCGCN": (0.773, 0.776, 0.614),
    "AGAEMD": (0.818, 0.800, 0.540),
    "DFELMDA": (0.827, 0.804, 0.556),
    "MINIMDA": (0.841, 0.818, 0.679),
    "PLM-HGNN": (0.845, 0.811, 0.741),
}
_NOTE = (
    "A pair's time is the last year of its period: 2018, 2020 or 2024. The periods go by the year in which "
    "PubMed indexed or revised a paper, so some pairs are dated late."
)


@dataclass
class Timely(PublicEvidence):
    """Timely-MDA, from RNADisease 4.0 and HMDD v3.2 and v4.0: 1917 miRNAs, 5032 diseases, 69602 pairs."""

    signature = signatures.TIMELY
    citation = "Zhou et al., IEEE BIBM 2024 (Timely-MDA)"

    def load(self) -> Dataset:
        import pandas as pd

        split_file, mirna_file, disease_file, *_ = fetch(
            sources.TIMELY_SPLIT, sources.MIRBASE_HAIRPINS, sources.MESH_HEADINGS_2024, *ANNOTATION_FILES
        )
        split = read_split(split_file.read_bytes())
        (accessions, mirnas), (mesh_ids, diseases) = (
            zip(*(row[:2] for row in read_rows(file)[1:]), strict=True) for file in (mirna_file, disease_file)
        )
        row_of, column_of = ({own: place for place, own in enumerate(ids)} for ids in (accessions, mesh_ids))
        reports = pd.DataFrame(
            [
                (row_of[accession], column_of[mesh_id], year)
                for part, year in LAST_YEARS.items()
                for accession, mesh_id in split[part]["posi"]
            ],
            columns=["row", "column", "time"],
        )
        associations = np.zeros((len(mirnas), len(diseases)))
        associations[reports["row"], reports["column"]] = 1

        positives, negatives = (
            [(mirnas[row_of[accession]], diseases[column_of[mesh_id]]) for accession, mesh_id in listed]
            for listed in (split["test"]["posi"], split["test"]["nega"])
        )
        published = PublishedSplit(
            PairList("Timely-MDA's test set", positives, negatives=negatives),
            cut=LAST_YEARS["val"],
            quoted={method: dict(zip(_METRICS, row, strict=True)) for method, row in _QUOTED.items()},
        )
        known = annotate(mirnas, diseases, public_vocabulary())
        dataset = public_dataset(self, associations, mirnas, diseases, known, [_NOTE])
        dated = {"reports": Attribute(reports, "pair", "independent", "2024")}
        return replace(dataset, attributes={**dataset.attributes, **dated}, published_split=published)


def read_split(data: bytes) -> dict[str, dict[str, list[list[str]]]]:
    """Part -> "posi" or "nega" -> (miRBase accession, MeSH id), from a pickle in an .npy file.

    `fetch` has compared its checksum. Even so, the pickle may name nothing but NumPy's array types.
    """
    stream = BytesIO(data)
    np.lib.format.read_magic(stream)
    np.lib.format.read_array_header_1_0(stream)
    parts = _ArraysOnly(stream).load().item()
    return {
        part: {kind: np.asarray(pairs).tolist() for kind, pairs in kinds.items()}
        for part, kinds in parts.items()
    }


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        admitted = {
            ("numpy", "ndarray"): np.ndarray,
            ("numpy", "dtype"): np.dtype,
            # The function that rebuilds an array, wherever this version of NumPy keeps it.
            ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
        }
        if (module, name) not in admitted:
            raise InputError(f"The split of Timely-MDA holds {module}.{name}, which is not a NumPy array.")
        return admitted[module, name]
