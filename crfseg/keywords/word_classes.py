"""The few classes of word that matter to a keyword. The ranker's weights depend on their order."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class WordClass(IntEnum):
    """A group of PKU's tags."""

    BREAK = 0  # no phrase crosses it, unless it is a compound
    NOUN = 1
    PERSON = 2
    PLACE = 3
    NAME = 4
    LATIN = 5
    VERBAL_NOUN = 6
    VERB = 7
    ADJECTIVE = 8
    MODIFIER = 9
    IDIOM = 10
    SUFFIX = 11


_TAGS = {
    WordClass.NOUN: "n an Ng s",
    WordClass.PERSON: "nr nrfg nrt",
    WordClass.PLACE: "ns",
    WordClass.NAME: "nt nz j nw",
    WordClass.LATIN: "nx eng",
    WordClass.VERBAL_NOUN: "vn",
    WordClass.VERB: "v Vg vd",
    WordClass.ADJECTIVE: "a ad Ag z",
    WordClass.MODIFIER: "b h",
    WordClass.IDIOM: "i l",
    WordClass.SUFFIX: "k",
}
_BY_TAG = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}


def word_classes(tags: Iterable[str]) -> NDArray[np.uint8]:
    return np.array([_BY_TAG.get(tag, WordClass.BREAK) for tag in tags], np.uint8)
