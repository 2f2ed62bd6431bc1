"""Writes crfseg/bundled/characters.model from the Unicode data in `regex` and `unicodedata`."""

import sys
import unicodedata

import numpy as np
import regex

from crfseg import bundled
from crfseg.modelfile import write_model
from crfseg.modelfile.provenance import provenance
from crfseg.text.characters import Category

EVERY_CHARACTER = "".join(map(chr, range(sys.maxunicode + 1)))

# Later lines win. What no line matches is punctuation.
PATTERNS = [
    (Category.SYMBOL, r"[-+.:@－＋＠−±]"),
    (Category.LETTER, r"[\p{L}\p{Nl}\p{Mc}]"),
    (
        Category.SYLLABLE,
        r"[\p{L}&&[\p{scx=Hira}\p{scx=Kana}\p{Hangul}\p{Bopomofo}\p{Line_Break=SA}]]",
    ),
    (Category.SYLLABLE, r"\p{GCB=V}"),
    (Category.HAN, r"[\p{Han}\p{Ideographic}○]"),
    (Category.DIGIT, r"\p{Nd}"),
    (
        Category.INDEX,
        r"[\p{No}&&[\p{Decomposition_Type=Super}\p{Decomposition_Type=Sub}]&&\P{scx=Han}]",
    ),
    (Category.MIDDLE_DOT, r"[·•‧・･]"),
    (Category.LONG_MARK, r"[—―─…⋯]"),
    (Category.PUNCTUATION, r"[\p{Default_Ignorable_Code_Point}&&\p{GCB=Other}]"),
    (Category.PICTOGRAPH, r"\p{Extended_Pictographic}"),
    (Category.FLAG_HALF, r"\p{GCB=Regional_Indicator}"),
    (Category.PREFIX, r"\p{GCB=Prepend}"),
    (Category.MARK, r"[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]"),
]
# The scripts of syllables, but for kana, which is all the rest.
SCRIPTS = [
    r"[\p{Hangul}\p{GCB=V}]",
    r"\p{Bopomofo}",
    *(rf"\p{{Script={name}}}" for name in ["Thai", "Lao", "Khmer", "Myanmar", "Ahom"]),
    *(rf"\p{{Script={name}}}" for name in ["Tai_Le", "New_Tai_Lue", "Tai_Tham", "Tai_Viet"]),
]
# Signs that play an ASCII sign's part in words and numbers, though Unicode does not equate them.
SAME_PART = dict(zip("∶−‐‑’‰‱٪±٫٬", ":---'%%%+.,", strict=True))


def categories():
    table = np.full(len(EVERY_CHARACTER), Category.PUNCTUATION, np.uint8)
    for category, pattern in PATTERNS:
        for match in regex.finditer(f"(?V1){pattern}+", EVERY_CHARACTER):
            table[match.start() : match.end()] = category
    table[[ord(char) for char in EVERY_CHARACTER if char.isspace()]] = Category.SPACE
    return table


def script_runs():
    return [
        (*match.span(), number)
        for number, pattern in enumerate(SCRIPTS, 1)
        for match in regex.finditer(f"{pattern}+", EVERY_CHARACTER)
    ]


def narrow(char):
    if unicodedata.decomposition(char).startswith(("<wide>", "<small>")):
        plain = unicodedata.normalize("NFKC", char)
        return plain if len(plain) == 1 else char
    return char


def ascii_form(char):
    return SAME_PART.get(char) or narrow(char)


def without_case(char):
    plain = " " if unicodedata.category(char) == "Zs" else narrow(char)
    return next((form for form in (plain.casefold(), plain.lower()) if len(form) == 1), plain)


def pairs(characters, change):
    return np.array([(ord(char), ord(change(char))) for char in characters], np.uint32)


if __name__ == "__main__":
    table = categories()
    starts = np.flatnonzero(np.diff(table, prepend=255))
    tables = {
        "run_kinds": table[starts],
        "run_lengths": np.diff(starts, append=len(table)).astype(np.int32),
        "ascii_forms": pairs((c for c in EVERY_CHARACTER if ascii_form(c).isascii()), ascii_form),
        "script_runs": script_runs(),
        "viramas": [ord(char) for char in regex.findall(r"\p{InCB=Linker}", EVERY_CHARACTER)],
        "case_pairs": pairs((c for c in EVERY_CHARACTER if without_case(c) != c), without_case),
    }
    versions = {"unicodedata": unicodedata.unidata_version, "regex": regex.__version__}
    header = {"provenance": provenance("data/characters/make.py", **versions)}
    write_model(bundled.CHARACTERS, "characters", header, tables)
