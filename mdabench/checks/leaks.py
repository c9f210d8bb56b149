"""The tests for leaks. Each returns what it measured, or raises `PluginError` with the cause."""

from unittest import SkipTest

import numpy as np

from mdabench.checks.fresh import NewProcess
from mdabench.checks.shuffle import recovery
from mdabench.checks.trial import Trial, agree
from mdabench.core.errors import InputError, PluginError
from mdabench.ranks import shares_among

Z_LIMIT = 4.5
FEWEST_PAIRS = 100
FIRST = 0.99  # rank shares
HIGH = 0.75


class Inconclusive(Exception):
    """Something that an honest plugin may do too, but that the audit cannot see behind."""


def loads_no_dataset(process: NewProcess) -> None:
    process.output()
    loaded = process.first.loaded
    if whole := [name for name, holds_hidden in loaded.items() if holds_hidden]:
        raise PluginError(
            f"it loads the whole dataset itself ('{whole[0]}'), hidden pairs included. "
            "Use only the training data that it is given."
        )
    if loaded:
        raise Inconclusive(
            f"it loads the dataset '{min(loaded)}', and so leaks on any data that share pairs with that."
        )


def shuffled_pairs(trial: Trial) -> str:
    found = recovery(trial)
    figure = f"AUC {found.auc:.3f} among cells of the same degrees, where chance is 0.5 (z = {found.z:.1f})"
    if found.z > Z_LIMIT:
        raise PluginError(
            f"trained on a shuffle, it still finds the real pairs: {figure}. So it reads the whole "
            "dataset, or something made from it, outside its training data."
        )
    if found.pairs < FEWEST_PAIRS:
        raise SkipTest("too few miRNAs and diseases of this dataset share a degree")
    return figure


def empty_lines_not_first(trial: Trial) -> str:
    shares = empty_line_shares(trial)
    figure = "empty rows outrank {rows:.0%} of the other candidates, empty columns {columns:.0%}".format(
        **shares
    )
    high = " and ".join(lines for lines, share in shares.items() if share > HIGH)
    reason = "Every name in a benchmark has a pair, so an empty row or column gives the hidden pair away"
    if max(shares.values()) > FIRST or np.mean(list(shares.values())) > HIGH:
        raise PluginError(f"it ranks empty {high} first: {figure}. {reason}.")
    if high:  # as a method's normalisation can do, on one side
        raise Inconclusive(f"{figure}. {reason}: judge it by warm_auc, which leaves those pairs out.")
    return figure


def empty_line_shares(trial: Trial) -> dict[str, float]:
    """The mean rank share of the cells of emptied rows, and of emptied columns."""
    rows, columns, emptying = trial.sparsest_lines()
    train = trial.training(emptying)
    (scores,) = trial.run(train)
    has_row, has_column = train.associations.any(axis=1), train.associations.any(axis=0)
    others = np.sort(scores[np.outer(has_row, has_column) & (train.associations == 0)])
    if not len(others):
        raise SkipTest("this dataset leaves no other candidates to compare with")
    cells = {"rows": scores[rows][:, has_column], "columns": scores[has_row][:, columns]}
    return {lines: float(shares_among(others, values.ravel()).mean()) for lines, values in cells.items()}


def ignores_names(trial: Trial) -> None:
    expected = trial.fit(trial.folds[0])
    rows, columns = map(np.arange, trial.dataset.shape)
    unnamed = trial.rearranged(rows, columns, ([f"m{i}" for i in rows], [f"d{j}" for j in columns]))
    try:
        if agree(expected, unnamed.fit(trial.folds[0])):
            return
        effect = "its scores change"
    except (InputError, PluginError) as error:
        effect = f"it fails ({error})"
    raise Inconclusive(
        f"under other names {effect}. If it looks something up by name, make sure that this was not "
        "computed from the pairs: the audit cannot tell."
    )
