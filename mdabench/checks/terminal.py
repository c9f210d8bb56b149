"""An audit in a terminal."""

import math

from rich.console import Console
from rich.table import Table
from rich.text import Text

from mdabench.checks.audit import Audit
from mdabench.checks.leak_effect import LeakEffect

_STYLES = {"ok": "green", "skip": "dim", "note": "yellow", "FAIL": "bold red"}


def print_audit(audit: Audit) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(f"{'PASSED' if audit.ok else 'FAILED'}: {audit.subject}", style="bold", soft_wrap=True)
    for finding in audit.findings:
        status = (f"{finding.status:4}", _STYLES[finding.status])
        detail = f": {finding.detail}" if finding.detail else ""
        console.print(Text.assemble("  ", status, "  ", finding.check, detail), soft_wrap=True)
    if audit.effect:
        console.print()
        console.print(_table(audit.effect))
    console.print()


def _table(effect: LeakEffect) -> Table:
    table = Table(f"Similarities ({effect.folds})", box=None, padding=(0, 0, 0, 2))
    metrics = [name for name, value in effect.per_fold.items() if not math.isnan(value)]
    for name in metrics:
        table.add_column(f"{name} AUC", justify="right")
    table.add_row("rebuilt per fold", *(f"{effect.per_fold[name]:.4f}" for name in metrics))
    table.add_row("built from all pairs (a leak)", *(f"{effect.all_pairs[name]:.4f}" for name in metrics))
    table.add_row(
        "difference", *(f"{effect.all_pairs[name] - effect.per_fold[name]:+.4f}" for name in metrics)
    )
    return table
