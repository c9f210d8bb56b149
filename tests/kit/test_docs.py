"""Runs the bash and python blocks of a page, in order, in an empty folder.

A comment on the line before a block changes what is done with it:

    <!-- save: FILE -->     write the block, in any language, to FILE instead
    <!-- skip: REASON -->   leave it out, as when it needs a download or an install
    <!-- status: 1 -->      expect this exit status
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "docs/plugins.md", "docs/inputs.md"]
BLOCK = re.compile(r"(?:^<!-- *(\w+): *([^\n]*?) *-->\n+)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUNNERS = {"bash": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def run_page(text, folder):
    """Return the number of blocks run."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    count = 0
    for word, value, language, code in BLOCK.findall(text):
        assert word in ("", "save", "skip", "status"), f"unknown comment '{word}'"
        if word == "save":
            (folder / value).parent.mkdir(parents=True, exist_ok=True)
            (folder / value).write_text(code, encoding="utf-8")
        elif word != "skip" and language in RUNNERS:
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


@pytest.mark.parametrize("page", PAGES)
def test_every_sample_runs(page, tmp_path):
    assert run_page((ROOT / page).read_text(encoding="utf-8"), tmp_path) > 0


def test_the_runner_obeys_its_comments_and_notices_a_failure(tmp_path):
    page = (
        "<!-- save: a/b.txt -->\n```text\nhello\n```\n\n"
        "<!-- skip: it would fail -->\n```bash\nfalse\n```\n\n"
        "```bash\ncp a/b.txt c.txt\n```\n\n"
        "<!-- status: 3 -->\n```python\nraise SystemExit(len(open('c.txt').read()) - 3)\n```\n"
    )
    assert run_page(page, tmp_path) == 2
    with pytest.raises(AssertionError):
        run_page("```bash\nfalse\ntrue\n```\n", tmp_path)
