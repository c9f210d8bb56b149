"""Start an installable plugin package, with tests."""

import argparse
import shlex
from pathlib import Path

from mdabench.core.registry import KINDS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="of the plugin and of its new folder, such as my_method")
    parser.add_argument("--kind", choices=[*KINDS, "network"], default="predictor", help="default: predictor")
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="where to make the folder")


def run(args: argparse.Namespace) -> int:
    from mdabench.cli.scaffold import compare_command, new_package

    folder, name = new_package(args.name, args.kind, args.out)
    source = f"src/mdabench_{name}/{'model' if args.kind == 'network' else args.kind}.py"
    print(f"Wrote {folder}. Edit {source} in it. Then, where mdabench is installed:")
    print(f"  cd {shlex.quote(str(folder))}")
    print('  pip install -e ".[test]"')
    print("  pytest")
    print(f"  {compare_command(args.kind, name)}")
    return 0
