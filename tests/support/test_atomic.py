import gzip
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from crfseg import CrfsegError
from crfseg.corpus.files import read_lines
from crfseg.support.atomic import atomic_path, atomic_text, check_writable

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def write_text(path, text):
    with atomic_text(path) as stream:
        stream.write(text)


def write_path(path, text):
    with atomic_path(path) as partial:
        partial.write_bytes(text.encode())


either_way = pytest.mark.parametrize("write", [write_text, write_path])


@pytest.mark.parametrize("failure", [CrfsegError, KeyboardInterrupt])
def test_a_failure_leaves_the_earlier_file_and_nothing_else(tmp_path, failure):
    def fail():
        with atomic_text(tmp_path / "out") as stream:
            stream.write("new" * 10_000)
            raise failure

    write_text(tmp_path / "out", "old")
    with pytest.raises(failure):
        fail()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


@pytest.mark.parametrize("suffix", [".gz", ".xz", ".bz2"])
def test_the_suffix_chooses_compression(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    write_text(path, "你好\n" * 100)
    assert path.stat().st_size < 100
    assert list(read_lines(path)) == ["你好"] * 100


def test_gzip_output_is_reproducible(tmp_path):
    write_text(tmp_path / "a.gz", "你好")
    write_text(tmp_path / "b.gz", "你好")
    assert (tmp_path / "a.gz").read_bytes() == (tmp_path / "b.gz").read_bytes()
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()).decode() == "你好"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("missing/out", "there is no folder"),
        ("", "it is a directory"),
        ("new/", "it is a directory"),
        ("file/out", ""),
    ],
)
def test_unwritable_outputs_fail_at_once(tmp_path, name, reason):
    (tmp_path / "file").touch()
    for attempt in (check_writable, lambda path: atomic_path(path).__enter__()):
        with pytest.raises(CrfsegError, match=f"cannot write .*{reason}"):
            attempt(f"{tmp_path}/{name}")


def test_checking_changes_nothing(tmp_path):
    check_writable(tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_the_longest_name_can_be_written(tmp_path):
    write_text(tmp_path / ("长" * 85), "new")
    assert (tmp_path / ("长" * 85)).read_text() == "new"


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="root may write anything")
def test_a_read_only_file_is_not_replaced(tmp_path):
    (tmp_path / "out").touch(0o444)
    with pytest.raises(CrfsegError, match="permission denied"):
        write_text(tmp_path / "out", "new")


@posix
def test_permissions_are_kept_from_the_first_byte(tmp_path):
    def mode(path):
        return stat.S_IMODE(path.stat().st_mode)

    (tmp_path / "ordinary").touch()
    write_text(tmp_path / "out", "old")
    assert mode(tmp_path / "out") == mode(tmp_path / "ordinary")
    (tmp_path / "out").chmod(0o640)
    with atomic_path(tmp_path / "out") as partial:
        assert mode(partial) == 0o640
    assert mode(tmp_path / "out") == 0o640


@posix
@either_way
def test_a_link_stays_a_link(tmp_path, write):
    (tmp_path / "link").symlink_to("target")
    for text in ("first", "second"):
        write(tmp_path / "link", text)
        assert (tmp_path / "link").is_symlink()
        assert (tmp_path / "target").read_text() == text


@posix
@either_way
def test_a_named_pipe_stays_a_pipe(tmp_path, write):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    check_writable(pipe)
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_bytes)
        write(pipe, "你好")
        assert received.result().decode() == "你好"
    assert pipe.is_fifo()


@posix
@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_standard_output_keeps_what_the_shell_appends_to(tmp_path, name):
    script = f"""
from crfseg.support.atomic import atomic_text
with atomic_text({name!r}) as stream:
    stream.write("\\u597d")
"""
    log = tmp_path / "log"
    log.write_text("old ")
    with log.open("ab") as appending:
        environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
        subprocess.run(
            [sys.executable, "-c", script], stdout=appending, env=environment, check=True
        )
    assert log.read_bytes().decode() == "old 好"
