"""Reading text as people save it: any Chinese encoding, any line end, compressed or not."""

import io
import os
import re
import stat
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO, Literal, NamedTuple

from crfseg.corpus import FormatName, encodings
from crfseg.errors import CrfsegError
from crfseg.support import compression
from crfseg.support.paths import Paths, StrPath, listed, names_files
from crfseg.text.values import is_missing

MAX_LINE_LENGTH = 30_000_000
BLOCK_BYTES = 1 << 18
BOM = "\ufeff"

# A file, several files, or the lines themselves.
Texts = Paths | Iterable[str | Sequence[str] | Sequence[tuple[str, str]]]
EncodingErrors = Literal["strict", "replace"]


class Text(NamedTuple):
    """Lines that are yet to be read, what a message calls them, and their format if it is known."""

    name: str
    lines: Iterator[str]
    format: FormatName | None = None


def display_name(path: StrPath) -> str:
    """What a message calls this input."""
    return "standard input" if path == "-" else os.fspath(path)


def check_readable(path: StrPath) -> None:
    """Fail now if `path` cannot be read. It is not opened, which would disturb a named pipe."""
    if path == "-":
        if sys.stdin is None:
            raise CrfsegError("cannot read standard input: it is closed")
        return
    if not Path(path).exists():
        raise CrfsegError(f"cannot read {path}: no such file")
    if Path(path).is_dir():
        raise CrfsegError(f"cannot read {path}: it is a directory")
    if not os.access(path, os.R_OK):
        raise CrfsegError(f"cannot read {path}: permission denied")


def readable_paths(paths: Paths | None) -> list[StrPath]:
    """One path or several, all checked, as a list that no reader can mistake for content."""
    paths = listed(paths)
    for path in paths:
        check_readable(path)
    return [path if path == "-" else Path(path) for path in paths]


def read_texts(
    texts: Texts | None, encoding: str | None = None, errors: EncodingErrors | None = None
) -> list[Text]:
    """A text for each file, or one for lines in memory: strings, words or (word, tag) pairs."""
    items = listed(texts)
    if isinstance(texts, str) or names_files(items):
        paths = readable_paths(items)
        return [Text(display_name(path), read_lines(path, encoding, errors)) for path in paths]
    return [Text("the text in memory", lines_in_memory(items), _format_in_memory(items))]


def _format_in_memory(items: list[Any]) -> FormatName | None:
    """The format that the items' type shows: pairs are tagged, whatever their tags look like."""
    tokens = (token for item in items if isinstance(item, list | tuple) for token in item)
    return None if isinstance(next(tokens, ""), str) else "tagged"


def lines_in_memory(items: Iterable[Any]) -> Iterator[str]:
    """The items as lines. A missing value is a blank line, and a string may hold several."""
    for place, item in enumerate(items):
        if isinstance(item, str):
            yield from re.split(r"\r\n?|\n", item.rstrip("\r\n"))
            continue
        try:
            yield "" if is_missing(item) else " ".join(map(_written, item))
        except (TypeError, ValueError):
            raise TypeError(
                f"expected a str, words or (word, tag) pairs at index {place}, not {item!r:.60}"
            ) from None


def _written(token: str | tuple[str, str]) -> str:
    if isinstance(token, str):
        return token
    word, tag = token
    return " ".join("/".join([part, tag]) for part in word.split())


def read_lines(
    path: StrPath, encoding: str | None = None, errors: EncodingErrors | None = None
) -> Iterator[str]:
    """The lines of a file, without their ends. "-" is standard input.

    With `errors` "replace", what cannot be decoded becomes U+FFFD, and a `UnicodeWarning` at the
    end says how often.
    """
    for block in read_blocks(path, encoding, errors=errors):
        yield from block.split("\n")[:-1]


