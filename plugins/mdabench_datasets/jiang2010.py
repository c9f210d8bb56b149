"""The small benchmark of LSGSP, rebuilt from the public list that it came from."""

from dataclasses import dataclass

import numpy as np

from mdabench import Dataset, DatasetLoader, SideInformation, Superseded
from mdabench.data import fetch
from mdabench_datasets import signatures, sources
from mdabench_datasets.annotate import ANNOTATION_FILES, public_dataset, public_vocabulary, with_headings
from mdabench_datasets.mirbase import read_families, read_hairpins
from mdabench_datasets.pinned import named_pairs, read_misim, read_names, read_rows


@dataclass
class Jiang2010(DatasetLoader):
    """From miR2Disease: 99 miRNAs, 51 OMIM diseases, 242 pairs. The "benchmark dataset" of LSGSP."""

    signature = signatures.JIANG2010
    superseded = Superseded(2009, by="timely")
    citation = "Jiang et al., BMC Syst Biol 2010;4(Suppl 1):S2; miR2Disease, Nucleic Acids Res 2009;37:D98"

    def load(self) -> Dataset:
        pair_file, misim_names, misim_file, families, hairpins, *_ = fetch(
            sources.JIANG2010_PAIRS,
            sources.HMDD1_MIRNAS,
            sources.HMDD1_MISIM,
            sources.MIRBASE_FAMILIES,
            sources.MIRBASE_HAIRPINS,
            *ANNOTATION_FILES,
        )
        misim_row = {name: row for row, name in enumerate(read_names(misim_names))}
        listed = [(mirna.lower(), disease) for mirna, disease in read_rows(pair_file, ",")[1:]]
        associations, mirnas, diseases = named_pairs([pair for pair in listed if pair[0] in misim_row])
        vocabulary = public_vocabulary()
        names = with_headings(diseases, vocabulary)
        rows = [misim_row[name] for name in mirnas]
        known = SideInformation(
            mirna_matrices={"misim2010": read_misim(misim_file)[np.ix_(rows, rows)]},
            disease_matrices={"semantic": np.eye(len(diseases))},
            families=read_families(families, mirnas, vocabulary),
            sequences=read_hairpins(hairpins, mirnas, vocabulary),
            leaky=["misim2010"],
            unavailable={"tree_numbers": "The diseases of jiang2010 are those of OMIM."},
        )
        notes = [
            f"Of the {len(listed)} pairs in the public list, {associations.sum():.0f} have a miRNA that "
            "MISIM covers. LSGSP reports 225, so its figures are for slightly different data.",
            "The diseases are those of OMIM, not of MeSH: their semantic similarity is the identity.",
        ]
        return public_dataset(self, associations, mirnas, [names[own] for own in diseases], known, notes)
