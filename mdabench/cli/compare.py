"""Run predictors under a protocol and rank them. A comma sweeps."""

import argparse

from mdabench.cli.common import add_out, add_request, request_of, show


def configure(parser: argparse.ArgumentParser) -> None:
    add_request(parser)
    add_out(parser)
    parser.add_argument("--jobs", type=int, metavar="N", help="worker processes (default: all cores)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="send the folds to this Dask scheduler")
    parser.add_argument("--force", action="store_true", help="repeat runs that are already finished")
    parser.add_argument("--cfg", action="store_true", help="print each run's composed config and stop")
    parser.add_argument("-m", "--multirun", action="store_true", help="accepted; commas sweep without it")


def run(args: argparse.Namespace) -> int:
    if args.cfg:
        args.overrides = [text for text in args.overrides if text != "job"]  # Hydra's habit: --cfg job
        from mdabench.config.specs import Configuration

        print(Configuration(request_of(args)).as_yaml(), end="")
        return 0

    from mdabench.comparison import run_comparison

    comparison = run_comparison(
        request_of(args), args.out, jobs=args.jobs, force=args.force, scheduler=args.scheduler
    )
    show(comparison)
    return 1 if comparison.failures else 0
