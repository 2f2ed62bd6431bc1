"""Character classes, for the `class` template."""

import sys
import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from crfseg.text.folding import PAD

_BY_CATEGORY = {"Nd": "D", "Ll": "L", "Lo": "H", "P": "P", "S": "S"}
_BY_CHARACTER = {
    **dict.fromkeys("○零一二两三四五六七八九十百千万亿", "N"),
    **dict.fromkeys("年月日时分秒", "T"),
    PAD: PAD,
}


@cache
def class_table() -> NDArray[np.uint8]:
    """The class of each folded code point, as an ASCII letter.

    Digit, Letter, Han (and other uncased scripts), Numeral, Time unit, Punctuation, Symbol, Other.
    """

    def classify(char: str) -> str:
        category = unicodedata.category(char)
        return _BY_CHARACTER.get(char) or _BY_CATEGORY.get(
            category, _BY_CATEGORY.get(category[0], "O")
        )

    letters = "".join(classify(chr(code)) for code in range(sys.maxunicode + 1))
    return np.frombuffer(letters.encode(), np.uint8)
