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


def raw_texts() -> Iterator[str]:
    """The unlabelled text, a domain at a time. A large domain gives lines from all over it."""
    for path in sorted(DATA.glob("raw*/*.txt.xz")):
        if not path.name.startswith(LEFT_OUT):
            lines = list(read_lines(path, "utf-8"))
            yield "\n".join(lines[:: max(round(sum(map(len, lines)) / CHARACTERS_PER_DOMAIN), 1)])
