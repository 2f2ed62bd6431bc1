import errno
import os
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


@pytest.mark.parametrize(("name", "message"), [((), ""), (("a?",), "Error: a?: Invalid\n")])
def test_on_windows_a_closed_pipe_ends_quietly(cli, monkeypatch, name, message):
    def fail(*args, **options):
        raise OSError(errno.EINVAL, "Invalid", *name)

    monkeypatch.setattr("crfseg.cli.sys", SimpleNamespace(platform="win32", stderr=sys.stderr))
    monkeypatch.setattr("crfseg.cli.score.score", fail)
    assert cli("score", "gold", "system").stderr == message
