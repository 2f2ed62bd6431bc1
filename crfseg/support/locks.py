"""Keeping a second run away from the files that one is working on.

The system frees a lock when its process ends, so a killed run never blocks the next.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from crfseg.errors import CrfsegError
from crfseg.support.paths import StrPath

LOCK = ".crfseg.lock"


def locked_file(path: StrPath) -> AbstractContextManager[None]:
    """Claim a file, which need not exist, or fail at once if another run has."""
    target = Path(path).resolve()
    return _locked(target.with_name(f".{target.name[:50]}{LOCK}"), path)


@contextmanager
def locked_folder(path: StrPath) -> Iterator[None]:
    """The same for a folder. A missing one is made, and removed again if it stays empty."""
    folder = Path(path)
    if folder.exists() and not folder.is_dir():
        raise CrfsegError(f"cannot write into {path}: it is not a folder")
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CrfsegError(f"cannot write into {path}: {error.strerror}") from error
    try:
        with _locked(folder / LOCK, path):
            yield
    finally:
        with suppress(OSError):
            for each in made:
                each.rmdir()


@contextmanager
def _locked(lock: Path, name: StrPath) -> Iterator[None]:
    try:
        descriptor = _acquire(lock)
    except (BlockingIOError, FileExistsError):
        raise CrfsegError(
            f"{name} is in use by another run: wait for it, or choose another output"
        ) from None
    except OSError as error:
        raise CrfsegError(f"cannot write {name}: {error.strerror}") from error
    try:
        yield
    finally:
        with suppress(OSError):
            lock.unlink()
        os.close(descriptor)


def _acquire(lock: Path) -> int:
    if sys.platform == "win32":  # which deletes such a file when it is closed, or its process dies
        return os.open(lock, os.O_CREAT | os.O_EXCL | os.O_RDWR | os.O_TEMPORARY)
    import fcntl

    while True:
        descriptor = os.open(lock, os.O_CREAT | os.O_RDWR, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            raise
        except OSError:
            return descriptor  # some network file systems have no locks
        if os.fstat(descriptor).st_nlink:  # or else its last holder removed it meanwhile
            return descriptor
        os.close(descriptor)
