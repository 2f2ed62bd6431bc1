"""Where the scripts in this folder find their data, and how they read it."""

import os
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from crfseg.corpus.files import read_lines

DATA = Path(os.environ.get("CRFSEG_DATA", "corpora"))
WORDS = DATA / "words"
JIEBA = Path(find_spec("jieba").origin).with_name("dict.txt")

# So that no domain outweighs the rest.
CHARACTERS_PER_DOMAIN = 5_000_000
# It may hold the articles on which keywords are scored.
LEFT_OUT = "essays_fudan"
# False names are counted in the first characters of these.
HELD_OUT = dict.fromkeys(["clinical_qa", "dermatology"], 210_000)


def raw_text(path: Path) -> str:
    """A file's text, less any start that is held out."""
    return "\n".join(read_lines(path, "utf-8"))[HELD_OUT.get(path.name.split(".")[0], 0) :]


def raw_domains() -> Iterator[tuple[str, str]]:
    """The name and the whole text of each domain of the unlabelled text."""
    for path in sorted(DATA.glob("raw*/*.txt.xz")):
        if (name := path.name.split(".")[0]) != LEFT_OUT:
            yield name, raw_text(path)


def raw_texts() -> Iterator[str]:
    """The unlabelled text, a domain at a time. A large domain gives lines from all over it."""
    for _, text in raw_domains():
        yield "\n".join(text.split("\n")[:: max(round(len(text) / CHARACTERS_PER_DOMAIN), 1)])


def listed(*names: str) -> set[str]:
    """The words of these open lists."""
    rows = (row for name in names for row in read_lines(WORDS / f"{name}.txt.xz", "utf-8"))
    return {row.split("\t")[0] for row in rows}


def jieba_tags() -> dict[str, str]:
    """The words of jieba's dictionary, from the rarest, with their tags."""
    rows = sorted(map(str.split, read_lines(JIEBA, "utf-8")), key=lambda row: int(row[1]))
    return {word: tag for word, _, tag in rows}
