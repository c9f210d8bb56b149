"""Measure mdabench's speed and memory, and print Markdown tables.

    python benchmarks/run.py [loocv] [quick] [dlrmc] [folds] [commands] [sweeps] [--release FOLDER]

With no argument it runs every part. It needs the real datasets and the `test` extra.
"""

import argparse
import os
import platform
from pathlib import Path

import commands
import folds
import loocv
import quick
from threadpoolctl import threadpool_info


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--release", type=Path, help="where `pip install --target` put version 0.1.0")
    options = parser.parse_args()
    release = options.release and options.release.resolve()
    parts = {
        "loocv": lambda: loocv.rows(release),
        "quick": lambda: quick.rows(release),
        "dlrmc": folds.dlrmc_shortcut,
        "folds": folds.rows,
        "commands": commands.scaling,
        "sweeps": commands.sweeps,
    }
    if options.release and not (options.release / "mdabench").is_dir():
        parser.error(f"{options.release} holds no mdabench")
    chosen = options.parts or list(parts)
    if unknown := set(chosen) - parts.keys():
        parser.error(f"no part named {unknown.pop()}")
    kernels = {library.get("architecture") for library in threadpool_info()} - {None}
    print(f"{os.cpu_count()} cores, {platform.machine()}, BLAS kernels: {', '.join(sorted(kernels))}")
    for part in chosen:
        print()
        for number, row in enumerate(parts[part]()):
            if number == 0:
                print("| " + " | ".join(row) + " |\n" + "|---" * len(row) + "|")
            print("| " + " | ".join(row.values()) + " |", flush=True)


if __name__ == "__main__":
    main()
