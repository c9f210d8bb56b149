"""Similarities from genes and the genome. None of them reads the pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from mdabench import Matrix, Side, Similarity, Training, parameter
from mdabench.algebra import jaccard
from mdabench_similarities.stored import needed


class _SharedGenes(Similarity):
    """The Jaccard index of the gene lists in the attribute of the same name."""

    uses_associations = False

    def compute(self, train: Training, side: Side) -> Matrix:
        lists: Sequence[Sequence[str] | None] = needed(train, self.name, self.name, "lists of genes")
        numbering: dict[str, int] = {}
        entries = [
            (row, numbering.setdefault(gene, len(numbering)))
            for row, genes in enumerate(lists)
            for gene in dict.fromkeys(genes or ())
        ]
        rows, columns = np.array(entries, np.intp).reshape(-1, 2).T
        sets = scipy.sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(lists), len(numbering)))
        result = jaccard(sets)
        np.fill_diagonal(result, 1)
        return result


@dataclass
class TargetGenes(_SharedGenes):
    """The share of two miRNAs' target genes that both have."""

    sides = ("mirna",)


@dataclass
class DiseaseGenes(_SharedGenes):
    """The share of two diseases' genes that both have."""

    sides = ("disease",)


@dataclass
class Cluster(Similarity):
    """1 if two miRNAs lie in one genomic cluster, and otherwise 0."""

    gap: int = parameter(10_000, "the most bases between neighbouring hairpins of a cluster", at_least=0)

    uses_associations = False
    sides = ("mirna",)

    def compute(self, train: Training, side: Side) -> Matrix:
        """A cluster is a chain of hairpins on one strand. A name with several loci joins their clusters."""
        positions = needed(train, "genomic_position", self.name, "the miRNAs' places in the genome")
        loci = sorted((*locus, row) for row, own in enumerate(positions) for locus in own or ())
        links = np.eye(len(positions))
        last_strand, last_end, last_row = None, 0, 0
        for chromosome, strand, start, end, row in loci:
            if (chromosome, strand) == last_strand and start - last_end - 1 <= self.gap:
                links[row, last_row], end = 1, max(end, last_end)
            last_strand, last_end, last_row = (chromosome, strand), end, row
        _, clusters = scipy.sparse.csgraph.connected_components(links, directed=False)
        same: Matrix = (clusters[:, None] == clusters).astype(float)
        return same
