"""How many words `unwrap` gives back to wrapped text, and how many lines it joins in other text.

    python benchmarks/unwrap.py

A word is given back if the default model cuts it, at the same place, as in the text before it was
wrapped. The texts are looked for in $CRFSEG_DATA.
"""

import re
import time
from collections.abc import Callable, Iterator
from itertools import accumulate, islice, pairwise
from unicodedata import east_asian_width

from processes import DATA

import crfseg
from crfseg.corpus.files import read_lines
from crfseg.recipes.tables import markdown_table

LINES = 1500
PROSE = {
    "News": "icwb2-data/testing/pku_test.utf8",
    "Finance": "raw-modern/news_2023_finance.txt.xz",
    "Fiction": "raw/literature_modern.txt.xz",
    "Law": "raw/law.txt.xz",
    "Patents": "raw/patent.txt.xz",
    "Computing": "raw/computing.txt.xz",
}


def by_characters(line: str, width: int) -> Iterator[str]:
    return (line[start : start + width] for start in range(0, len(line), width))


def by_columns(line: str, width: int) -> Iterator[str]:
    """As a mail program does it: Latin words stay whole, and punctuation starts no line."""
    row, used = "", 0
    for piece in re.findall(r"(?:[!-~]+|.)[，。、；：！？”）》]*", line):
        columns = sum(1 + (east_asian_width(char) in "WFA") for char in piece)
        if row and used + columns > width:
            yield row
            row, used = "", 0
        if row or not piece.isspace():
            row, used = row + piece, used + columns
    yield row


WRAPS: dict[str, tuple[Callable[[str, int], Iterator[str]], int]] = {
    "20 characters": (by_characters, 20),
    "40 characters": (by_characters, 40),
    "72 columns": (by_columns, 72),
}


def spans(text: str) -> set[tuple[int, int]]:
    sizes = (len("".join(word.split())) for word in crfseg.cut(text) if word.strip())
    return set(pairwise(accumulate(sizes, initial=0)))


def given_back(name: str) -> list[str]:
    lines = list(islice(read_lines(DATA / PROSE[name]), LINES))
    words, row = spans("\n".join(lines)), [name]
    for wrap, width in WRAPS.values():
        wrapped = "\n".join(piece for line in lines for piece in wrap(line, width))
        shares = (
            len(spans(text) & words) / len(words) for text in (wrapped, crfseg.unwrap(wrapped))
        )
        row.append(" → ".join(f"{100 * share:.2f}" for share in shares))
    return row


def main() -> None:
    print(markdown_table(["Words, %", *WRAPS], list(map(given_back, PROSE))), end="\n\n")
    rows = []
    for path in sorted(DATA.glob("raw*/*.txt.xz")):
        text = "\n".join(islice(read_lines(path), 2 * LINES))
        began = time.process_time()
        joined = text.count("\n") - crfseg.unwrap(text).count("\n")
        speed = len(text) / (time.process_time() - began) / 1e6
        rows.append([path.name, str(text.count("\n") + 1), str(joined), f"{speed:.1f}"])
    print(markdown_table(["Never wrapped", "Lines", "Joined", "Million characters a second"], rows))


if __name__ == "__main__":
    main()
