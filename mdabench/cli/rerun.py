"""Repeat the comparison in a results folder, and report any difference. This runs the folder's code."""

import argparse
import sys
from pathlib import Path

from mdabench.cli.common import add_new_out, add_workers, show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the results to repeat")
    add_new_out(parser)
    parser.add_argument("--command", metavar="ID", help="one of DIR/commands/ (default: the last)")
    parser.add_argument("--dry-run", action="store_true", help="only say what would run")
    parser.add_argument("--yes", action="store_true", help="do not ask in a terminal before running")
    add_workers(parser)


def run(args: argparse.Namespace) -> int:
    from mdabench.data.words import printable
    from mdabench.rerun import Rerun
    from mdabench.run.runner import Execution

    how = Execution(jobs=args.jobs, scheduler=args.scheduler, fold_timeout=args.fold_timeout)
    rerun = Rerun.of(args.folder, args.command)
    for line in rerun.announcement():
        print(printable(line), flush=True)
    if args.dry_run:
        return 0
    if not args.yes and sys.stdin.isatty() and input("Run it? [y/N] ").strip().lower() not in ("y", "yes"):
        return 1
    comparison, differences = rerun.run(args.out, how)
    show(comparison)
    print("\n".join(["Differences:", *differences]) if differences else "Every figure is the same as before.")
    return 1 if differences else 0
