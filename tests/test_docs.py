"""The manual's examples run, and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from crfseg.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    (tmp_path / "page.py").write_text("\n".join(examples(page)), "utf-8")
    subprocess.run([sys.executable, "-X", "utf8", "page.py"], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_shell_completes_commands(monkeypatch, cli):
    monkeypatch.setenv("_CRFSEG_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "crfseg ")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert cli().stdout.split() == [f"plain,{name}" for name in COMMANDS]
