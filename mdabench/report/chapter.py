"""Which tables and figures a section gets."""

from dataclasses import dataclass

from mdabench.analysis.sections import Group, Series
from mdabench.report import tables
from mdabench.report.pictures import Pictures
from mdabench.report.split_tables import folds_table, quoted_table
from mdabench.report.table import Table
from mdabench.report.verdict import Verdict, verdict

ROWS = 10
"""The rows that a leaderboard shows before it is unfolded, unless there are more predictors."""


@dataclass(frozen=True)
class Chapter:
    section: Group | Series
    verdict: Verdict
    main: dict[str, Table]
    """By their names."""
    folded: dict[str, Table]
    """By the words to click on."""
    pictures: Pictures


def chapter_of(section: Group | Series, pictures: Pictures) -> Chapter:
    main, folded = [], {}
    if isinstance(section, Series) and section.ranked:
        main.append(tables.series_table(section))
        folded["Every run, with intervals"] = tables.series_runs_table(section)
    elif isinstance(section, Group) and section.ranked:
        shown, every = section.featured(ROWS), section.ranked
        makers = {
            f"All {len(every):,} runs": tables.leaderboard_table,
            "Other metrics of all runs": tables.metrics_table,
            "All paired differences": tables.differences_table,
        }
        main = [make(section, shown) for make in makers.values()]
        if len(shown) < len(every):
            folded = {words: make(section, every) for words, make in makers.items()}
        if section.reference in every:
            main.append(tables.reference_table(section, section.reference))
        main += [table for table in (folds_table(section), quoted_table(section)) if table.rows]
        folded["Further metrics"] = tables.details_table(section, every)
        folded[f"Results by {section.manifest.sides[1]}"] = tables.diseases_table(section)
    elif section.finished:
        main.append(tables.leaderboard_table(section, section.finished))
    folded["What nested tuning chose"] = tables.tuning_table(section)
    folded["Every setting that nested tuning tried"] = tables.inner_scores_table(section)
    folded["Names that could not be matched"] = tables.unmatched_table(section)
    folded = {words: table for words, table in folded.items() if table.rows}
    return Chapter(section, verdict(section), {table.name: table for table in main}, folded, pictures)
