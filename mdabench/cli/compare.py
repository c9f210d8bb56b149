"""Run predictors under a protocol and rank them. A comma sweeps."""

import argparse
from contextlib import closing
from typing import TYPE_CHECKING

from mdabench.cli.common import add_out, add_request, add_workers, request_of, show
from mdabench.core.errors import InputError

if TYPE_CHECKING:
    from mdabench.run.mlflow_process import MlflowProcess


def configure(parser: argparse.ArgumentParser) -> None:
    add_request(parser)
    add_out(parser)
    add_workers(parser)
    parser.add_argument("--keep-scores", action="store_true", help="store every fit's whole score matrix")
    parser.add_argument("--tag", action="append", default=[], metavar="KEY=VALUE", help="tag the MLflow runs")
    parser.add_argument("--force", action="store_true", help="repeat runs that are already finished")
    parser.add_argument("--cfg", action="store_true", help="print each run's composed config and stop")
    parser.add_argument("-m", "--multirun", action="store_true", help="accepted; commas sweep without it")


def run(args: argparse.Namespace) -> int:
    if args.cfg:
        args.overrides = [text for text in args.overrides if text != "job"]  # Hydra's habit: --cfg job
        from mdabench.config.specs import Configuration

        print(Configuration(request_of(args)).as_yaml(), end="")
        return 0

    from mdabench.run.mlflow_process import open_mlflow_process

    with closing(open_mlflow_process(args.jobs)) as process:  # first, so that it loads during the imports too
        return _compare(args, process)


def _compare(args: argparse.Namespace, process: "MlflowProcess") -> int:
    from mdabench.comparison import run_comparison
    from mdabench.run.runner import Execution

    how = Execution(
        jobs=args.jobs,
        scheduler=args.scheduler,
        force=args.force,
        keep_scores=args.keep_scores,
        fold_timeout=args.fold_timeout,
    )
    comparison = run_comparison(
        request_of(args), args.out, how, tags=_tags(args.tag), line=args.line, mlflow_process=process
    )
    show(comparison)
    return 1 if comparison.failures else 0


def _tags(texts: list[str]) -> dict[str, str]:
    tags = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals or key in tags:
            raise InputError(f"--tag takes KEY=VALUE, with each key once, not '{text}'.")
        tags[key] = value
    return tags
