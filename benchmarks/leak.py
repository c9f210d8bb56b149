"""What a leak is worth on hmdd2: the functional similarity rebuilt per fold, or built from all pairs.

python benchmarks/leak.py [OUT]
"""

import sys
from dataclasses import replace

import mdabench
from mdabench.testing import training

if __name__ == "__main__":
    honest = mdabench.load_dataset("hmdd2")
    from_all_pairs = mdabench.Attribute(training(honest).mirna_similarity, "mirna", "from_pairs")
    leaky = replace(
        honest, attributes={"supplied_mirna_matrix": from_all_pairs}, default_similarity="supplied"
    )
    out = sys.argv[1] if len(sys.argv) > 1 else "results"
    board = mdabench.compare(
        dataset=[honest, leaky], predictor=["rlsmda", "mda_skf"], protocol="kfold", out=out
    )
    print(board.pivot(index="predictor", columns="leaky", values="global_auc").round(4))
