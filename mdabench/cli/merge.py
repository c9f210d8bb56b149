"""Combine results folders into one leaderboard, with no refit."""

import argparse
from pathlib import Path

from mdabench.cli.common import add_new_out, show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="two or more results folders")
    add_new_out(parser)
    parser.add_argument("--all", action="store_true", help="every stored run, not only the last commands'")


def run(args: argparse.Namespace) -> int:
    from mdabench.merge import merge

    show(merge(args.folders, args.out, every_run=args.all, line=args.line))
    return 0
