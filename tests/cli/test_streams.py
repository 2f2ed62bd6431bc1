import errno
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from crfseg.support.progress import note, progress


def test_bars_and_notes_need_no_standard_error(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stderr", None)
    with progress(desc="work") as bar:
        assert bar.disable
    note("done")
    assert not capsys.readouterr().out


@pytest.mark.skipif(os.name == "nt", reason="closes a descriptor after a fork")
def test_without_standard_error_no_message_lands_among_the_results(tmp_path):
    command = [sys.executable, "-m", "crfseg", "score", tmp_path / "missing", tmp_path / "too"]
    result = subprocess.run(command, stdout=subprocess.PIPE, preexec_fn=lambda: os.close(2))
    assert (result.returncode, result.stdout) == (1, b"")


def test_redirected_output_is_utf8_in_any_code_page(tiny_model, tmp_path):
    model = shutil.copy(tiny_model, tmp_path / "模型.model")
    command, env = [sys.executable, "-m", "crfseg", "info", model], {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.run(command, env=os.environ | env, capture_output=True, check=True).stdout
    assert "模型.model" in output.decode()


def test_no_cell_of_the_keywords_is_a_formula(cli):
    rows = cli(
        "keywords", "--pattern", r"@\w+", input="@青禾发布 今天降温，@青禾发布 提醒\n"
    ).stdout
    assert "'@青禾发布" in [row.split("\t")[0] for row in rows.splitlines()]


@pytest.mark.parametrize(
    "args", ["keywords -n {}", "explain 好吃 --top {}", "segment --pattern a{{{}}}"]
)
def test_a_huge_number_gets_one_line(cli, args):
    result = cli(*args.format("9" * 20).split(), input="招商银行\n")
    assert result.stderr.count("\n") == result.exit_code


@pytest.mark.parametrize(("name", "message"), [((), ""), (("a?",), "Error: a?: Invalid\n")])
def test_on_windows_a_closed_pipe_ends_quietly(cli, monkeypatch, name, message):
    def fail(*args, **options):
        raise OSError(errno.EINVAL, "Invalid", *name)

    monkeypatch.setattr("crfseg.cli.sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    monkeypatch.setattr("crfseg.cli.score.score", fail)
    assert cli("score", "gold", "system").stderr == message
