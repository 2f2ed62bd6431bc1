"""Keeping a second run away from the files that one is working on.

The system frees a lock when its process ends, so a killed run never blocks the next.
"""

import errno
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from crfseg.errors import CrfsegError
from crfseg.support.paths import StrPath

LOCK = ".crfseg.lock"
# What a network file system that has no locks answers. A run there goes ahead without one.
_NO_LOCKS = (errno.ENOLCK, errno.EOPNOTSUPP)


def locked_file(path: StrPath) -> AbstractContextManager[None]:
    """Claim a file, which need not exist, or fail at once if another run has."""
    target = Path(path).resolve()
    return _locked(target.with_name(f".{target.name[:50]}{LOCK}"), path)


@contextmanager
def locked_folder(path: StrPath) -> Iterator[None]:
    """Claim a folder in the same way. A missing one is made, and removed if it stays empty."""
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
def _locked(path: Path, name: StrPath) -> Iterator[None]:
    from filelock import FileLock, Timeout  # which takes as long to load as crfseg

    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise CrfsegError(
            f"{name} is in use by another run: wait for it, or choose another output"
        ) from None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise CrfsegError(f"cannot write {name}: {error.strerror}") from error
    try:
        yield
    finally:
        # On Unix filelock leaves the file. Removed while it is held, it can get no second holder.
        with suppress(OSError):
            path.unlink()
        lock.release()
