"""Show every dataset, similarity, protocol, predictor, metric and experiment, with their parameters."""

import argparse
import sys

from mdabench.cli.common import add_plugins
from mdabench.config.request import Request, request


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", help="only this group (such as predictor) or option (such as kfold)"
    )
    add_plugins(parser)


def run(args: argparse.Namespace) -> int:
    from mdabench.config.catalog import Catalog
    from mdabench.config.listing import details

    catalog = Catalog.of(request(plugins=args.plugin, config_dir=args.config_dir))
    for problem in catalog.registry.problems:
        print(problem, file=sys.stderr)
    print(details(catalog, args.name))
    return 0


def overview() -> str:
    from mdabench.config.catalog import Catalog
    from mdabench.config.listing import names

    return names(Catalog.of(Request()))
