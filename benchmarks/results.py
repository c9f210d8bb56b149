"""Measure the leaderboards of docs/results.md, and write them into that page.

    python benchmarks/results.py measure FOLDER [TABLE ...]
    python benchmarks/results.py write FOLDER [TABLE ...]

Each table's runs are kept in FOLDER/TABLE, so an interrupted measurement continues. In the page, a table
stands between the lines `<!-- table: TABLE -->` and `<!-- end -->`.
"""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import mdabench

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
TITLES = {
    "warm_auc": "warm AUC",
    "global_auc": "global AUC",
    "local_auc": "local AUC",
    "degree_matched_auc": "degree-matched AUC",
    "known_disease_auc": "known diseases",
    "unknown_disease_auc": "unknown diseases",
    "ap": "AP",
    "warm_ap": "warm AP",
}
LETTERS = {"tuned here": "T", "reconstruction": "R", "unverified": "U", "warned": "W"}


@dataclass
class Table:
    experiment: str
    metrics: tuple[str, ...]
    """The first orders the rows."""


TABLES = {
    "nested": Table("tuned_methods", ("warm_auc", "local_auc", "ap")),
    "networks": Table("networks", ("warm_auc", "local_auc", "ap")),
    "forecast": Table("forecast", ("warm_auc", "warm_ap", "local_auc", "degree_matched_auc")),
    "timely": Table("timely", ("global_auc", "known_disease_auc", "unknown_disease_auc")),
}


def markdown(table, results):
    # Commands that were run apart may each have stored the yardsticks.
    board = results.leaderboard.drop_duplicates(["dataset", "predictor", *table.metrics])
    if failed := sorted(set(board.predictor[board.status != "ok"])):
        raise SystemExit(f"These runs failed: {', '.join(failed)}")
    tests = [part.set_index("predictor") for _, part in board.groupby("dataset")]
    header, columns = ["Predictor"], []
    for test in tests:
        first, *others = (TITLES[metric] for metric in table.metrics)
        header += [f"`{test.dataset.iloc[0]}` {first}" if len(tests) > 1 else first, *others]
        columns += [_cells(test, metric) for metric in table.metrics]
    order = tests[0].sort_values(table.metrics[0], ascending=False).index
    rows = pd.concat(columns, axis=1).loc[order]
    lines = [header, ["---"] * len(header)]
    for name, cells in rows.fillna("not run").iterrows():
        marks = " ".join(board.marks[board.predictor == name].fillna(""))
        letters = "".join(letter for words, letter in LETTERS.items() if words in marks)
        lines.append([f"`{name}` {letters}".strip(), *cells])
    for name, figures in results.runs[0].manifest.quoted.items():
        lines.append([f"{name}, quoted", *(f"{figures[metric]:.3f}" for metric in table.metrics)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cells(test, metric):
    """In the metric that ranks, a sign marks a clear difference from popularity."""
    cells = test[metric].map("{:.3f}".format if metric.endswith("ap") else "{:.4f}".format)
    if metric != test.headline.iloc[0]:
        return cells
    signs = test.vs_popularity.gt(0).map({True: " +", False: " -"})
    return cells + signs.where(test.vs_popularity_p < 0.05, "")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["measure", "write"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    args = parser.parse_args()
    if unknown := set(args.names) - TABLES.keys():
        parser.error(f"no table named {unknown.pop()}")
    for name in args.names or TABLES:
        if args.action == "measure":
            mdabench.compare(experiment=TABLES[name].experiment, out=args.folder / name)
            continue
        text = markdown(TABLES[name], mdabench.load_results(args.folder / name, all=True))
        start, end = f"<!-- table: {name} -->\n", "<!-- end -->"
        page, count = re.subn(f"(?s){start}.*?{end}", f"{start}{text}\n{end}", PAGE.read_text("utf-8"))
        if count != 1:
            raise SystemExit(f"{PAGE.name} must have one place for the table '{name}'.")
        PAGE.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
