"""Run predictors under a protocol and rank them. A comma sweeps."""

import argparse

from mdabench.cli.common import add_out, add_release, add_selection, selection, show


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)
    add_release(parser)
    parser.add_argument("--scores", metavar="DIR", help="scores made elsewhere, for predictor=external")
    add_out(parser)
    parser.add_argument("--jobs", type=int, metavar="N", help="worker processes (default: all cores)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="send the folds to this Dask scheduler")
    parser.add_argument("--force", action="store_true", help="repeat runs that are already finished")
    parser.add_argument("--cfg", action="store_true", help="print each run's composed config and stop")
    parser.add_argument("-m", "--multirun", action="store_true", help="accepted; commas sweep without it")


def run(args: argparse.Namespace) -> int:
    if args.cfg:
        args.overrides = [text for text in args.overrides if text != "job"]  # Hydra's habit: --cfg job
        from mdabench.workflows.load import composed_configs

        print(composed_configs(selection(args)), end="")
        return 0

    from mdabench.workflows.compare import run_comparison

    comparison = run_comparison(
        selection(args), args.out, jobs=args.jobs, force=args.force, scheduler=args.scheduler
    )
    show(comparison)
    return 0 if comparison.ok else 1
