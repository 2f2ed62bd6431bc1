"""Word lists with counts: `word count [tag]`, in columns parted by spaces, commas or semicolons."""

import re
from collections.abc import Collection, Iterable

from crfseg.corpus.files import BOM
from crfseg.errors import CrfsegError

# The word is matched greedily, so that in `1,000 5` it is 1,000.
_ENTRY = re.compile(r'\s*"?(\S{0,255}[^\s,;"]|\S)[\s,;"]+(\d{1,18})(?:\.\d+)?(?![^\s,;"])(.*)')
_SEPARATOR = re.compile(r"[\s,;]")
_TAG = re.compile(r'[\s,;"]*(?:[A-Za-z]\w*[\s,;"]*)?')


def is_counted(lines: Iterable[str]) -> bool:
    """Whether most of the lines that are not blank are a word, its count and at most a tag."""
    matches = [_ENTRY.match(line) for line in lines if line.strip()]
    return 2 * sum(bool(match and _TAG.fullmatch(match[3])) for match in matches) > len(matches)


def word_counts(lines: Iterable[str], default: int) -> dict[str, int]:
    """The word that starts each line, with its count, or with `default` if it is given none."""
    counts = {}
    for line in lines:
        line = line.removeprefix(BOM)
        if match := _ENTRY.match(line):
            counts[match[1]] = int(match[2])
        elif fields := line.split():
            counts.setdefault(fields[0].strip(',;"') or fields[0], default)
    return counts


def check_columns(words: Collection[str], name: str) -> None:
    """Refuse a list whose columns were not understood, so that rows were taken for words."""
    rows = list(filter(_SEPARATOR.search, words))
    if len(rows) > 1 and 2 * len(rows) > len(words):
        raise CrfsegError(
            f"{name}: expected a word first on each line, then at most a whole count and a tag, "
            f"but found the like of {rows[-1][:40]!r}"
        )
