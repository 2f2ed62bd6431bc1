"""Writing outputs so that a failed run leaves the earlier file as it was."""

import errno
import io
import os
import shutil
import stat
import sys
from collections.abc import Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from crfseg.errors import CrfsegError
from crfseg.support import compression
from crfseg.support.paths import StrPath

DISK_FULL = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
# Names in these folders stand for a device or an open descriptor, whatever they resolve to.
DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def check_writable(path: StrPath | None) -> None:
    """Fail now, before the long work, if `path` cannot be written. Nothing is changed."""
    if path is None or path == "-":
        return
    _check_existing(path)
    if not is_stream(path):
        _create_partial(path).unlink()


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """Refuse an output that cannot be written, or that would replace an input or another output.

    A folder among the inputs stands for the files in it.
    """
    paths = [Path(path) for path in inputs if path is not None]
    paths += [file for path in paths if path.is_dir() for file in path.rglob("*")]
    taken = set(map(identity, paths))
    for path in outputs:
        if path is not None and not is_stream(path):
            if identity(path) in taken:
                raise CrfsegError(f"{path}: the output would replace another file of this run")
            taken.add(identity(path))
        check_writable(path)


def identity(path: StrPath) -> Hashable:
    """A key that all the names and links of one file share. The file need not exist yet."""
    with suppress(OSError):
        status = Path(path).stat()
        if status.st_ino:  # some file systems number no files
            return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def is_stream(path: StrPath | None) -> bool:
    """Whether `path` is standard output, a device or a pipe, which cannot be replaced."""
    if path is None or path == "-":
        return True
    target = Path(path).absolute()
    return target.exists() and (target.parent in DEVICE_FOLDERS or not target.is_file())


@contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """An empty temporary file, which takes the place of `path` if the block succeeds.

    A symbolic link is followed, and an earlier file's permissions are kept.
    """
    _check_existing(path)
    if is_stream(path):
        import tempfile

        with _naming_full_disk(path), tempfile.TemporaryDirectory() as folder:
            partial = Path(folder, "output.partial")
            partial.touch()
            yield partial
            with partial.open("rb") as source, _open_stream(path) as stream:
                shutil.copyfileobj(source, stream)
        return
    partial = _create_partial(path)
    try:
        with _naming_full_disk(path):
            mode = stat.S_IMODE(partial.stat().st_mode)
            yield partial
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            partial.chmod(mode)  # some libraries put a private file of their own in its place
            partial.replace(os.path.realpath(path))
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_bytes(path: StrPath | None) -> Iterator[BinaryIO]:
    """A binary stream to `path`, compressed if its suffix says so. "-" or None is stdout.

    A file appears when the block succeeds; a pipe or a device is written as the block goes.
    """
    path = "-" if path is None else path
    _check_existing(path)
    with (
        _open_stream(path) if is_stream(path) else _open_file(path) as stored,
        compression.by_suffix(path, stored, "wb") as stream,
    ):
        yield cast(BinaryIO, stream)


@contextmanager
def atomic_text(path: StrPath | None) -> Iterator[TextIO]:
    r"""A stream like that of `atomic_bytes`, for text in UTF-8 with "\n" line ends."""
    with atomic_bytes(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="\n")
        try:
            yield text
        finally:
            text.detach()  # flushes, and leaves the closing to `atomic_bytes`


def discard_partials(paths: Iterable[Path]) -> None:
    """Remove what killed writers of these files have left. None may still be at work."""
    targets = [path.resolve() for path in paths]
    prefixes = set(map(_partial_prefix, targets))
    for folder in {target.parent for target in targets}:
        for partial in folder.glob(".*.????????.partial"):
            if str(partial).rsplit(".", 2)[0] in prefixes:
                partial.unlink(missing_ok=True)


@contextmanager
def _open_file(path: StrPath) -> Iterator[BinaryIO]:
    with atomic_path(path) as partial, partial.open("wb") as stream:
        yield stream


@contextmanager
def _open_stream(path: StrPath) -> Iterator[BinaryIO]:
    if path == "-":
        with _naming_full_disk("standard output"), _open_stdout() as stream:
            yield stream
    else:
        # Appending, so that /dev/stdout does not empty a file that the shell opened with >>.
        with _naming_full_disk(path), Path(path).open("ab") as stream:
            yield stream


def _open_stdout() -> AbstractContextManager[BinaryIO]:
    buffer = getattr(sys.stdout, "buffer", None)
    if buffer is None:
        raise CrfsegError("standard output is closed or takes no bytes: name an output file")
    sys.stdout.flush()
    # Python's own buffer retries a failed write at exit, and under -u it lets a short one pass.
    if isinstance(getattr(buffer, "raw", buffer), io.FileIO):
        return open(buffer.fileno(), "wb", closefd=False)
    return nullcontext(buffer)


@contextmanager
def _naming_full_disk(name: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in DISK_FULL:
            raise CrfsegError(f"cannot write {name}: {error.strerror}") from error
        raise


def _check_existing(path: StrPath) -> None:
    if path == "-":
        return
    if Path(path).is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise CrfsegError(f"cannot write {os.fspath(path) or '.'}: it is a directory")
    if Path(path).exists() and not os.access(path, os.W_OK):
        raise CrfsegError(f"cannot write {path}: permission denied")


def _partial_prefix(target: Path) -> str:
    return str(target.with_name(f".{target.name[:50]}"))  # shortened, to leave room for the rest


def _create_partial(path: StrPath) -> Path:
    """A hidden file beside the target, with a name that nobody would take for a result."""
    target = Path(os.path.realpath(path))
    partial = Path(f"{_partial_prefix(target)}.{os.urandom(4).hex()}.partial")
    try:
        earlier = target.stat() if target.exists() else None
        partial.touch(0o600 if earlier else 0o666, exist_ok=False)
    except FileNotFoundError:
        raise CrfsegError(f"cannot write {path}: there is no folder {target.parent}") from None
    except OSError as error:
        raise CrfsegError(f"cannot write {path}: {error.strerror}") from error
    if earlier and sys.platform != "win32":
        # Only root may give a file away, and some file systems keep no owners or modes.
        for owner in ((-1, earlier.st_gid), (earlier.st_uid, -1)):
            with suppress(OSError):
                os.chown(partial, *owner)
        with suppress(OSError):
            partial.chmod(stat.S_IMODE(earlier.st_mode))
    return partial
