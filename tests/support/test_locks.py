import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from crfseg import CrfsegError
from crfseg.support.locks import locked_file, locked_folder


@pytest.mark.parametrize("locked", [locked_file, locked_folder])
def test_a_lock_is_exclusive_and_leaves_nothing(locked, tmp_path):
    with locked(tmp_path / "out"), locked(tmp_path / "other"):
        for _ in range(2):  # a refusal must not free it
            with pytest.raises(CrfsegError, match="in use by another"), locked(tmp_path / "out"):
                pass
    assert not any(tmp_path.iterdir())


def test_racing_runs_never_share_a_lock(tmp_path):
    holders, counts = [], []

    def race(_):
        with suppress(CrfsegError), locked_file(tmp_path / "out"):
            holders.append(None)
            time.sleep(0)
            counts.append(len(holders))
            holders.pop()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(race, range(400)))
    assert set(counts) == {1}
    assert not any(tmp_path.iterdir())


def test_a_killed_run_blocks_nobody(tmp_path):
    code = (
        "import sys; from crfseg.support.locks import locked_folder\n"
        "with locked_folder(sys.argv[1]): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(CrfsegError, match="in use"), locked_folder(tmp_path):
            pass
        holder.kill()
    with locked_folder(tmp_path):
        pass
    assert not any(tmp_path.iterdir())
