"""Where the biological inputs are. None of these files is distributed with mdabench."""

from mdabench.data import RemoteFile
from mdabench_datasets.sources import TIMELY_MDA

# miRTarBase. The copy states no version; its size suggests 4.5, and it was last changed in May 2015.
TARGETS = RemoteFile(
    "PragyaJaiswal/miRNA-target-gene-network/68ca5ae5312022053de09a809d5528bc844bf10d/mirna_map_dict.json",
    "60939a2dc4269977a9f407a3f31c4ad0a84ad2ab6d21f032a5fad148c4c4f33a",
)

# OMIM and GWAS genes (Menche et al., Science 2015;347:1257601), as used by Guney et al. 2016
DISEASE_GENES = RemoteFile(
    "emreg00/proximity/6c7ce98762dc96d4d6bc8c988146f587ba50dce9/data/disease/disease_genes.tsv",
    "e41221b45351a3c7bbf9fe365536e549f246c1ecd5ab3ec5d93b2ebade1e766b",
)

# HGNC's protein-coding genes, as extracted for Timely-MDA
GENE_SYMBOLS = RemoteFile(
    f"{TIMELY_MDA}/our_data/nodes/pcgs.tsv",
    "6d45826c9feb2554876cfee0b159d34a7aa2f0a190d7b3b1eda7f65a1ea85704",
)

# miRBase 22 (Kozomara et al. 2019), on GRCh38
POSITIONS = RemoteFile(
    "BELEN-M/TFM/420b357b662da7d2c9faeb597a583cdf682b5bee/hsa.gff3",
    "c994557cbb2117e3a8bfd08969d7c09f6d41c9c8d707749a68d76c85808db936",
)

# miRmine (Panwar et al., Bioinformatics 2017)
EXPRESSION = RemoteFile(
    "bioc/miRmine/cbb1e8e359d72387f053cfb627851dc392ebfe3f/inst/extdata/miRmine-tissues.csv",
    "4370df23354188b9947fe4cc003e6f5d30cc1b3da1ef1a13dc49b9a0b156f93e",
)

# The family table of TargetScanHuman 7, as kept by enrichMiR
CONSERVATION = RemoteFile(
    "ETHZ-INS/enrichMiR/aca5c28852d1d91ad46fb7c1121381b0873d07b7/miR_Family_Info.txt",
    "1d8ca5bf384be4e82c39c4b1d0d21762ecc2bb3f38198413c61d61882308f2fc",
)
