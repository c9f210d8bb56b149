"""Flags and output that several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from mdabench.cli.data_flags import add_data_flags, data_options
from mdabench.config.selection import Selection, select

if TYPE_CHECKING:
    from mdabench.workflows.compare import Comparison

# Paths are flags because Hydra would split them at commas.
_PATH_FLAGS = {"release": "temporal.release", "scores": "external.folder"}


def add_selection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "overrides", nargs="*", metavar="KEY=VALUE", help="Hydra overrides, such as dataset=hmdd2"
    )
    add_plugins(parser)
    add_data_flags(parser)


def add_plugins(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin", action="append", default=[], metavar="FILE", help="register the classes of a Python file"
    )
    parser.add_argument("--config-dir", metavar="DIR", help="a folder of your own YAML options")


def add_release(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--release", metavar="FILE", help="the later pairs that protocol=temporal tests on")


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("results"), metavar="DIR", help="default: results")


def selection(args: argparse.Namespace) -> Selection:
    paths = {key: value for flag, key in _PATH_FLAGS.items() if (value := getattr(args, flag, None))}
    return select(
        args.overrides,
        data=data_options(args),
        plugins=args.plugin,
        config_dir=args.config_dir,
        literals=paths,
    )


def show(comparison: "Comparison") -> None:
    from rich.console import Console

    from mdabench.results.terminal import print_leaderboard

    print_leaderboard(comparison.board, comparison.runs, Console())
    print(f"Report: {comparison.report}")
    if comparison.mlflow:
        print(f"MLflow: {comparison.mlflow}")
