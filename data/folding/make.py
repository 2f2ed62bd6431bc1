"""Writes crfseg/bundled/folding.model, the default folding, from Unicode's and OpenCC's data."""

import sys
import unicodedata
from importlib.metadata import version

import numpy as np
import opencc

from crfseg import bundled
from crfseg.modelfile import write_model
from crfseg.modelfile.provenance import provenance

PLACEHOLDER = "\ufffd"
# Forms that play the same part, but that differ by script or typist in ways OpenCC leaves alone.
SAME_PART = dict(
    zip("「」『』〇•‧・─―妳祂牠瞭甦暱顎薰彷藉", "“”‘’○···——你他它了苏昵颚熏仿借", strict=True)
)
# Taiwan's and Hong Kong's variants first, since they lead to the standard traditional form.
CONVERTERS = [opencc.OpenCC(name) for name in ("tw2s", "hk2s", "t2s")]


def step(char: str) -> str:
    category = unicodedata.category(char)
    if category in ("Cc", "Cs") or char.isspace():
        return PLACEHOLDER
    if category == "Nd":
        return "0"
    if category in ("Lu", "Ll", "Lt"):
        return "a"
    if char in SAME_PART:
        return SAME_PART[char]
    name = unicodedata.name(char, "")
    form = unicodedata.decomposition(char).startswith(("<wide>", "<narrow>", "<small>"))
    if form or name.startswith(("CJK COMPATIBILITY IDEOGRAPH", "KANGXI RADICAL")):
        plain = unicodedata.normalize("NFKC", char)
        return plain if len(plain) == 1 else char
    if name.startswith("CJK UNIFIED"):
        simplified = (converter.convert(char) for converter in CONVERTERS)
        return next((other for other in simplified if other != char and len(other) == 1), char)
    return char


def fold(char: str) -> str:
    """Step until nothing changes, so that folding twice is folding once."""
    seen = [char]
    while (following := step(seen[-1])) not in seen:
        seen.append(following)
    return min(seen[seen.index(following) :])


if __name__ == "__main__":
    pairs = [(code, ord(fold(chr(code)))) for code in range(sys.maxunicode + 1)]
    changed = np.array([pair for pair in pairs if pair[0] != pair[1]], np.uint32)
    versions = {"unicodedata": unicodedata.unidata_version, "opencc": version("opencc")}
    header = {"provenance": provenance("data/folding/make.py", **versions)}
    write_model(bundled.FOLDING, "folding", header, {"pairs": changed})
