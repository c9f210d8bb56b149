"""Write a protocol's training folds as plain files, for a method that runs elsewhere."""

import argparse
import shlex

from mdabench.cli.common import add_new_out, add_request, request_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_request(parser)
    add_new_out(parser)


def run(args: argparse.Namespace) -> int:
    from mdabench.config.specs import Configuration
    from mdabench.run.export import export

    count = export(Configuration(request_of(args), "export").only_spec(), args.out, args.overrides)
    command = ["mdabench", "compare", *args.overrides, "predictor=external", "--scores", str(args.out)]
    print(f"Wrote {count:,} {'fold' if count == 1 else 'folds'} to {args.out / 'folds'}.")
    print("Put a scores.csv in the folder of each, then run this, with any data flags that you gave here:")
    print(f"  {shlex.join(command)}")
    return 0
