"""Measure mdabench's speed and memory, and print Markdown tables.

    python benchmarks/run.py [folds] [commands] [sweeps]

With no argument it runs all three parts. It needs the real datasets and the `test` extra.
"""

import argparse
import os
import platform

import commands
import folds
from threadpoolctl import threadpool_info

PARTS = {"folds": folds.rows, "commands": commands.scaling, "sweeps": commands.sweeps}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - PARTS.keys():
        parser.error(f"no part named {unknown.pop()}")
    kernels = {library.get("architecture") for library in threadpool_info()} - {None}
    print(f"{os.cpu_count()} cores, {platform.machine()}, BLAS kernels: {', '.join(sorted(kernels))}")
    for part in chosen:
        print()
        for number, row in enumerate(PARTS[part]()):
            if number == 0:
                print("| " + " | ".join(row) + " |\n" + "|---" * len(row) + "|")
            print("| " + " | ".join(row.values()) + " |", flush=True)


if __name__ == "__main__":
    main()
