"""The manual's examples run, its links lead somewhere, and its reference is complete."""

import inspect
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import crfseg
from crfseg.cli import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("data/**/*.md")])
READMES = [ROOT / "README.md", ROOT / "README.zh.md"]
# The commands of other pages name files that the reader brings.
RUNNABLE = [*READMES, ROOT / "docs/guides/reviews.md", ROOT / "docs/guides/first-model.md"]
PYTHON_REFERENCE = (ROOT / "docs/reference/python.md").read_text("utf-8")
COMMAND_REFERENCE = (ROOT / "docs/reference/commands.md").read_text("utf-8")


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda it: it.relative_to(ROOT).as_posix())


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def section(text, heading):
    return text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def links(page):
    return re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))


@pytest.fixture
def run(tmp_path):
    """Runs a command in a folder that has the repository's data, and gives what it printed."""
    for name in ("sample", "templates"):
        shutil.copytree(ROOT / "data" / name, tmp_path / "data" / name)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(*command):
        result = subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | {"PATH": path, "PYTHONUTF8": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert result.returncode == 0, result.stdout
        return result.stdout

    return run


@each([page for page in PAGES if blocks(page, "python")])
def test_examples_run_and_print_what_they_show(page, run, tmp_path):
    program = "\n".join(blocks(page, "python"))
    (tmp_path / "page.py").write_text(program, "utf-8")
    printed = run(sys.executable, "page.py").splitlines()
    assert [line for line in re.findall("# → (.*)", program) if line not in printed] == []


@pytest.mark.skipif(os.name != "posix", reason="the commands are for a POSIX shell")
@each(RUNNABLE)
def test_commands_run_and_print_what_they_show(page, run):
    session = "".join(blocks(page, "console")).replace("\\\n", "")
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", session)
    assert steps
    for command, shown in steps:
        printed = run("sh", "-c", command)
        pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
        assert not shown or re.fullmatch(pattern, printed, re.DOTALL), f"$ {command}\n{printed}"


@each(PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_pages_that_the_source_names_exist():
    folders = ("crfseg", "cluster_tools", "benchmarks", "data")
    sources = [it for name in folders for it in (ROOT / name).rglob("*")]
    for path in [ROOT / "NOTICE", *(it for it in sources if it.suffix in (".py", ".toml"))]:
        for name in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text("utf-8")):
            assert (ROOT / name).exists(), path


@each(READMES)
def test_a_readme_lists_every_page(page):
    listed = {ROOT / path for path, _ in links(page)}
    assert set(ROOT.glob("docs/*/*.md")) <= listed


def test_the_readmes_give_the_same_figures():
    english, chinese = (
        re.findall(r"\| \**([\d.]+)\** (?=\|)", page.read_text("utf-8")) for page in READMES
    )
    assert english
    assert english == chinese


def entries(heading):
    return set(re.findall(r"(?m)^\| `([\w.]+)", section(PYTHON_REFERENCE, heading)))


def test_the_reference_lists_the_top_level_names():
    assert entries("`crfseg`") == {*crfseg.__all__, "__version__"}


def test_the_reference_lists_the_segmenters_members():
    members = {name for name in dir(crfseg.Segmenter) if not name.startswith("_")}
    internal = {"decider", "from_state", "recogniser", "sources", "stored_model"}
    assert entries("`Segmenter`") == members - internal
    for parameter in inspect.signature(crfseg.Segmenter).parameters:
        assert f"`{parameter}`" in (ROOT / "docs/guides/segmenting.md").read_text("utf-8")


def test_the_reference_lists_every_name_that_the_manual_imports():
    rows = re.findall(r"(?m)^\| `(crfseg\.[\w.]+)` \|(.*?)\|", PYTHON_REFERENCE)
    listed = {(module, name) for module, names in rows for name in re.findall(r"`(\w+)`", names)}
    for module, name in listed:
        assert pkgutil.resolve_name(f"{module}:{name}") is not None
    code = "\n".join(block for page in PAGES for block in blocks(page, "python"))
    imports = re.findall(r"(?m)^from (crfseg\.[\w.]+) import (.*)", code)
    assert {(module, name) for module, names in imports for name in names.split(", ")} <= listed


def options(command):
    return {
        flag
        for parameter in command.params
        for flag in parameter.opts + parameter.secondary_opts
        if flag.startswith("--")
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_lists_each_commands_options(name):
    text = section(COMMAND_REFERENCE, f"`{name}`")
    for group in re.findall(r"\[(\w+ options)\]", text):
        text += section(COMMAND_REFERENCE, group.capitalize())
    assert text
    assert set(re.findall(r"`(--[\w-]+)", text)) == options(main.get_command(None, name))


def test_the_shell_completes_commands(monkeypatch, cli):
    monkeypatch.setenv("_CRFSEG_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "crfseg ")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert cli().stdout.split() == [f"plain,{name}" for name in COMMANDS]
