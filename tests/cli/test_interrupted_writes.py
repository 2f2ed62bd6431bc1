"""Each command that writes is stopped in the middle of a write, by a full disk or by death.

A limit on file size does both at an exact byte: the write fails where SIGXFSZ is ignored, as
Python has it, and otherwise the signal kills the process with no chance to clean up.
"""

import os
import re
import signal
import subprocess
import sys
from importlib.util import find_spec

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs resource limits")

LIMITED = """
import resource, signal, sys
from crfseg.cli import main
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[1]))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
main(sys.argv[3:])
"""
# Each command, which ends in its output, and the optional module that it needs.
COMMANDS = {
    "segment": ("segment {corpus} -m {model} -o out", None),
    "segment --jobs": ("segment {corpus} -m {model} --jobs 2 -o out.gz", None),
    "extract-features": ("extract-features {corpus} -o out", None),
    "train": ("train {corpus} -o out", None),
    "train --base": ("train {corpus} --base {model} -o out", None),
    "adapt": ("adapt {corpus} -m {model} --words {words} -o out", None),
    "teach": ("teach {corpus} -m {model} -o out", None),
    "compare": ("compare {corpus} -m {model} -m default --resamples 10 -o out", None),
    "train-neural": (
        "train-neural {corpus} --layers 1 --growth 4 --width 8 --epochs 1 --device cpu -o out",
        "torch",
    ),
}
RECIPE = """
title = "Seeds"
[tests.sample]
gold = '{corpus}'
[[runs]]
name = "seed-{{seed}}"
kind = "crf"
grid = {{ seed = {seeds} }}
corpora = ['{corpus}']
tests = ["sample"]
"""
LIMIT = 2000

fates = pytest.mark.parametrize("fate", ["full disk", "killed"])


def visible_files(folder):
    return {
        path: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not re.search(r"\.partial|\.lock$", str(path.relative_to(folder)))
    }


def run_limited(fate, args, folder, limit=LIMIT, **options):
    scratch = folder.with_name("scratch")
    scratch.mkdir(exist_ok=True)
    handler = "SIG_DFL" if fate == "killed" else "SIG_IGN"
    result = subprocess.run(
        [sys.executable, "-B", "-u", "-c", LIMITED, handler, str(limit), *args],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )
    if fate == "killed":
        assert result.returncode == -signal.SIGXFSZ
    else:
        assert result.returncode == 1
        assert result.stderr.splitlines()[-1].startswith("Error: ")
        assert "Traceback" not in result.stderr
        assert not list(folder.rglob("*.partial"))


@pytest.fixture
def work(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@fates
@pytest.mark.parametrize("name", COMMANDS)
def test_earlier_output_survives(name, fate, sample_corpus, tiny_model, work):
    template, module = COMMANDS[name]
    if module and not find_spec(module):
        pytest.skip(f"needs {module}")
    words = work.with_name("words.txt")
    words.write_text("阚灵霄\n", "utf-8")
    args = [a.format(corpus=sample_corpus, model=tiny_model, words=words) for a in template.split()]
    (work / args[-1]).write_text("earlier")
    run_limited(fate, args, work)
    assert visible_files(work) == {work / args[-1]: b"earlier"}


@fates
def test_learning_keeps_its_earlier_tables_and_resumes(fate, cli, sample_corpus, work):
    learn = ["learn", sample_corpus, "--kinds", "pmi", "--min-count", "1"]
    cli(*learn, "-o", "whole")
    cli(*learn, "-o", "out", "--sizes", "1")
    earlier = {path: data for path, data in visible_files(work).items() if path.suffix != ".json"}
    # Room for the scratch files, but not for the largest table.
    limit = max(map(len, earlier.values())) - 1
    run_limited(fate, [*learn, "-o", "out"], work, limit)
    assert visible_files(work).items() >= earlier.items()
    assert all(
        data == earlier[work / "whole" / path.name]
        for path, data in visible_files(work / "out").items()
        if path.suffix != ".json"
    )
    assert cli(*learn, "-o", "out").exit_code == 0
    assert sorted(p.name for p in visible_files(work / "out")) == sorted(
        p.name for p in visible_files(work / "whole")
    )


@fates
def test_an_experiment_keeps_its_earlier_results(fate, cli, sample_corpus, work):
    def write_recipe(*seeds):
        (work / "recipe.toml").write_text(RECIPE.format(corpus=sample_corpus, seeds=list(seeds)))

    write_recipe(0)
    assert cli("experiment", "recipe.toml", "-o", "out").exit_code == 0
    earlier = visible_files(work / "out")
    write_recipe(0, 1)
    run_limited(fate, ["experiment", "recipe.toml", "-o", "out"], work)
    assert visible_files(work / "out") == earlier


def test_a_short_write_to_unbuffered_output_is_an_error(sample_corpus, tiny_model, work):
    with (work / "out").open("wb") as out:
        run_limited("full disk", ["segment", sample_corpus, "-m", tiny_model], work, stdout=out)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("args", [[], ["-o", "/dev/full"]])
def test_a_full_device_is_named_in_one_line(args, tiny_model):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        result = subprocess.run(
            [sys.executable, "-B", "-E", "-m", "crfseg", "segment", "-m", tiny_model, *args],
            input="我们喜欢学习\n".encode(),
            stdout=full,
            stderr=subprocess.PIPE,
        )
    name = args[-1] if args else "standard output"
    assert result.stderr.decode() == f"Error: cannot write {name}: No space left on device\n"
    assert result.returncode == 1
