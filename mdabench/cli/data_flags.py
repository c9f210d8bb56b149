"""`--data FILE` and its companions: the fields of the `file` dataset as ordinary flags."""

import argparse
from typing import Any

from mdabench.core.errors import InputError

_COMPANIONS: dict[str, dict[str, Any]] = {
    "layout": {"choices": ["pairs", "matrix"], "help": "what the file holds, if that is unclear"},
    "sheet": {"metavar": "NAME", "help": "the sheet of a workbook"},
    "variable": {"metavar": "NAME", "help": "the variable of a .mat or .npz file"},
    "header": {"choices": ["yes", "no"], "help": "whether a list's first row names its columns"},
    "mirna_column": {"metavar": "COLUMN", "help": "a list's miRNA column: its header, or its number from 1"},
    "disease_column": {"metavar": "COLUMN", "help": "a list's disease column"},
    "label_column": {"metavar": "COLUMN", "help": "a list's column of values; rows with 0 are left out"},
    "index_base": {"type": int, "choices": [0, 1], "help": "the first number of a numbered list"},
    "orientation": {"choices": ["mirna-disease", "disease-mirna"], "help": "a matrix's rows, then columns"},
    "positive": {"choices": ["nonzero", "above-zero", "one"], "help": "which values are associations"},
    "mirna_names": {"metavar": "FILE", "help": "miRNA names, for a numbered list or a bare matrix"},
    "disease_names": {"metavar": "FILE", "help": "disease names, likewise"},
    "mirna_similarity": {"metavar": "FILE", "help": "a miRNA similarity matrix; FILE#NAME picks a variable"},
    "disease_similarity": {"metavar": "FILE", "help": "a disease similarity matrix, likewise"},
    "aliases": {"metavar": "FILE", "help": "two columns: a name in your files, and the name to use"},
    "mesh": {"metavar": "FILE", "help": "a MeSH mtrees file, in place of the pinned table"},
    "keep_names": {"action": "store_const", "const": True, "help": "merge no names: keep them as written"},
}


def add_data_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("your own data")
    group.add_argument("--data", metavar="FILE", help="a list of pairs or a 0/1 matrix")
    for field, settings in _COMPANIONS.items():
        group.add_argument(_flag(field), **settings)


def data_options(args: argparse.Namespace) -> dict[str, Any] | None:
    """The `file` dataset's field values, or None with no --data."""
    given = {field: getattr(args, field) for field in _COMPANIONS if getattr(args, field) is not None}
    if "header" in given:
        given["header"] = given["header"] == "yes"
    if args.data is not None:
        return {"path": args.data, **given}
    if given:
        raise InputError(f"{_flag(next(iter(given)))} describes your own file, so it needs --data FILE.")
    return None


def _flag(field: str) -> str:
    return "--" + field.replace("_", "-")
