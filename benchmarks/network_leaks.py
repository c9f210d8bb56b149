"""What similarities built from all pairs add to each network's AUCs on hmdd2, as the audit measures it.

python benchmarks/network_leaks.py [NAME ...] [--folds N]
"""

import argparse
from dataclasses import replace

import mdabench
from mdabench.checks.leak_effect import leak_effect
from mdabench.checks.sample import default_preset
from mdabench.checks.trial import Trial
from mdabench.run.split import split_of
from mdabench_deep import mdabench_predictors
from mdabench_protocols import Kfold

NETWORKS = {cls.name: cls for cls in mdabench_predictors() if cls.name != "lightgcn"}  # it reads none


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NETWORKS))
    parser.add_argument("--folds", type=int, choices=range(1, 6), default=5, help="of the five, the first N")
    args = parser.parse_args()
    if unknown := set(args.names) - NETWORKS.keys():
        parser.error(f"no network named {unknown.pop()}")
    dataset = mdabench.load_dataset("hmdd2")
    split = split_of(Kfold(), dataset, seed=0)
    split = replace(split, folds=split.folds[: args.folds])
    print("| Network | Warm, per fold | From all pairs | Added | Added to global | Added to local |")
    print("|---" * 6 + "|")
    for name in args.names or NETWORKS:
        effect = leak_effect(Trial(NETWORKS[name](), dataset, default_preset()), "kfold", split)
        added = [effect.all_pairs[scope] - effect.per_fold[scope] for scope in ("warm", "global", "local")]
        cells = [f"`{name}`", f"{effect.per_fold['warm']:.4f}", f"{effect.all_pairs['warm']:.4f}"]
        print("| " + " | ".join([*cells, *(f"{value:+.4f}" for value in added)]) + " |", flush=True)


if __name__ == "__main__":
    main()