def read_blocks(
    path: StrPath,
    encoding: str | None = None,
    on_read: Callable[[int], object] | None = None,
    errors: EncodingErrors | None = None,
    *,
    keep_line_ends: bool = False,
) -> Iterator[str]:
    r"""The text of a file in blocks of whole lines, each line ending in "\n".

    A pipe's lines are given as soon as they arrive. `on_read` is told how many more bytes of
    the file, as stored, have been read. `errors` is None for a caller that offers no choice.
    With `keep_line_ends`, a line may end in "\r\n" or "\r" too.
    """
    if errors not in (None, "strict", "replace"):
        raise CrfsegError(f"`encoding_errors` must be strict or replace, not {errors!r}")
    name, text_file = display_name(path), _TextFile(path, encoding, on_read, errors == "replace")
    pieces = _without_bom(text_file.pieces())
    line_number = 1
    unfinished: list[str] = []
    length = 0
    try:
        for text in pieces if keep_line_ends else _with_plain_line_ends(pieces):
            end = "\r" if keep_line_ends and "\n" not in text and "\r" in text[:-1] else "\n"
            first_end, last_end = text.find(end), text.rfind(end, 0, len(text) - (end == "\r")) + 1
            length += first_end if last_end else len(text)
            if length > MAX_LINE_LENGTH:
                raise CrfsegError(
                    f"{name}, line {line_number}: "
                    f"longer than the limit of {MAX_LINE_LENGTH:,} characters"
                )
            if last_end:
                block = "".join([*unfinished, text[:last_end]])
                unfinished, length = [], len(text) - last_end
                line_number += text.count(end)
                yield block
            unfinished.append(text[last_end:])
    except encodings.UnsureEncoding as error:
        raise CrfsegError(
            f"{name}: cannot tell its encoding, which may be {error}; name it with `encoding`"
        ) from None
    except UnicodeError as error:
        advice = ", or set `encoding_errors` to replace" if errors else ""
        raise CrfsegError(
            f"{name}, line {line_number}: not valid {text_file.encoding_name}; "
            f"if the file has another encoding, name it with `encoding`{advice}"
        ) from error
    except compression.ERRORS as error:
        reason = getattr(error, "strerror", None) or error
        raise CrfsegError(f"cannot read {name}: {reason}") from error
    if length:
        yield "".join([*unfinished, "\n"])
    if count := text_file.replaced:
        places = "1 place" if count == 1 else f"{count:,} places"
        message = f"{name}: replaced bytes that are not {text_file.encoding_name} in {places}"
        warnings.warn(message, UnicodeWarning, stacklevel=2)


def _without_bom(pieces: Iterator[str]) -> Iterator[str]:
    pieces = filter(None, pieces)
    yield next(pieces, "").removeprefix(BOM)
    yield from pieces


def _with_plain_line_ends(pieces: Iterator[str]) -> Iterator[str]:
    # io's translation holds a final "\r" back to see what follows, which would stall a pipe.
    skipped = ""
    for piece in pieces:
        text = piece.removeprefix(skipped)
        skipped = "\n" if piece.endswith("\r") else ""
        yield text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class _TextFile:
    """A file as it is decoded. Its `encoding` is None until the file shows it."""

    def __init__(
        self,
        path: StrPath,
        encoding: str | None,
        on_read: Callable[[int], object] | None,
        replace: bool,
    ) -> None:
        self.path, self.encoding, self.on_read, self.replace = path, encoding, on_read, replace
        self.replaced = 0

    @property
    def encoding_name(self) -> str:
        return (self.encoding or "utf-8").upper().removesuffix("-SIG")

    def pieces(self) -> Iterator[str]:
        """The text up to the first bad byte and then a UnicodeError, unless those are replaced."""
        for text in self._decoded():
            if encodings.BAD not in text:
                yield text
            elif self.replace:
                self.replaced += text.count(encodings.BAD)
                yield text.replace(encodings.BAD, "\ufffd")
            else:
                yield text.partition(encodings.BAD)[0]
                raise UnicodeError

    def _decoded(self) -> Iterator[str]:
        check_readable(self.path)
        with (
            nullcontext(sys.stdin.buffer)
            if self.path == "-"
            else Path(self.path).open("rb") as stored,
            compression.by_suffix(self.path, stored, "rb") as stream,
        ):
            is_file, is_start = _is_regular(stored), True
            # From a file, a whole block; from a pipe, whatever has arrived.
            read = stream.read if is_file else stream.read1
            position = stored.tell() if is_file else 0
            decoder = encodings.decoder(self.encoding or "utf-8")
            while data := read(BLOCK_BYTES):
                # ASCII is the same in every candidate, so the choice can wait until it ends.
                if not self.encoding and is_file and not data.isascii():
                    data += read(encodings.SAMPLE_BYTES)
                    self.encoding = encodings.detect(data, is_start)
                    decoder = encodings.decoder(self.encoding)
                is_start = False
                yield decoder.decode(data)
                if self.on_read:
                    count = stored.tell() - position if is_file else len(data)
                    position += count
                    self.on_read(count)
            yield decoder.decode(b"", final=True)


def _is_regular(stream: BinaryIO) -> bool:
    """Whether the stream is a file. `seekable` will not do: on Windows it is true of a pipe."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except io.UnsupportedOperation:  # bytes in memory
        return stream.seekable()
