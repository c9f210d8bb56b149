"""What a user asked for, from the command line or from Python."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict, Unpack

from mdabench.core.errors import InputError

GROUPS = ("dataset", "similarity", "protocol", "predictor", "tune")


@dataclass(frozen=True)
class Selection:
    overrides: Sequence[str] = ()
    """In Hydra's grammar."""
    plugins: Sequence[Path] = ()
    config_dir: Path | None = None
    options: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """Group -> options given as names, classes or instances."""
    literals: Mapping[str, object] = field(default_factory=dict)
    """Parameter -> a value that Hydra must not split or interpolate, such as a path."""


class Keywords(TypedDict, total=False):
    """The keywords that the Python functions share. A group takes a name, an object, or a list of them."""

    dataset: Any
    similarity: Any
    protocol: Any
    predictor: Any
    tune: Any
    experiment: Any
    seed: int | Sequence[int]
    data: str | Path | Mapping[str, object] | None
    """A file of pairs, or the parameters of the `file` dataset."""
    plugins: str | Path | Sequence[str | Path]
    config_dir: str | Path | None
    literals: Mapping[str, object]


def select(*overrides: str | Sequence[str], **keywords: Unpack[Keywords]) -> Selection:
    given: dict[str, Any] = {key: value for key, value in keywords.items() if value is not None}
    for key in given.keys() - inspect.get_annotations(Keywords).keys():
        raise TypeError(f"unexpected keyword '{key}'. Give parameters as overrides, as in 'dlrmc.beta=1'.")
    options = {key: _as_list(given[key]) for key in (*GROUPS, "experiment", "seed") if key in given}
    literals = dict(given.get("literals", {}))
    if "data" in given:
        if not isinstance(given["data"], str | Path | Mapping):
            raise InputError(
                f"data must be a file, not a {type(given['data']).__name__}. "
                "Save it as CSV, or pass dataset=mdabench.Dataset(associations, mirnas, diseases)."
            )
        data = given["data"] if isinstance(given["data"], Mapping) else {"path": given["data"]}
        options["dataset"] = [*options.get("dataset", []), "file"]
        literals |= {f"file.{key}": value for key, value in data.items()}
    return Selection(
        overrides=[text for item in overrides for text in _as_list(item)],
        plugins=[Path(file) for file in _as_list(given.get("plugins", []))],
        config_dir=Path(given["config_dir"]) if "config_dir" in given else None,
        options=options,
        literals={key: str(value) if isinstance(value, Path) else value for key, value in literals.items()},
    )


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range) else [value]
