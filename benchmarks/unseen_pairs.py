"""`stack` on hmdd3, which it was not designed on: all its pairs, and those that hmdd2 lacks.

python benchmarks/unseen_pairs.py [OUT]
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import mdabench
from mdabench.analysis.statistics import Bootstrap
from mdabench.data import match_pairs
from mdabench.ranks import shares


def rows(name, out):
    hmdd2, dataset = mdabench.load_dataset("hmdd2"), mdabench.load_dataset(name)
    pairs = [(hmdd2.mirnas[i], hmdd2.diseases[j]) for i, j in np.argwhere(hmdd2.associations)]
    seen = match_pairs(dataset, mdabench.PairList("hmdd2", pairs)).cells
    board = mdabench.compare(dataset=name, predictor="stack", protocol="kfold", out=out).set_index(
        "predictor"
    )
    stack, popularity = (
        pd.read_parquet(out / "runs" / board.run[method] / "ranks.parquet")
        for method in ("stack", "popularity")
    )
    for title, kept in (("all", np.ones(len(stack), bool)), ("not in hmdd2", ~seen[stack.row, stack.column])):
        row = {"dataset": name, "pairs": title, "count": kept.sum()}
        for scope in ("warm", "local"):
            ours, theirs = shares(stack, scope), shares(popularity, scope)
            counted = kept & ~np.isnan(ours)
            bootstrap = Bootstrap(stack.mirna[counted], stack.disease[counted])
            gain = bootstrap.interval(bootstrap.resample((ours - theirs)[counted]))
            row[f"{scope}_auc"] = f"{ours[counted].mean():.4f} / {theirs[counted].mean():.4f}"
            row[f"{scope} gain"] = f"{gain.value:+.4f} ({gain.low:+.4f} to {gain.high:+.4f})"
        yield row


if __name__ == "__main__":
    out = Path(sys.argv[1] if len(sys.argv) > 1 else "results")
    print("stack / popularity, and the gain with its 95% interval")
    print(pd.DataFrame(list(rows("hmdd3", out))).to_string(index=False))
