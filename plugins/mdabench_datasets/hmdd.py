"""Benchmarks drawn from the Human microRNA Disease Database, as the papers that use them have them."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from mdabench import Dataset, PairList, SideInformation, Superseded
from mdabench.data import fetch
from mdabench_datasets import signatures, sources
from mdabench_datasets.annotate import (
    ANNOTATION_FILES,
    annotate,
    annotated,
    public_dataset,
    public_vocabulary,
    under_standard_names,
    with_headings,
)
from mdabench_datasets.evidence import HMDD_FILES, PublicEvidence, hmdd, hmdd31_new_pairs
from mdabench_datasets.mirbase import read_families
from mdabench_datasets.pinned import (
    read_misim,
    read_names,
    read_numbered_pairs,
    read_rows,
    read_synergy_md,
)

_SYNERGY_MD = "Cui et al., Nucleic Acids Res 2024;52:D1327; as processed for SynergyMD"


@dataclass
class Hmdd1(PublicEvidence):
    """HMDD v1.0: 271 miRNAs, 137 diseases, 1395 pairs. The "prediction dataset" of LSGSP."""

    signature = signatures.HMDD1
    superseded = Superseded(2009, by="timely")
    citation = "Lu et al., PLoS ONE 2008;3:e3420; as processed by Wang et al., Bioinformatics 2010;26:1644"

    def load(self) -> Dataset:
        pairs, mirna_file, disease_file, semantic, misim, *_ = fetch(
            sources.HMDD1_PAIRS,
            sources.HMDD1_MIRNAS,
            sources.HMDD1_DISEASES,
            sources.HMDD1_SEMANTIC,
            sources.HMDD1_MISIM,
            *ANNOTATION_FILES,
        )
        mirnas, diseases = read_names(mirna_file), read_names(disease_file)
        known = replace(
            annotate(mirnas, diseases, public_vocabulary()),
            mirna_matrices={"misim2010": read_misim(misim)},
            disease_matrices={"semantic": np.loadtxt(semantic)},
            leaky=["misim2010"],
        )
        return public_dataset(self, read_numbered_pairs(pairs), mirnas, diseases, known)


@dataclass
class Hmdd2(PublicEvidence):
    """HMDD v2.0: 495 miRNAs, 383 diseases, 5430 pairs. The benchmark of most papers."""

    signature = signatures.HMDD2
    superseded = Superseded(2013, by="timely")
    citation = (
        "Li et al., Nucleic Acids Res 2014;42:D1070; as packaged by Chen et al., Bioinformatics 2018;34:4256"
    )

    def load(self) -> Dataset:
        pairs, mirna_file, disease_file, semantic, semantic2, misim, skf_file, families, *_ = fetch(
            sources.HMDD2_PAIRS,
            sources.HMDD2_MIRNAS,
            sources.HMDD2_DISEASES,
            sources.HMDD2_SEMANTIC,
            sources.HMDD2_SEMANTIC2,
            sources.HMDD2_MISIM,
            sources.HMDD2_SKF,
            sources.MIRBASE_FAMILIES,
            *ANNOTATION_FILES,
        )
        mirnas, diseases = read_names(mirna_file), read_names(disease_file)
        # The same file's miRNA_Function_S was computed from all 5430 pairs, so it is never read.
        skf = scipy.io.loadmat(skf_file, variable_names=["miRNA_Sequences_Needle_S", "disease_Function_S"])
        known = SideInformation(
            mirna_matrices={"misim2010": read_misim(misim), "sequence": skf["miRNA_Sequences_Needle_S"]},
            disease_matrices={
                "semantic": np.loadtxt(semantic),
                "semantic2": np.loadtxt(semantic2),
                "disease_function": skf["disease_Function_S"],
            },
            families=read_families(families, mirnas, public_vocabulary()),
            leaky=["misim2010"],
        )
        return public_dataset(self, read_numbered_pairs(pairs), mirnas, diseases, known)

    def later_release(self) -> PairList:
        return hmdd31_new_pairs()


@dataclass
class Hmdd3(PublicEvidence):
    """HMDD v3.2: 853 miRNAs, 591 diseases, 12446 pairs."""

    signature = signatures.HMDD3
    superseded = Superseded(2018, by="timely")
    citation = "Huang et al., Nucleic Acids Res 2019;47:D1013; as processed by Tang et al. 2021 (MMGCN)"

    def load(self) -> Dataset:
        matrix, mirna_file, disease_file, semantic, sequences, *_ = fetch(
            sources.HMDD3_MATRIX,
            sources.HMDD3_MIRNAS,
            sources.HMDD3_DISEASES,
            sources.HMDD3_SEMANTIC,
            sources.HMDD3_SEQUENCES,
            *ANNOTATION_FILES,
        )
        mirnas, diseases = ([row[0] for row in read_rows(f, ",")[1:]] for f in (mirna_file, disease_file))
        known = replace(
            annotate(mirnas, diseases, public_vocabulary()),
            disease_matrices={"semantic": np.loadtxt(semantic, delimiter=",")},
            sequences={row[0]: row[1] for row in read_rows(sequences, ",")},
        )
        return public_dataset(self, np.loadtxt(matrix, delimiter=","), mirnas, diseases, known)


@dataclass
class Hmdd4(PublicEvidence):
    """All of HMDD v3.2, with SynergyMD's pairs of v4.0: 1399 miRNAs, 1752 diseases, 31856 pairs."""

    signature = signatures.HMDD4
    citation = f"Huang et al., Nucleic Acids Res 2019;47:D1013; {_SYNERGY_MD}"

    def load(self) -> Dataset:
        fetch(*HMDD_FILES, *ANNOTATION_FILES)
        note = "This is not a copy of HMDD v4.0, but v3.2 with the pairs of v4.0 that SynergyMD published."
        return annotated(self, under_standard_names(hmdd().pairs), note)


@dataclass
class Synergymd(PublicEvidence):
    """The part of HMDD v4.0 that SynergyMD uses: 1119 miRNAs, 1456 diseases, 21213 pairs."""

    signature = signatures.SYNERGYMD
    citation = _SYNERGY_MD

    def load(self) -> Dataset:
        pairs = read_synergy_md(fetch(sources.SYNERGY_MD_PAIRS, *ANNOTATION_FILES)[0])
        names = with_headings({disease for _, disease in pairs}, public_vocabulary())
        note = "This lacks over half of the pairs of HMDD v3.2 between its own names. hmdd4 has them."
        return annotated(self, [(mirna, names[disease]) for mirna, disease in pairs], note)
