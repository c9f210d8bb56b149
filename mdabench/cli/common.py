"""Flags and output that several commands share."""

import argparse
import dataclasses
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mdabench.config.request import Request, request
from mdabench.core.errors import InputError
from mdabench.core.registry import KINDS, load_registry
from mdabench.data import FileOptions

if TYPE_CHECKING:
    from mdabench.comparison import Comparison

_DATA_FLAGS = {
    "data" if field.name == "path" else field.name: field for field in dataclasses.fields(FileOptions)
}


def add_request(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "overrides", nargs="*", metavar="KEY=VALUE", help="Hydra overrides, such as dataset=hmdd2"
    )
    add_plugins(parser)
    parser.add_argument(
        "--config-name", "-cn", metavar="NAME", help="a file of --config-dir, in place of config.yaml"
    )
    for title, flags in ("files for plugins", _plugin_flags()), ("your own data", _DATA_FLAGS):
        group = parser.add_argument_group(title)
        for name, field in flags.items():
            group.add_argument(_spelt(name), dest=f"flag_{name}", help=field.metadata["help"], **_form(field))


def add_plugins(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin", action="append", default=[], metavar="FILE", help="register the classes of a Python file"
    )
    parser.add_argument("--config-dir", "-cd", metavar="DIR", help="a folder of your own YAML options")


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("results"), metavar="DIR", help="default: results")


def add_new_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=int, metavar="N", help="worker processes (default: all cores)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="send the folds to this Dask scheduler")
    parser.add_argument(
        "--fold-timeout", type=float, metavar="SECONDS", help="fail a run whose fold takes longer"
    )


def request_of(args: argparse.Namespace) -> Request:
    given = {
        name: value
        for name in (*_DATA_FLAGS, *_plugin_flags())
        if (value := getattr(args, f"flag_{name}")) is not None
    }
    data = {field.name: given.pop(name) for name, field in _DATA_FLAGS.items() if name in given}
    if data and "path" not in data:
        raise InputError(f"{_spelt(next(iter(data)))} describes your own file, so it needs --data FILE.")
    return request(
        args.overrides,
        data=data,
        flags=given,
        plugins=args.plugin,
        config_dir=args.config_dir,
        config_name=args.config_name,
    )


def show(comparison: "Comparison") -> None:
    from rich.console import Console

    from mdabench.report.terminal import print_leaderboard

    print_leaderboard(comparison.board, Console())
    print(f"Report: {comparison.report}")
    if comparison.mlflow:
        print(f"MLflow: {comparison.mlflow}")


@cache
def _plugin_flags() -> dict[str, dataclasses.Field[Any]]:
    registry = load_registry()
    fields = (
        field for kind in KINDS for cls in registry.of(kind).values() for field in dataclasses.fields(cls)
    )
    return {field.metadata["flag"]: field for field in fields if field.metadata.get("flag")}


def _form(field: dataclasses.Field[Any]) -> dict[str, Any]:
    if field.default is False:
        return {"action": "store_const", "const": True}
    if isinstance(field.default, tuple):  # a flag that can be repeated
        return {"action": "append", "metavar": "FILE"}
    if choices := field.metadata["choices"]:
        return {"choices": choices, "type": type(choices[0])}
    is_name = field.name in ("sheet", "variable", "sides") or field.name.endswith("column")
    return {"metavar": "NAME" if is_name else "DIR" if field.name == "folder" else "FILE"}


def _spelt(flag: str) -> str:
    return "--" + flag.replace("_", "-")
