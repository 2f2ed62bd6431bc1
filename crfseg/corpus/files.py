"""Reading text as people save it: any Chinese encoding, any line end, compressed or not."""

import codecs
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple, cast

from crfseg.corpus import compression
from crfseg.errors import CrfsegError
from crfseg.support.paths import Paths, StrPath, listed, names_files

MAX_LINE_LENGTH = 30_000_000
BLOCK_BYTES = 1 << 18
SAMPLE_BYTES = 200_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030", "big5hkscs")
# Damaged UTF-8 and Latin-1 can be legal GB18030, but as gibberish that scores below this.
MIN_CONFIDENCE = 0.005
BOM = "\ufeff"

# A file, several files, or the lines themselves.
Texts = Paths | Iterable[str | Sequence[str] | Sequence[tuple[str, str]]]


class Text(NamedTuple):
    """Lines that are yet to be read, and what a message calls them."""

    name: str
    lines: Iterator[str]
    is_file: bool


def display_name(path: StrPath) -> str:
    """What a message calls this input."""
    return "standard input" if path == "-" else os.fspath(path)


def check_readable(path: StrPath) -> None:
    """Fail now if `path` cannot be read. It is not opened, which would disturb a named pipe."""
    if path == "-":
        return
    if not Path(path).exists():
        raise CrfsegError(f"cannot read {path}: no such file")
    if Path(path).is_dir():
        raise CrfsegError(f"cannot read {path}: it is a directory")
    if not os.access(path, os.R_OK):
        raise CrfsegError(f"cannot read {path}: permission denied")


def readable_paths(paths: Paths | None) -> list[StrPath]:
    """One path or several as a list, all checked before any is read."""
    paths = listed(paths)
    for path in paths:
        check_readable(path)
    return paths


def read_texts(texts: Texts | None, encoding: str | None = None) -> list[Text]:
    """A text for each file, or one for lines in memory: strings, words or (word, tag) pairs."""
    items: list[Any] = listed(cast(Paths, texts))
    if names_files(items[:1]) or (len(items) == 1 and isinstance(items[0], str)):
        return [Text(display_name(p), read_lines(p, encoding), True) for p in readable_paths(items)]
    return [Text("the text in memory", map(_as_line, items), False)]


def _as_line(sentence: str | Iterable[str | tuple[str, str]]) -> str:
    if isinstance(sentence, str):
        return sentence
    return " ".join(word if isinstance(word, str) else "/".join(word) for word in sentence)


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, without their ends. "-" is standard input."""
    for block in read_blocks(path, encoding):
        yield from block.split("\n")[:-1]


def read_blocks(
    path: StrPath, encoding: str | None = None, on_read: Callable[[int], object] | None = None
) -> Iterator[str]:
    r"""The text of a file in blocks of whole lines, each line ending in "\n".

    A pipe's lines are given as soon as they arrive. `on_read` is told how many more bytes of
    the file, as stored, have been read.
    """
    line_number = 1
    unfinished: list[str] = []
    length = 0
    try:
        for text in _with_plain_line_ends(_read_text(path, encoding, on_read)):
            first_end, last_end = text.find("\n"), text.rfind("\n") + 1
            length += first_end if last_end else len(text)
            if length > MAX_LINE_LENGTH:
                raise CrfsegError(
                    f"{display_name(path)}, line {line_number}: "
                    f"longer than the limit of {MAX_LINE_LENGTH:,} characters"
                )
            if last_end:
                block = "".join([*unfinished, text[:last_end]])
                unfinished, length = [], len(text) - last_end
                line_number += text.count("\n")
                yield block
            unfinished.append(text[last_end:])
    except UnicodeError as error:
        raise CrfsegError(
            f"{display_name(path)}, line {line_number}: not valid {error}; "
            "if the file has another encoding, name it with `encoding`"
        ) from error
    except compression.ERRORS as error:
        reason = getattr(error, "strerror", None) or error
        raise CrfsegError(f"cannot read {display_name(path)}: {reason}") from error
    if length:
        yield "".join([*unfinished, "\n"])


def _with_plain_line_ends(pieces: Iterator[str]) -> Iterator[str]:
    # io's translation holds a final "\r" back to see what follows, which would stall a pipe.
    skipped = BOM
    for piece in filter(None, pieces):
        text = piece.removeprefix(skipped)
        skipped = "\n" if piece.endswith("\r") else ""
        yield text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _read_text(
    path: StrPath, encoding: str | None, on_read: Callable[[int], object] | None
) -> Iterator[str]:
    """Decoded pieces up to the first bad byte, then a UnicodeError that names the encoding."""
    check_readable(path)
    with (
        nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stored,
        compression.by_suffix(path, stored, "rb") as stream,
    ):
        is_file = stored.seekable() and not stored.isatty()
        # From a file, a whole block; from a pipe, whatever has arrived.
        read = stream.read if is_file else stream.read1
        position = stored.tell() if is_file else 0
        decoder = _decoder(encoding or "utf-8")
        while data := read(BLOCK_BYTES):
            # ASCII is the same in every candidate, so the choice can wait until it ends.
            if not encoding and is_file and not data.isascii():
                data += read(SAMPLE_BYTES)
                encoding = _detect_encoding(data)
                decoder = _decoder(encoding)
            yield from _decode(decoder, data, encoding)
            if on_read:
                count = stored.tell() - position if is_file else len(data)
                position += count
                on_read(count)
        yield from _decode(decoder, b"", encoding)


def _decode(decoder: codecs.IncrementalDecoder, data: bytes, encoding: str | None) -> Iterator[str]:
    _, mode = decoder.getstate()
    try:
        yield decoder.decode(data, final=not data)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            decoder.setstate((b"", mode))
            yield decoder.decode(error.object[: error.start])
        raise UnicodeError((encoding or "utf-8").upper().removesuffix("-SIG")) from error


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # also refuses codecs that are not for text, such as hex
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise CrfsegError(f"unknown encoding {encoding!r}") from None


def _detect_encoding(data: bytes) -> str:
    # One ASCII byte stays, so that a stray FF FE after it is not taken for a byte order mark.
    start = max(0, len(data) - len(data.lstrip(bytes(range(128)))) - 1)
    sample = data[start : start + SAMPLE_BYTES]
    # chardet would say UTF-8 too, but loading it takes as long as the rest of the start-up.
    with suppress(UnicodeDecodeError):
        codecs.utf_8_decode(sample, "strict", len(sample) < SAMPLE_BYTES)
        return "utf-8"
    import chardet

    guess = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding="utf-8")
    return (
        guess["encoding"]
        if guess["encoding"] and guess["confidence"] >= MIN_CONFIDENCE
        else "utf-8"
    )
