"""Writes docs/options.md from the plugins' dataclasses and the commands, and docs/api.md from the docstrings.

Run `python docs/generate.py` after changing any of those. A test fails until you do.
"""

import ast
import dataclasses
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from mdabench import DatasetLoader
from mdabench.cli.main import COMMANDS
from mdabench.config.catalog import Catalog
from mdabench.config.request import GROUPS, Request
from mdabench.core.parameters import allowed_values, default_of
from mdabench.data import FileOptions
from mdabench_deep import Network

DOCS = Path(__file__).parent
ROOTS = [DOCS.parent, DOCS.parent / "plugins"]
WIDTH = 130

OPTIONS = """# Options and parameters

<!-- Written by docs/generate.py. Change the code, not this page. -->

Choose an option as in `predictor=dlrmc`, and set a parameter as in `dlrmc.beta=1` ([Sweeps](sweeps.md)).
`mdabench list` prints the same, with any plugins of your own. "Search space" is what `tune=nested` may try.
The [metrics](metrics.md) have a page of their own.
"""
API = """# API reference

<!-- Written by docs/generate.py. Change the docstrings, not this page. -->

These are the public names. [Writing a plugin](plugins.md) shows how they work together.
"""

# Module -> the names to show, if not all its public ones.
MODULES = {
    "mdabench": None,
    **{
        f"mdabench.{name}": None
        for name in ("algebra", "data", "dates", "exchange", "folds", "ranks", "testing")
    },
    "mdabench_deep": ["Network"],
    "mdabench_deep.model": None,
}
# Classes that users meet through a public name, but do not import.
MET = {
    "Option": "mdabench.core.parameters",
    "Results": "mdabench.results",
    "SideInformationView": "mdabench.core.side_information",
}
# Class -> the members that only the harness uses.
INTERNAL = {
    "Attribute": "*",
    "Check": "*",
    "Deferred": "*",
    "FileOptions": "*",
    "Option": "check_ranges summary own_inputs stored_parameters stored_defaults",
    "Results": "store runs commands command of board",
    "SideInformation": "checksums matrices attributes",
    "Training": "of afresh usage",
}


def pages() -> dict[str, str]:
    """File name -> text."""
    sections = {"options.md": [OPTIONS, *option_sections()], "api.md": [API, *api_sections()]}
    return {
        name: "\n\n".join(part.strip() for part in parts if part) + "\n" for name, parts in sections.items()
    }


