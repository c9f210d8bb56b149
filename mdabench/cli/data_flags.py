"""`--data FILE` and its companions: the fields of the `file` dataset as ordinary flags."""

import argparse
from dataclasses import fields
from typing import Any

from mdabench.core.errors import InputError
from mdabench.data.options import FileOptions


def add_data_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("your own data")
    for field in fields(FileOptions):
        settings: dict[str, Any] = {"dest": _destination(field.name), "help": field.metadata["help"]}
        if field.default is False:
            settings |= {"action": "store_const", "const": True}
        elif choices := field.metadata["choices"]:
            settings |= {"choices": choices, "type": type(choices[0])}
        else:
            is_name = field.name in ("sheet", "variable") or field.name.endswith("column")
            settings["metavar"] = "NAME" if is_name else "FILE"
        group.add_argument(_flag(field.name), **settings)


def data_options(args: argparse.Namespace) -> dict[str, Any] | None:
    """The `file` dataset's field values, or None with no --data."""
    values = {field.name: getattr(args, _destination(field.name)) for field in fields(FileOptions)}
    given = {name: value for name, value in values.items() if value is not None}
    if given and "path" not in given:
        raise InputError(f"{_flag(next(iter(given)))} describes your own file, so it needs --data FILE.")
    return given or None


def _destination(field: str) -> str:
    return "data" if field == "path" else field


def _flag(field: str) -> str:
    return "--" + _destination(field).replace("_", "-")
