"""miRNA similarities that need no pairs, and so reach a miRNA that has none: family and sequence."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, cast

import numpy as np

from mdabench import InputError, Matrix, Side, Similarity, Training, matrix_name
from mdabench.algebra import divide
from mdabench_similarities.stored import missing, needed

_LONGEST = 10_000  # letters; up to here the packed scores of `_identities` are exact in float64


@dataclass
class Family(Similarity):
    """1 if two miRNAs belong to the same miRBase family, and otherwise 0."""

    citation = "Kozomara et al., Nucleic Acids Res 2019;47:D155"
    uses_associations = False
    sides = ("mirna",)
    cold_start_from = ("families",)

    def compute(self, train: Training, side: Side) -> Matrix:
        what = "the miRNAs' miRBase families"
        families = np.array([family or "" for family in needed(train, "families", self.name, what)])
        if not (families != "").any():
            raise missing(self.name, what, "No miRNA has one.")
        result: Matrix = ((families[:, None] == families) & (families != "")).astype(float)
        np.fill_diagonal(result, 1)
        return result


@dataclass
class Sequence(Similarity):
    """The share of identical positions in the global alignment of two hairpin sequences."""

    citation = "Needleman and Wunsch, J Mol Biol 1970;48:443"
    uses_associations = False
    sides = ("mirna",)
    cold_start_from = (matrix_name("sequence", "mirna"), "sequences")

    def compute(self, train: Training, side: Side) -> Matrix:
        if train.has_attribute(distributed := matrix_name(self.name, side)):
            return np.asarray(train.attribute(distributed))
        what = "the miRNAs' sequences"
        given = needed(train, "sequences", self.name, what)
        sequences = np.array([(sequence or "").upper().replace("T", "U") for sequence in given])
        if np.count_nonzero(sequences != "") < min(2, len(sequences)):
            raise missing(self.name, what, "Fewer than two miRNAs have one.")
        distinct, places = np.unique(sequences, return_inverse=True)
        result = _identities(distinct.tolist())[np.ix_(places, places)]
        np.fill_diagonal(result, 1)
        return result


def _identities(sequences: list[str]) -> Matrix:
    """Identical positions / alignment length, for every two sequences. An empty one resembles none.

    Tracing an alignment back costs more than scoring it, so the score carries the counts as its low
    digits: (needle's score, identical positions, paired positions). This also settles which of several
    best alignments counts: the one with the most identical, and then the most paired, positions.
    """
    from Bio.Align import PairwiseAligner

    lengths = np.array([len(sequence) for sequence in sequences])
    if lengths.max() > _LONGEST:
        raise InputError(f"A sequence has {lengths.max():,} letters; the limit is {_LONGEST:,}.")
    base = int(lengths.max()) + 1
    point = 2 * base**2  # doubled, as needle's scores move in halves
    # The defaults of EMBOSS needle.
    aligner = cast(Any, PairwiseAligner)(
        mode="global",
        match_score=5 * point + base + 1,
        mismatch_score=-4 * point + 1,
        open_gap_score=-10 * point,
        extend_gap_score=-0.5 * point,
        end_gap_score=0,
    )
    letters = [np.array([ord(letter) for letter in sequence], dtype=np.int32) for sequence in sequences]
    scores = np.zeros((len(sequences), len(sequences)))
    for i, k in combinations(np.flatnonzero(lengths).tolist(), 2):
        scores[i, k] = scores[k, i] = aligner.score(letters[i], letters[k])
    identical, paired = np.divmod(scores % base**2, base)
    result = divide(identical, lengths[:, None] + lengths - paired)
    np.fill_diagonal(result, lengths > 0)
    return result
