"""The catalog as text, for `--help` and `mdabench list`."""

import dataclasses
import textwrap
from collections.abc import Iterator
from typing import Any

from mdabench.config.catalog import Catalog
from mdabench.config.request import GROUPS
from mdabench.core.errors import unknown_name
from mdabench.core.parameters import allowed_values, default_of
from mdabench.core.plugins import DatasetLoader

_LISTED = (*GROUPS, "metric", "experiment")


def names(catalog: Catalog) -> str:
    lines = ["options, chosen as in `mdabench compare dataset=hmdd2 predictor=dlrmc dlrmc.beta=0.25,1`:"]
    lines += [
        _wrap(f"  {group:<12}", ", ".join(catalog.names(group))) for group in _LISTED if group != "metric"
    ]
    lines += [
        "`mdabench list` describes each, with its parameters, and the metrics.",
        *catalog.registry.problems,
    ]
    return "\n".join(lines) + "\n"


def details(catalog: Catalog, only: str | None = None) -> str:
    sections = []
    for group in _LISTED:
        chosen = [name for name in catalog.names(group) if only in (None, group, name)]
        lines = [line for name in chosen for line in _describe(catalog, group, name, cite=only == name)]
        if lines:
            sections.append("\n".join([group, *lines]))
    if only and not sections:
        raise unknown_name("name", only, {*_LISTED, *(n for group in _LISTED for n in catalog.names(group))})
    return "\n\n".join(sections)


def _describe(catalog: Catalog, group: str, name: str, cite: bool) -> Iterator[str]:
    path, cls = catalog.files(group).get(name), catalog.classes(group).get(name)
    if path:
        comments = (line[1:].strip() for line in path.read_text("utf-8").splitlines() if line.startswith("#"))
        summary = next((comment for comment in comments if not comment.startswith("@")), "")
    else:
        summary = cls.summary() if cls else ""
    yield _wrap(f"  {name:<17} ", summary)
    if not cls:
        return
    indent = " " * 20
    if reconstruction := getattr(cls, "reconstruction", ""):
        yield _wrap(indent, f"Reconstruction: {reconstruction}")
    if cite and cls.citation:
        yield _wrap(indent, cls.citation)
    for field in dataclasses.fields(cls):
        if field.init and (cite or field.name not in DatasetLoader.stored_defaults()):
            yield _wrap(indent + "  ", _parameter(name, field))


def _parameter(owner: str, field: dataclasses.Field[Any]) -> str:
    default = default_of(field)
    shown = "???" if default is dataclasses.MISSING else "null" if default is None else default
    about = "; ".join(filter(None, (field.metadata.get("help"), allowed_values(field))))
    return f"{owner}.{field.name}={shown}" + (f"  ({about})" if about else "")


def _wrap(start: str, text: str) -> str:
    return (
        textwrap.fill(text, 100, initial_indent=start, subsequent_indent=" " * len(start)) or start.rstrip()
    )
