"""Check that a predictor keeps the contract, and test it for leaks."""

import argparse

from mdabench.cli.common import add_request, request_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_request(parser)


def run(args: argparse.Namespace) -> int:
    from mdabench.checks.audit import audits
    from mdabench.checks.terminal import print_audit
    from mdabench.config.specs import Configuration

    ok = True
    for audit in audits(Configuration(request_of(args), "audit")):
        print_audit(audit)
        ok &= audit.ok
    return 0 if ok else 1
