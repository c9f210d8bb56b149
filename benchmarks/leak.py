"""What a leak is worth on hmdd2: the functional similarity rebuilt per fold, or built from all pairs.

python benchmarks/leak.py [OUT]
"""

import sys
from dataclasses import replace

import mdabench
from mdabench.testing import training

if __name__ == "__main__":
    honest = mdabench.load_dataset("hmdd2")
    known = honest.side_information
    from_all_pairs = {**known.mirna_matrices, "supplied": training(honest).mirna_similarity}
    leaky = replace(
        honest,
        side_information=replace(known, mirna_matrices=from_all_pairs),
        default_similarity="supplied",
        leaky=True,
    )
    out = sys.argv[1] if len(sys.argv) > 1 else "results"
    board = mdabench.compare(
        dataset=[honest, leaky], predictor=["rlsmda", "mda_skf"], protocol="kfold", out=out
    )
    print(board.pivot(index="predictor", columns="leaky", values="global_auc").round(4))
