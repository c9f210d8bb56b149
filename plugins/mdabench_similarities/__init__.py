"""Similarities between miRNAs, and between diseases."""

from mdabench import hookimpl
from mdabench_similarities.functional import Functional
from mdabench_similarities.genes import Cluster, DiseaseGenes, TargetGenes
from mdabench_similarities.integrated import Integrated
from mdabench_similarities.mirbase import Family, Sequence
from mdabench_similarities.profiles import Gip, Hamming
from mdabench_similarities.semantic import Semantic, Semantic2, SemanticMean
from mdabench_similarities.stored import DiseaseFunction, Misim2010, Supplied


@hookimpl
def mdabench_similarities() -> list[type]:
    return [
        Functional,
        Semantic,
        Semantic2,
        SemanticMean,
        Gip,
        Hamming,
        Integrated,
        Sequence,  # before Family: under new_mirna, the first that the data can serve is the default
        Family,
        Cluster,
        TargetGenes,
        DiseaseGenes,
        Misim2010,
        DiseaseFunction,
        Supplied,
    ]
