"""Further columns that change what a row means: a label, a score or a species. None is ignored."""

import re

import numpy as np

from mdabench import Mask
from mdabench.data import FileOptions, mirna_key, quoted
from mdabench_files import cues
from mdabench_files.columns import Columns
from mdabench_files.listing import NOT_BINARY, is_positive
from mdabench_files.log import Log
from mdabench_files.table import Table

_SPECIES_HEADING = re.compile(r"(species|organism|taxon(omy)?|tax)(name|id)?")
_ID_HEADING = re.compile(r".*((?<!val)id|idx|year|date)s?|index|no|row|pubmed|o?mim|unnamed\d+")
_DOUBTING_WORDS = {"test", "predicted", "negative", "refuted", "unconfirmed", "unverified", "decoy", "random"}
_NO_LABELS = "To read every row as a pair, add --label-column none."


def human_rows(columns: Columns, log: Log) -> Table:
    """A miRNA's name with no species is read as human, so the rows of other species cannot stay."""
    body = columns.body
    for column in sorted(body.samples.keys() - columns.of.values()):
        is_headed = _SPECIES_HEADING.fullmatch(cues.letters(columns.header[column]))
        if is_headed or cues.share(body.samples[column], cues.is_species) > 0.2:
            species, title = body.cells[column], columns.title(column)
            if human := [*filter(cues.is_human, set(species))]:
                return body.without(~species.isin(human), f"not marked as human in column {title}", log)
            if any(mirna_key(name).startswith("hsa-") for name in set(body.cells[columns.of["mirna"]])):
                problem = f"column {title} says {quoted(species[:1])}, but the miRNAs would be read as human."
                raise body.error(f"{problem} Give their names the species, as in mmu-miR-21.")
    return body


def positive_rows(columns: Columns, date_column: int | None, options: FileOptions, log: Log) -> Mask:
    """Which rows are associations, and not sampled negatives."""
    body, column = columns.body, _label_column(columns, date_column, options)
    if column is None:
        if options.positive:
            raise body.error("--positive has no effect without labels. Name them with --label-column.")
        return np.ones(len(body.cells), bool)
    labels = body.cells[column]
    values = labels.map({cell: cues.number(cell) for cell in set(labels)}).to_numpy(float)
    if (bad := ~np.isfinite(values) if options.positive else ~np.isin(values, (0, 1))).any():
        advice = NOT_BINARY if np.isfinite(values[bad][0]) else "It needs a number."
        problem = f"column {columns.title(column)} holds the label {quoted(labels[bad][:1])}. {advice}"
        raise body.error(f"{problem} {_NO_LABELS}", labels.index[bad][0])
    positive = is_positive(values, options.positive)
    reason = f"labelled as no association in column {column + 1}"
    log.leave_out(reason, [*map(body.place, labels.index[~positive])])
    return positive


def _label_column(columns: Columns, date_column: int | None, options: FileOptions) -> int | None:
    if (name := options.label_column) is not None:
        return None if str(name).lower() == "none" else columns.named(name, "--label-column")
    samples = columns.body.samples
    taken = {*columns.of.values(), date_column}
    doubtful = [c for c in samples if c not in taken and _could_be_labels(columns, c)]
    headed = [column for column in doubtful if cues.heads_labels(columns.header[column])]
    is_third = len(samples) == 3 and not any(columns.header)
    if len(doubtful) > 1 or (doubtful and not headed and not is_third):
        column = (headed or doubtful)[0]
        problem = f"column {columns.title(column)} may say which rows are pairs."
        raise columns.body.error(f"{problem} If it does, add --label-column {column + 1}. {_NO_LABELS}")
    return min(doubtful, default=None)


def _could_be_labels(columns: Columns, column: int) -> bool:
    """Any column of numbers could, unless it is plainly an id, a date or the row's own number."""
    cells, heading = columns.body.cells[column], cues.letters(columns.header[column])
    sample = columns.body.samples[column]
    if cues.heads_labels(heading) or {*map(cues.letters, sample)} & _DOUBTING_WORDS:
        return True
    if cues.share(sample, cues.is_number) < 0.5:
        return set(sample) == {"+", "-"}
    if (values := {*map(cues.number, set(cells))}) <= {-1, 0, 1, None}:
        # HMDD's causality says how a known pair was shown, not whether it is one.
        return values != {1} and not cues.heads_causality(heading)
    is_row_number = not heading and column < min(columns.of.values()) and cells.is_unique
    return not (is_row_number or _ID_HEADING.fullmatch(heading) or cues.share(sample, cues.is_date) > 0.9)
