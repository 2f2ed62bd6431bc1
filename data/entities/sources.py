"""The recipe, and the text and lists that it names."""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

from crfseg.corpus.files import read_lines
from crfseg.corpus.wordlists import read_word_lists
from data.sources import DATA, listed, raw_text

FOLDER = Path(__file__).parent
RECIPE = tomllib.loads((FOLDER / "recipe.toml").read_text("utf-8"))


def raw_lines(name: str, characters: int) -> list[str]:
    """About so many characters, from all over a file."""
    return _lines(name)[:: max(round(sum(map(len, _lines(name))) / characters), 1)]


@cache
def _lines(name: str) -> list[str]:
    return raw_text(DATA / f"{name}.txt.xz").split("\n")


@cache
def word_lists() -> dict[str, set[str]]:
    """The words of each group of lists."""
    lists = {group: listed(*names) for group, names in RECIPE["lists"].items()}
    return lists | {"common": lists["common"] - lists["proper"]}


@cache
def known_names() -> dict[str, set[str]]:
    """The words of names.txt, and the tagger's organisations, by kind."""
    names: dict[str, set[str]] = defaultdict(set)
    for line in read_lines(FOLDER / "names.txt", "utf-8"):
        if line and not line.startswith("#"):
            kind, *words = line.split()
            names[kind].update(words)
    tagged = read_word_lists(FOLDER.parent / "tagger/organisations.txt").words
    names["organisation"] |= set(tagged) - names["either"]
    return names
