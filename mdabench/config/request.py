"""What a user asked for, from the command line or from Python."""

import inspect
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from pathlib import Path
from typing import Any, TypedDict, Unpack

from mdabench.core.errors import InputError
from mdabench.core.parameters import is_plain

GROUPS = ("dataset", "similarity", "protocol", "predictor", "tune")
KEYS = (*GROUPS, "experiment", "seed", "rank_by", "reference")
"""What an override may set, besides a parameter."""


@dataclass(frozen=True)
class Request:
    overrides: Sequence[str] = ()
    """Text, in Hydra's grammar."""
    options: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """One of `KEYS` -> its values from Python: names, classes or objects."""
    data: Mapping[str, Any] = field(default_factory=dict)
    """The `FileOptions` of the user's own file."""
    flags: Mapping[str, Any] = field(default_factory=dict)
    """The values of the flags that plugins declare."""
    plugins: Sequence[Path] = ()
    config_dir: Path | None = None
    config_name: str | None = None
    """A file of `config_dir` to use in place of its config.yaml."""

    def as_record(self) -> dict[str, Any] | None:
        """For JSON, with the paths of code and YAML resolved. None if it holds Python objects."""
        folder = self.config_dir.resolve() if self.config_dir else None
        record = vars(replace(self, plugins=[path.resolve() for path in self.plugins], config_dir=folder))
        return record if is_plain(record) else None

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Request":
        """The reverse of `as_record`."""
        folder = Path(record["config_dir"]) if record["config_dir"] else None
        return cls(**{**record, "plugins": list(map(Path, record["plugins"])), "config_dir": folder})

    def as_line(self) -> str:
        """The `compare` command that asks for the same. A Python object stands as its name."""
        words = ["mdabench", "compare", *self.overrides]
        for key, options in self.options.items():
            words.append(f"{key}={','.join(str(getattr(own, 'name', own)) for own in options)}")
        flags = {("data" if key == "path" else key): value for key, value in self.data.items()}
        flags |= {
            **self.flags,
            "plugin": self.plugins,
            "config_dir": self.config_dir,
            "config_name": self.config_name,
        }
        for key, values in flags.items():
            for value in (own for own in _as_list(values) if own is not None and own is not False):
                words += [f"--{key.replace('_', '-')}", *([] if value is True else [str(value)])]
        return shlex.join(words)


class Keywords(TypedDict, total=False):
    """The keywords that the Python functions share. A group takes a name, an object, or a list of them."""

    dataset: Any
    similarity: Any
    protocol: Any
    predictor: Any
    tune: Any
    experiment: Any
    seed: int | Sequence[int]
    rank_by: Any
    reference: str
    data: str | Path | Mapping[str, object] | None
    """A file of pairs, or the flags that describe one, with `path` for the file."""
    mirna_features: str | Path | None
    disease_features: str | Path | None
    independent: bool
    flags: Mapping[str, object]
    """Any other flag that a plugin declares, as in {"release": "later.csv"}."""
    plugins: str | Path | Sequence[str | Path]
    config_dir: str | Path | None
    config_name: str | None


def request(*overrides: str | Sequence[str], **keywords: Unpack[Keywords]) -> Request:
    if unknown := sorted(keywords.keys() - inspect.get_annotations(Keywords).keys()):
        raise TypeError(
            f"unexpected keyword '{unknown[0]}'. Give parameters as overrides, as in 'dlrmc.beta=1'."
        )
    given: dict[str, Any] = {key: value for key, value in keywords.items() if value is not None}
    options = {key: _as_list(given[key]) for key in KEYS if key in given}
    if empty := [key for key, values in options.items() if not values]:
        raise InputError(f"The list for '{empty[0]}' is empty.")
    if "seed" in options:  # NumPy's integers count too
        options["seed"] = [int(seed) if isinstance(seed, Integral) else seed for seed in options["seed"]]
    data = given.get("data", {})
    if not isinstance(data, str | Path | Mapping):
        raise InputError(
            f"data must be a file, not a {type(data).__name__}. "
            "Save it as CSV, or pass dataset=mdabench.Dataset(associations, mirnas, diseases)."
        )
    flags = {key: given.get(key) for key in ("mirna_features", "disease_features", "independent")}
    return Request(
        overrides=[text for item in overrides for text in _as_list(item)],
        options=options,
        data=dict(data) if isinstance(data, Mapping) else {"path": data},
        flags={key: value for key, value in {**flags, **given.get("flags", {})}.items() if value},
        plugins=[Path(file) for file in _as_list(given.get("plugins", []))],
        config_dir=Path(given["config_dir"]) if "config_dir" in given else None,
        config_name=given.get("config_name"),
    )


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range) else [value]
