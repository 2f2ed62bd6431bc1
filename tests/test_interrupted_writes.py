"""Each command that writes is stopped in the middle of a write, by a full disk or by death.

A limit on file size does both at an exact byte: the write fails where SIGXFSZ is ignored, as
Python has it, and otherwise the signal kills the process with no chance to clean up.
"""

import os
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
# Each command, the file that an earlier run left, and the extra that the command needs.
COMMANDS = {
    "segment": ("segment {corpus} -m {model} -o out", "out", None),
    "segment --jobs": ("segment {corpus} -m {model} --jobs 2 -o out.gz", "out.gz", None),
    "extract-features": ("extract-features {corpus} -o out", "out", None),
    "train": ("train {corpus} -o out", "out", None),
}
LIMIT = 2000


def visible_files(folder):
    return {
        path: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and ".partial" not in str(path.relative_to(folder))
    }


@pytest.mark.parametrize("fate", ["full disk", "killed"])
@pytest.mark.parametrize("name", COMMANDS)
def test_earlier_output_survives(name, fate, sample_corpus, tiny_model, tmp_path):
    template, earlier, module = COMMANDS[name]
    if module and not find_spec(module):
        pytest.skip(f"needs {module}")
    work, scratch = tmp_path / "work", tmp_path / "scratch"
    scratch.mkdir()
    (work / earlier).parent.mkdir(parents=True)
    (work / earlier).write_text("earlier")
    before = visible_files(work)
    args = [arg.format(corpus=sample_corpus, model=tiny_model) for arg in template.split()]
    handler = "SIG_DFL" if fate == "killed" else "SIG_IGN"
    result = subprocess.run(
        [sys.executable, "-B", "-c", LIMITED, handler, str(LIMIT), *args],
        cwd=work,
        env={**os.environ, "TMPDIR": str(scratch)},
        capture_output=True,
        text=True,
    )
    assert visible_files(work) == before
    if fate == "killed":
        assert result.returncode == -signal.SIGXFSZ
    else:
        assert result.returncode == 1
        assert result.stderr.splitlines()[-1].startswith("Error: ")
        assert "Traceback" not in result.stderr
        assert not list(work.rglob("*.partial"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("args", [[], ["-o", "/dev/full"]])
def test_a_full_device_is_named_in_one_line(args, tiny_model):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        result = subprocess.run(
            [sys.executable, "-m", "crfseg", "segment", "-m", tiny_model, *args],
            input="我们喜欢学习\n".encode(),
            stdout=full,
            stderr=subprocess.PIPE,
        )
    name = args[-1] if args else "standard output"
    assert result.stderr.decode() == f"Error: cannot write {name}: No space left on device\n"
    assert result.returncode == 1
