"""Start an installable plugin package, with tests."""

import argparse
import shlex
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="of the plugin and of its new folder, such as my_method")
    parser.add_argument("--kind", choices=("predictor", "similarity", "dataset"), default="predictor")
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="where to make the folder")


def run(args: argparse.Namespace) -> int:
    from mdabench.workflows.new import new_package

    folder, name = new_package(args.name, args.kind, args.out)
    print(
        f"Wrote {folder}. Edit src/mdabench_{name}/{args.kind}.py in it. Then, where mdabench is installed:"
    )
    print(f"  cd {shlex.quote(str(folder))}")
    print('  pip install -e ".[test]"')
    print("  pytest")
    print(f"  mdabench compare {args.kind}={name} protocol=kfold")
    return 0
