"""An audit in a terminal."""

import math

from rich.console import Console
from rich.table import Table
from rich.text import Text

from mdabench.evaluation.audit.worth import Worth
from mdabench.workflows.audit import Audit

_STYLES = {"ok": "green", "skip": "dim", "note": "yellow", "FAIL": "bold red"}


def print_audit(audit: Audit) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(f"{'PASSED' if audit.ok else 'FAILED'}: {audit.subject}", style="bold", soft_wrap=True)
    for finding in audit.findings:
        status = (f"{finding.status:4}", _STYLES[finding.status])
        detail = f": {finding.detail}" if finding.detail else ""
        console.print(Text.assemble("  ", status, "  ", finding.check, detail), soft_wrap=True)
    if audit.worth:
        console.print()
        console.print(_table(audit.worth))
    console.print()


def _table(worth: Worth) -> Table:
    table = Table(f"Similarities ({worth.folds})", box=None, padding=(0, 0, 0, 2))
    metrics = [name for name, value in worth.per_fold.items() if not math.isnan(value)]
    for name in metrics:
        table.add_column(name, justify="right")
    table.add_row("rebuilt per fold", *(f"{worth.per_fold[name]:.4f}" for name in metrics))
    table.add_row("built from all pairs (a leak)", *(f"{worth.all_pairs[name]:.4f}" for name in metrics))
    table.add_row("difference", *(f"{worth.all_pairs[name] - worth.per_fold[name]:+.4f}" for name in metrics))
    return table
