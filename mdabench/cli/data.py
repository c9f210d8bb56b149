"""Show a dataset's counts, merged names, rows left out, coverage and unmatched names."""

import argparse
from collections.abc import Mapping, Sequence

from mdabench.cli.common import add_request, request_of
from mdabench.core.arrays import SIDES
from mdabench.data.summary import summary, twins, unmatched
from mdabench.data.words import printable

_SHOWN = 8


def configure(parser: argparse.ArgumentParser) -> None:
    add_request(parser)
    parser.add_argument(
        "--all", action="store_true", help=f"show long lists in full, not their first {_SHOWN}"
    )
    parser.add_argument("--names", choices=SIDES, help="print only the names of one side, one a line")


def run(args: argparse.Namespace) -> int:
    from mdabench.config.specs import Configuration

    dataset = Configuration(request_of(args), "data").only_spec().dataset
    if args.names:
        print("\n".join(map(printable, dataset.names(args.names))))
        return 0
    print(printable(dataset.name) + (" (simulated)" if dataset.simulated else ""))
    if dataset.citation:
        print(dataset.citation)
    _print(summary(dataset), None)
    _print({**dataset.details, **twins(dataset), **unmatched(dataset)}, None if args.all else _SHOWN)
    return 0


def _print(sections: Mapping[str, Sequence[str]], most: int | None) -> None:
    for heading, lines in sections.items():
        if not lines:
            continue
        print(f"\n{heading}")
        for line in lines[:most]:
            print(f"  {printable(line)}")
        if most is not None and len(lines) > most:
            print(f"  ... and {len(lines) - most:,} more; --all shows them")
