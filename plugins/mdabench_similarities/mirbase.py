"""miRNA similarities that need no pairs, and so reach a miRNA that has none: family and sequence."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mdabench import Matrix, Side, Similarity, Training
from mdabench_similarities.stored import missing


@dataclass
class Family(Similarity):
    """1 if two miRNAs belong to the same miRBase family, and otherwise 0."""

    citation = "Kozomara et al., Nucleic Acids Res 2019;47:D155"
    uses_associations = False
    sides = ("mirna",)

    def compute(self, train: Training, side: Side) -> Matrix:
        families = np.array([train.side_information.families.get(name, "") for name in train.mirnas])
        if not (families != "").any():
            raise missing(train, self.name, "families", "the miRNAs' miRBase families")
        result: Matrix = ((families[:, None] == families) & (families != "")).astype(float)
        np.fill_diagonal(result, 1)
        return result


@dataclass
class Sequence(Similarity):
    """The share of identical positions in the global alignment of two hairpin sequences."""

    citation = "Needleman and Wunsch, J Mol Biol 1970;48:443"
    uses_associations = False
    sides = ("mirna",)

    def compute(self, train: Training, side: Side) -> Matrix:
        known = train.side_information
        if self.name in known.mirna_matrices:
            return known.mirna_matrices[self.name]
        sequences = np.array(
            [known.sequences.get(name, "").upper().replace("T", "U") for name in train.mirnas]
        )
        if np.count_nonzero(sequences != "") < min(2, len(sequences)):
            raise missing(train, self.name, "sequences", "the miRNAs' sequences")
        distinct, places = np.unique(sequences, return_inverse=True)
        result = _identities(distinct.tolist())[np.ix_(places, places)]
        np.fill_diagonal(result, 1)
        return result


def _identities(sequences: list[str]) -> Matrix:
    """Identical positions / alignment length, for every two sequences. An empty one resembles none."""
    from Bio.Align import PairwiseAligner

    # The defaults of EMBOSS needle.
    aligner = PairwiseAligner(
        mode="global", match_score=5, mismatch_score=-4, open_gap_score=-10, extend_gap_score=-0.5
    )
    aligner.end_gap_score = 0
    result = np.diag([float(bool(sequence)) for sequence in sequences])
    for i, k in combinations(np.flatnonzero(result.diagonal()), 2):
        counts = aligner.align(sequences[i], sequences[k])[0].counts()
        result[i, k] = result[k, i] = counts.identities / (
            counts.identities + counts.mismatches + counts.gaps
        )
    return result
