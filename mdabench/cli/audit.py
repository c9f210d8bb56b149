"""Check that a predictor keeps the contract, and test it for leaks."""

import argparse

from mdabench.cli.common import add_release, add_selection, selection


def configure(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)
    add_release(parser)


def run(args: argparse.Namespace) -> int:
    from mdabench.workflows.audit import audits
    from mdabench.workflows.audit_terminal import print_audit

    ok = True
    for audit in audits(selection(args)):
        print_audit(audit)
        ok &= audit.ok
    return 0 if ok else 1
