"""List the most likely unknown pairs for a disease or a miRNA, and check them against evidence."""

import argparse

from mdabench.cli.common import add_out, add_request, request_of


def configure(parser: argparse.ArgumentParser) -> None:
    asked = parser.add_argument_group("what to list (one of these; a name flag can be repeated)")
    asked.add_argument("--disease", action="append", default=[], metavar="NAME", help="miRNAs for a disease")
    asked.add_argument("--mirna", action="append", default=[], metavar="NAME", help="diseases for a miRNA")
    asked.add_argument("--all", action="store_true", help="the best of all unknown pairs")
    parser.add_argument("--top", type=int, default=50, metavar="K", help="candidates to list (default: 50)")
    parser.add_argument(
        "--evidence",
        action="append",
        default=[],
        metavar="NAME|FILE",
        help="dbdemc, mir2disease, hmdd or a file of pairs; can be repeated",
    )
    parser.add_argument("--isolated", action="store_true", help="first erase the pairs of the name asked for")
    parser.add_argument("--force", action="store_true", help="fit again, even if a stored fit still holds")
    add_request(parser)
    add_out(parser)


def run(args: argparse.Namespace) -> int:
    from rich.console import Console

    from mdabench.candidates.predict import run_prediction
    from mdabench.candidates.terminal import print_prediction

    prediction = run_prediction(
        request_of(args),
        args.out,
        diseases=args.disease,
        mirnas=args.mirna,
        all_pairs=args.all,
        top=args.top,
        evidence=args.evidence,
        isolated=args.isolated,
        force=args.force,
    )
    print_prediction(prediction, Console())
    print(f"Candidates: {args.out / 'candidates.csv'}")
    print(f"With reasons and links: {args.out / 'candidates.html'}")
    return 0
