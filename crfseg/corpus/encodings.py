"""From bytes to text: which of Python's codecs a file needs, and what it cannot decode."""

import codecs
import re
from contextlib import suppress

from crfseg.errors import CrfsegError

SAMPLE_BYTES = 200_000
# What `decoder` puts where it cannot decode. A lone surrogate is in no valid text.
BAD = "\udfff"

# Damaged UTF-8 and Latin-1 can be legal GB18030, but as gibberish that scores below this.
MIN_CONFIDENCE = 0.005
# On short samples of the Bakeoff's corpora, chardet was wrong only with a smaller lead than
# this, or with fewer characters.
MIN_LEAD, MIN_CHARACTERS = 3, 4
# The share of its non-ASCII bytes that a file may have wrong, and still be in an encoding.
MAX_DAMAGE, MAX_UTF8_DAMAGE = 0.02, 0.25
# A longer file may have one wrong whatever its size. So few can be valid by chance.
SHORT_BYTES = 16

_ASCII = bytes(range(128))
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
    """What a file could be, where nothing says which."""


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
    size = len(sample.translate(None, _ASCII))
    text = decoder("utf-8").decode(sample, len(sample) < SAMPLE_BYTES)
    damage = len(sample) - len(text.replace(BAD, "").encode())
    if not damage and _is_also_gbk(text, size):
        raise UnsureEncoding("utf-8", "gbk")
    # chardet would say UTF-8 too, but loading it takes as long as the rest of the start-up.
    if not damage or (damage <= MAX_UTF8_DAMAGE * size and re.search("[一-鿿]", text)):
        return "utf-8"
    big5 = min(_OTHER_BIG5, key=lambda table: sample.decode(table, "replace").count("\ufffd"))
    scores = {
        encoding: score
        for encoding, known_as in (("gb18030", "gb18030"), (big5, "big5hkscs"))
        if (score := _confidence(sample, size, encoding, known_as)) is not None
    }
    if not any(scores.values()) and b"\0" in data:
        raise UnsureEncoding("UTF-16 without a BOM", "a binary format, which must be saved as text")
    if not scores:
        return "utf-8"  # whose error then names the first line that is not
    best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    is_short = len(sample.strip()) < 2 * MIN_CHARACTERS
    is_close = others and (is_short or scores[best] < MIN_LEAD * scores[others[0]])
    if is_close or scores[best] < MIN_CONFIDENCE:
        raise UnsureEncoding(*scores)
    return best


def _confidence(sample: bytes, size: int, encoding: str, known_as: str) -> float | None:
    """chardet's, for the sample without its few stray bytes, any one of which would defeat it."""
    import chardet

    text = decoder(encoding).decode(sample, len(sample) < SAMPLE_BYTES)
    if text.count(BAD) > MAX_DAMAGE * size + (size > SHORT_BYTES):
        return None
    clean = text.encode(known_as, "ignore")
    guess = chardet.detect(clean, include_encodings=["utf-8", known_as], no_match_encoding="utf-8")
    return 0.0 if (guess["encoding"] or "utf-8") == "utf-8" else guess["confidence"]


def _is_also_gbk(text: str, size: int) -> bool:
    """One word in GBK can be valid UTF-8: 学习 is ѧϰ. No Chinese text is a few such letters."""
    if 4 <= size <= SHORT_BYTES:
        with suppress(UnicodeError):
            text.encode().decode("gb2312")
            return all(len(character.encode()) == 2 for character in text.split()[0])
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
