"""A new plugin package, from the templates beside this file."""

import re
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mdabench.analysis.frame import OWN_COLUMNS
from mdabench.config.catalog import Catalog
from mdabench.config.request import GROUPS, KEYS, Request
from mdabench.core.errors import InputError, unknown_name
from mdabench.core.registry import KINDS

# Hydra reads these as values, or as settings of its own.
_RESERVED = ("true", "false", "null", "inf", "nan", "hydra", "defaults", *KEYS, *OWN_COLUMNS)
TEMPLATES = {**{kind: kind for kind in KINDS}, "network": "predictor"}
"""What `--kind` takes -> the kind of plugin that it writes."""


def new_package(name: str, kind: str = "predictor", parent: Path = Path()) -> tuple[Path, str]:
    """Write the package into a new folder `parent / name`. Return that folder and the plugin's name."""
    if kind not in TEMPLATES:
        raise unknown_name("kind", kind, TEMPLATES)
    plugin = _plugin_name(name)
    package = f"mdabench_{plugin}"
    values = {
        "kind": kind,
        "hook": KINDS[TEMPLATES[kind]].plural,
        "compare": compare_command(kind, plugin),
        "name": plugin,
        "package": package,
        "cls": plugin.title().replace("_", "") + kind.title(),
    }
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    files = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"src/{package}/__init__.py": "init.py",
        f"src/{package}/{kind}.py": f"{kind}.py",
        f"tests/test_{plugin}.py": "test.py",
    }
    if kind == "network":
        files[f"src/{package}/model.py"] = "model.py"
        files[f"tests/test_{plugin}.py"] = "test_network.py"
    folder = parent / name
    try:
        folder.mkdir(parents=True)
    except FileExistsError as error:
        raise InputError(f"{folder} already exists. Choose another name, or move it away.") from error
    except (NotADirectoryError, PermissionError) as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}.") from error
    for file, template in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(templates.get_template(f"{template}.jinja").render(values))
    return folder, plugin


def compare_command(kind: str, name: str) -> str:
    choice = f"{'rank_by' if kind == 'metric' else TEMPLATES[kind]}={name}"
    return f"mdabench compare {choice}" + ("" if kind == "protocol" else " protocol=kfold")


def _plugin_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name) or len(name) > 40:
        raise InputError(
            f"{name!r} cannot name a plugin. Use up to 40 letters, digits and single underscores or hyphens, "
            "starting with a letter, as in my_method."
        )
    plugin, catalog = name.lower().replace("-", "_"), Catalog.of(Request())
    if plugin in _RESERVED:
        raise InputError(f"'{plugin}' has a meaning of its own on the command line. Choose another name.")
    if taken := [group for group in (*GROUPS, "metric") if plugin in catalog.names(group)]:
        raise InputError(f"The name '{plugin}' is already taken by a {taken[0]} option. Choose another.")
    if find_spec(f"mdabench_{plugin}"):
        raise InputError(
            f"The name '{plugin}' is already taken by the package mdabench_{plugin}. Choose another."
        )
    return plugin
