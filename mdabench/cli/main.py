"""Chooses the command, and turns errors into one line and an exit status."""

import argparse
import io
import os
import shlex
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from mdabench.core.errors import InputError, PluginError

COMMANDS = ("compare", "predict", "audit", "report", "rerun", "merge", "list", "data", "new", "export")
_KEPT = "Finished work is kept; the same command, without any --force, continues it."


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 a run or audit failed, 2 bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that lacks a character
    try:
        args = _parse(list(sys.argv[1:] if arguments is None else arguments))
        return int(args.run(args))
    except InputError as error:
        return _fail(f"Error: {error}", 2)
    except PluginError as error:
        return _fail(f"Error: {error}", 1)
    except BrokenPipeError:  # as in `mdabench list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        return _fail(f"Error: {error}. {_KEPT}", 1)
    except KeyboardInterrupt:
        return _fail(f"Interrupted. {_KEPT}", 130)
    except Exception:
        traceback.print_exc()
        return _fail("Error: this is a fault in mdabench itself, not in a plugin. Finished work is kept.", 1)


class _Parser(argparse.ArgumentParser):
    """Its help ends with the options of every group, which are only looked up when help is asked for."""

    def format_help(self) -> str:
        if self.prog not in ("mdabench", "mdabench compare"):
            return super().format_help()
        from mdabench.cli.list import overview

        return f"{super().format_help()}\n{overview()}"


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = _Parser(prog="mdabench", description="Compare miRNA-disease association predictors fairly.")
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"mdabench.cli.{name}")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.configure(command)
        command.set_defaults(run=module.run, line=shlex.join(["mdabench", *arguments]))
    if arguments and arguments[0] in COMMANDS:
        # Overrides and flags may come in any order.
        return commands.choices[arguments[0]].parse_intermixed_args(arguments[1:])
    if parser.parse_args(arguments or ["--help"]).version:
        from importlib.metadata import version

        print(f"mdabench {version('mdabench')}")
    raise SystemExit(0)


def _fail(message: str, status: int) -> int:
    print(message, file=sys.stderr)
    return status
