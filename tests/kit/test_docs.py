"""The manual's examples run, its links resolve, and its generated pages are up to date.

A page's bash and python blocks run in order, in an empty folder. A comment on the line before a block changes
what is done with it:

    <!-- save: FILE -->     write the block, in any language, to FILE instead
    <!-- skip: REASON -->   leave it out, as when it needs a download or an install
    <!-- status: 1 -->      expect this exit status

Every `mdabench` command of a page, whether it is run, skipped or quoted in a sentence, must parse and name
only options and parameters that exist.
"""

import dataclasses
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from mdabench.cli.common import request_of
from mdabench.cli.main import _parse
from mdabench.config.catalog import Catalog
from mdabench.config.overrides import parse
from mdabench.config.request import GROUPS

ROOT = Path(__file__).parents[2]
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
BLOCK = re.compile(r"(?:^<!-- *(\w+): *([^\n]*?) *-->\n+)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
BASH = ["bash", "-euo", "pipefail", "-c"]
RUNNERS = {"bash": BASH, "sh": BASH, "python": [sys.executable, "-c"]}
PLACEHOLDER = re.compile(r"\b(FILE|DIR|NEW)\b|=NAME\b|\.\.\.")


def is_run(word, language):
    return word not in ("save", "skip") and language in RUNNERS


def save_files(text, folder):
    for word, name, _, code in BLOCK.findall(text):
        if word == "save":
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(code, encoding="utf-8")


def run_page(text, folder):
    """Return the number of blocks run."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    save_files(text, folder)
    count = 0
    for word, value, language, code in BLOCK.findall(text):
        if is_run(word, language):
            assert not re.search(r"dataset=\"?(?!demo|dataset)\w", code), f"skip what needs real data: {code}"
            done = subprocess.run(
                [*RUNNERS[language], code],
                cwd=folder,
                env={**os.environ, "PATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=600,
            )
            assert done.returncode == int(value or 0), f"{code}\n{done.stdout}\n{done.stderr}"
            count += 1
    return count


def commands_of(text):
    """The arguments of each `mdabench` command in a fenced or indented block, or in backticks."""
    text = text.replace("\\\n", "")
    shell = "".join(code for *_, language, code in BLOCK.findall(text) if RUNNERS.get(language) is BASH)
    lines = re.findall(r"^mdabench (.*)", shell, re.MULTILINE)
    lines += re.findall(r"^    mdabench (.*)", text, re.MULTILINE)
    lines += re.findall(r"`mdabench ([a-z]+ [^`]+)`", text)
    return [shlex.split(line, comments=True) for line in lines if not PLACEHOLDER.search(line)]


def unknown_in(arguments):
    """The options and parameters of a command that do not exist. Wrong flags or syntax raise.

    Composing each command with Hydra would check more, but is slow.
    """
    args = _parse(arguments)
    if not hasattr(args, "overrides"):
        return []
    catalog = Catalog.of(request_of(args))
    options = {group: catalog.names(group) for group in (*GROUPS, "experiment")}
    options |= {"reference": options["predictor"], "rank_by": catalog.names("metric")}
    parameters = {"similarity.mirna", "similarity.disease"} | {
        f"{owner}.{field.name}"
        for group in GROUPS
        for name, cls in catalog.classes(group).items()
        for field in dataclasses.fields(cls)
        for owner in (group, name)
    }
    unknown = []
    for key, values in parse(args.overrides, catalog).items():
        if key in options:
            unknown += [value for value in values if value not in options[key]]
        elif "." in key and ".".join(key.split(".")[:2]) not in parameters:
            unknown.append(key)
    return unknown


def anchors_of(text):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(text, page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", text))
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_of(target.read_text(encoding="utf-8"))):
            broken.append(link)
    return broken


@pytest.mark.parametrize(
    "page",
    [
        page
        for page, text in PAGES.items()
        if any(is_run(word, kind) for word, _, kind, _ in BLOCK.findall(text))
    ],
)
def test_every_sample_runs(page, tmp_path):
    assert run_page(PAGES[page], tmp_path) > 0


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if commands_of(text)])
def test_every_command_parses(page, tmp_path, monkeypatch):
    save_files(PAGES[page], tmp_path)
    monkeypatch.chdir(tmp_path)
    assert [name for arguments in commands_of(PAGES[page]) for name in unknown_in(arguments)] == []


def test_the_overrides_in_the_table_of_sweeps_parse():
    rows = re.findall(r"^\|.*", PAGES["docs/sweeps.md"], re.MULTILINE)
    samples = [shlex.split(sample) for row in rows for sample in re.findall(r"`([^`]+=[^`]+)`", row)]
    assert samples
    assert [name for overrides in samples for name in unknown_in(["compare", *overrides])] == []


def test_every_comment_is_known_and_has_its_value():
    comments = [(word, value) for text in PAGES.values() for word, value, *_ in BLOCK.findall(text) if word]
    assert {word for word, _ in comments} <= {"save", "skip", "status"}
    assert all(value for _, value in comments)


def test_every_link_resolves():
    assert {page: links for page, text in PAGES.items() if (links := broken_links(text, ROOT / page))} == {}


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if f"]({page})" not in PAGES["README.md"]] == ["README.md"]


def test_the_generated_pages_are_up_to_date():
    pages = runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]()
    stale = [name for name, text in pages.items() if PAGES[f"docs/{name}"] != text]
    assert not stale, "Run `python docs/generate.py`."


def test_the_runner_obeys_its_comments_and_notices_a_failure(tmp_path):
    page = (
        "<!-- save: a/b.txt -->\n```text\nhello\n```\n\n"
        "<!-- skip: it would fail -->\n```bash\nfalse\n```\n\n"
        "```sh\ncp a/b.txt c.txt\n```\n\n"
        "<!-- status: 3 -->\n```python\nraise SystemExit(len(open('c.txt').read()) - 3)\n```\n"
    )
    assert run_page(page, tmp_path) == 2
    with pytest.raises(AssertionError):
        run_page("```bash\nfalse\ntrue\n```\n", tmp_path)


def test_a_wrong_command_and_a_wrong_link_are_noticed():
    page = (
        "<!-- skip: slow -->\n```bash\nmdabench compare \\\n  dataset=nope\n```\n`mdabench audit dlrmc.no=1`"
    )
    assert [unknown_in(arguments) for arguments in commands_of(page)] == [["nope"], ["dlrmc.no"]]
    links = "[a](#limits), [b](#nope), [c](docs/nope.md), [d](https://example.org)"
    assert broken_links(links, ROOT / "README.md") == ["#nope", "docs/nope.md"]
