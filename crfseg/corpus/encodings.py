"""From bytes to text: which of Python's codecs a file needs, and what it cannot decode."""

import codecs
import re
from contextlib import suppress

from crfseg.errors import CrfsegError

SAMPLE_BYTES = 200_000
# What `decoder` puts where it cannot decode. A lone surrogate is in no valid text.
BAD = "\udfff"

# chardet gives up at one stray byte, so it is shown no more than it needs.
_CHARDET_BYTES = 8000
# On samples of the Bakeoff's corpora, chardet erred only below this confidence, with a smaller
# lead over its second choice, or on fewer bytes.
_MIN_CONFIDENCE, _MIN_LEAD, _MIN_BYTES = 0.02, 3, 8
# So few bytes outside ASCII can be valid UTF-8 by chance.
_CHANCE_BYTES = 16

_ASCII = bytes(range(128))
# The euro sign, as Windows adds it to GBK and to Big5. chardet's tables lack it.
_EURO = re.compile(rb"\x80|\xa3\xe1")
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16's, with which it starts
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# What Windows writes as the byte 0x80, which none of Python's tables has.
_BYTE_80 = {"gbk": "€", "gb18030": "€", "cp950": "\x80", "big5hkscs": "\x80"}
_OTHER_BIG5 = {"cp950": "big5hkscs", "big5hkscs": "cp950"}


class UnsureEncoding(Exception):
    """A file does not show its encoding. The argument says what it may be."""


def decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # also refuses codecs that are not for text, such as hex
        return codecs.getincrementaldecoder(encoding)("crfseg")
    except (LookupError, ValueError):
        raise CrfsegError(f"unknown encoding {encoding!r}") from None


def detect(data: bytes, is_start: bool) -> str:
    """The encoding of a file, from the block that has its first byte outside ASCII."""
    for bom, encoding in _BOMS.items():
        if is_start and data.startswith(bom):
            return encoding
    sample = data.lstrip(_ASCII)[:SAMPLE_BYTES]
    valid, bad, _ = decoder("utf-8").decode(sample, len(sample) < SAMPLE_BYTES).partition(BAD)
    size = len(valid.encode().translate(None, _ASCII))
    if not bad and size <= _CHANCE_BYTES and _is_also_gbk(valid):
        raise UnsureEncoding("utf-8 or gbk")
    # chardet would say UTF-8 too, but loading it takes as long as the rest of the start-up.
    return "utf-8" if not bad or size > _CHANCE_BYTES else _legacy_encoding(sample)


def _legacy_encoding(sample: bytes) -> str:
    import chardet

    evidence = b"\n".join(run for run in sample.split() if not (run.isascii() or _EURO.search(run)))
    best, *others = chardet.detect_all(
        evidence,
        ignore_threshold=True,
        max_bytes=_CHARDET_BYTES,
        compat_names=False,
        include_encodings=["gb18030", "big5hkscs"],
        no_match_encoding=None,
        empty_input_encoding=None,
    )
    if not best["encoding"] and b"\0" in sample:
        raise UnsureEncoding("UTF-16 without a BOM, or a binary format that must be saved as text")
    is_close = any(
        len(evidence) < _MIN_BYTES or best["confidence"] < _MIN_LEAD * other["confidence"]
        for other in others
    )
    if not best["encoding"] or best["confidence"] < _MIN_CONFIDENCE or is_close:
        raise UnsureEncoding("gb18030, big5, or utf-8 with stray bytes")
    if best["encoding"] == "gb18030":
        return "gb18030"
    # chardet has one name for the Big5 of Windows and that of Hong Kong.
    return min(_OTHER_BIG5, key=lambda table: sample.decode(table, "replace").count("\ufffd"))


def _is_also_gbk(text: str) -> bool:
    """Whether a short text in UTF-8 may be a word in GBK, as ѧϰ is 学习."""
    with suppress(UnicodeError):
        is_word = len(re.findall("[^\0-\x7f]", text.encode().decode("gb2312"))) > 1
        return is_word and all(len(character.encode()) == 2 for character in text.split()[0])
    return False


def _mark_bad(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    pair = error.object[error.start : error.start + 2]
    if pair.startswith(b"\x80") and error.encoding in _BYTE_80:
        return _BYTE_80[error.encoding], error.start + 1
    if error.encoding in _OTHER_BIG5:
        with suppress(UnicodeDecodeError):
            return pair.decode(_OTHER_BIG5[error.encoding]), error.start + 2
    return BAD, error.end


codecs.register_error("crfseg", _mark_bad)