def table(head: list[str], rows: list[list[str]]) -> str:
    """Without the columns that are empty."""
    kept = [place for place in range(len(head)) if any(row[place] for row in rows)]
    lines = [[row[place].replace("|", "\\|") for place in kept] for row in (head, ["---"] * len(head), *rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def option_sections() -> Iterator[str]:
    catalog = Catalog.of(Request())
    for group in (*GROUPS, "experiment"):
        files = catalog.files(group)
        classes = {name: cls for name, cls in catalog.classes(group).items() if source_of(cls.__module__)}
        options = [option_row(name, files.get(name), classes.get(name)) for name in {**files, **classes}]
        parameters = [row for name, cls in classes.items() for row in parameter_rows(name, cls)]
        yield f"## {group}"
        yield table(["Name", "What it is", "Source"], options)
        yield table(["Parameter", "Default", "Meaning", "Allowed", "Search space"], parameters)
    yield "## Every network"
    yield "The table of predictors repeats these only for a network that changes or searches them."
    shared = [parameter_row("NAME", field, ()) for field in dataclasses.fields(Network)]
    yield table(["Parameter", "Default", "Meaning", "Allowed", "Search space"], shared)
    yield from command_sections()


def option_row(name: str, file: Path | None, cls: type | None) -> list[str]:
    if file:
        return [f"`{name}`", re.search(r"^# ([^@].*)", file.read_text("utf-8"), re.MULTILINE)[1], ""]
    text = cls.summary()
    if doubt := getattr(cls, "reconstruction", ""):
        text += f" **{'Stand-in' if cls.stand_in else 'Reconstruction'}:** {doubt}"
    if tuned_on := [*getattr(cls, "tuned_on", ()), *getattr(cls, "tuned_until", ())]:
        text += f" Defaults chosen on {', '.join(f'`{dataset}`' for dataset in tuned_on)}."
    return [f"`{name}`", text, cls.citation]


def parameter_rows(name: str, cls: type) -> Iterator[list[str]]:
    """Less those that stand under "Every network" or among the flags."""
    bases = [base for base in (Network, DatasetLoader, FileOptions) if issubclass(cls, base)]
    inherited = [field for base in bases for field in dataclasses.fields(base)]
    space = getattr(cls, "search_space", {})
    for field in dataclasses.fields(cls):
        if field.init and (field not in inherited or field.name in space):
            yield parameter_row(name, field, space.get(field.name, ()))


def parameter_row(owner: str, field: dataclasses.Field, space: tuple) -> list[str]:
    default, meaning = value_text(default_of(field)), field.metadata.get("help", "")
    return [
        f"`{owner}.{field.name}`",
        default,
        meaning,
        allowed_values(field),
        ", ".join(map(value_text, space)),
    ]


def value_text(value: object) -> str:
    """As one would type it in an override."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return (
        f"{value:g}" if isinstance(value, float) else str(list(value) if isinstance(value, tuple) else value)
    )


class Flags(list):
    """Takes the place of a command's parser, and keeps each flag's spelling and help."""

    def add_argument_group(self, title: str) -> "Flags":
        return self

    def add_argument(self, *names: str, **options: object) -> None:
        if names[0].startswith("-"):
            value = options.get("metavar") or "|".join(map(str, options.get("choices", ())))
            self.append((f"{', '.join(names)} {value}".strip(), options.get("help", "")))


def command_sections() -> Iterator[str]:
    commands, takers = [], {}
    for name in COMMANDS:
        module, flags = import_module(f"mdabench.cli.{name}"), Flags()
        module.configure(flags)
        commands.append([f"`mdabench {name}`", module.__doc__])
        for flag in flags:
            takers.setdefault(flag, []).append(name)
    yield "## Commands and flags"
    yield table(["Command", "What it does"], commands)
    for names in dict.fromkeys(map(tuple, takers.values())):
        rows = [[f"`{flag}`", text] for (flag, text), own in takers.items() if tuple(own) == names]
        yield table([f"Flag of {', '.join(f'`{name}`' for name in names)}", "Meaning"], rows)


def source_of(module: str) -> Path | None:
    """None for a module from outside this repository."""
    stem = module.replace(".", "/")
    files = (root / name for root in ROOTS for name in (f"{stem}.py", f"{stem}/__init__.py"))
    return next((file for file in files if file.is_file()), None)


@cache
def parsed(module: str) -> ast.Module:
    """Only the source has the docstrings of fields and constants, and reading it needs no PyTorch."""
    return ast.parse(source_of(module).read_text("utf-8"))


def definitions(body: list[ast.stmt]) -> dict[str, tuple[ast.stmt, str]]:
    """Name -> its statement and its docstring, for the public names of a module or class."""
    found = {}
    for node, after in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            name = ast.unparse(node.target if isinstance(node, ast.AnnAssign) else node.targets[0])
            has_text = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
            found[name] = node, after.value.value if has_text else ""
    return {name: own for name, own in found.items() if not name.startswith("_")}


def definition(module: str, name: str) -> tuple[ast.stmt, str]:
    """Follows imports to where the name is defined."""
    if found := definitions(parsed(module).body).get(name):
        return found
    imports = (node for node in ast.walk(parsed(module)) if isinstance(node, ast.ImportFrom))
    return definition(next(node.module for node in imports if name in [own.name for own in node.names]), name)


def public_names(module: str) -> list[str]:
    for node in parsed(module).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            return ast.literal_eval(node.value)
    return list(definitions(parsed(module).body))


def api_sections() -> Iterator[str]:
    for module, names in MODULES.items():
        entries = {name: definition(module, name) for name in names or public_names(module)}
        if module == "mdabench":
            entries |= {name: definition(home, name) for name, home in MET.items()}
        yield f"## {module}"
        yield ast.get_docstring(parsed(module)).partition("\n")[0]
        for kind in (ast.FunctionDef, ast.Assign | ast.AnnAssign):
            yield "\n".join(entry(name, *own) for name, own in entries.items() if isinstance(own[0], kind))
        for name, (node, text) in sorted(entries.items()):
            if isinstance(node, ast.ClassDef):
                yield f"### {name}"
                yield class_text(node, text)


def class_text(node: ast.ClassDef, text: str) -> str:
    summary, items = split_docstring(text)
    if node.name in MET:
        summary += " It is not imported from `mdabench`."
    if node.bases:
        summary += f" Base: `{ast.unparse(node.bases[0])}`."
    hidden = INTERNAL.get(node.name, "").split()
    members = {name: own for name, own in definitions(node.body).items() if not {name, "*"} & set(hidden)}
    lines = [*(bullet(item, 0) for item in items), *(entry(name, *own) for name, own in members.items())]
    return textwrap.fill(summary, WIDTH, break_on_hyphens=False) + "\n\n" + "\n".join(lines)


def entry(name: str, node: ast.stmt, text: str) -> str:
    """A function with its arguments, or a field or constant with its value."""
    if isinstance(node, ast.FunctionDef):
        if not any("property" in ast.unparse(decorator) for decorator in node.decorator_list):
            name += f"({arguments(node.args)})"
    elif isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == "parameter":
        default, *words = node.value.args
        name, text = f"{name} = {ast.unparse(default)}", words[0].value if words else ""
    elif node.value and not isinstance(node.value, ast.Call):
        name += f" = {ast.unparse(node.value)}"
    summary, items = split_docstring(text)
    head = bullet(f"`{name}`" + (f": {summary}" if summary else ""), 0)
    return "\n".join([head, *(bullet(item, 1) for item in items)])


def arguments(node: ast.arguments) -> str:
    """Without `self` and the types."""
    for argument in ast.walk(node):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return re.sub(r"^(self|cls)(, |$)", "", ast.unparse(node))


def split_docstring(text: str) -> tuple[str, list[str]]:
    """The prose, and an item for each entry of a section such as "Args:"."""
    prose, *sections = re.split(r"^(Args|Attributes|Returns|Raises):\n", text, flags=re.MULTILINE)
    items = []
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title in ("Returns", "Raises"):
            items.append(f"{title}: {body}")
        else:
            parts = re.split(r"\n(?=\S)", textwrap.dedent(body).strip())
            items += ["`{}`: {}".format(*part.split(": ", 1)) for part in parts]
    return " ".join(prose.split()), items


def bullet(text: str, level: int) -> str:
    indent = "  " * level
    return textwrap.fill(
        " ".join(text.split()),
        WIDTH,
        initial_indent=f"{indent}- ",
        subsequent_indent=f"{indent}  ",
        break_on_hyphens=False,
    )


if __name__ == "__main__":
    for page, content in pages().items():
        (DOCS / page).write_text(content, encoding="utf-8")
