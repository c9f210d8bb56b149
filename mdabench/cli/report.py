"""Rebuild the leaderboard and the report from stored runs, with no refit."""

import argparse

from mdabench.cli.common import add_out, show


def configure(parser: argparse.ArgumentParser) -> None:
    add_out(parser)
    parser.add_argument("--all", action="store_true", help="every stored run, not only the last command's")


def run(args: argparse.Namespace) -> int:
    from mdabench.comparison import rebuild_report

    show(rebuild_report(args.out, every_run=args.all))
    return 0
