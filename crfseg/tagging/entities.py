"""Persons, places and organisations, as runs of tagged words.

Each word gets one letter for the part that it can play in a name. A Chinese name of several words
starts with a proper noun or a scope and ends with a word for its kind, so a pattern finds the runs.
"""

import re
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from crfseg.errors import CrfsegError
from crfseg.tagging import name_words
from crfseg.tagging.tagger import Tagger
from crfseg.text.folding import Folding

# P a person        p a surname alone     L a place           O an organisation
# N another proper noun                   A a place's short form: 美
# S a scope: 全国                         B a body: 委员会
# b a body that a place alone seldom names: 公司
# F a feature: 机场                       T a tier: 省
# m a modifier      v a verb              1 a numeral         Q 届 or 次        - a dash
_NAME = re.compile(
    r"""
    (?P<organisation>
        (?: (?:1Q)? [LAS] (?:-?[LAT]){0,3}          # from a place or a scope
            (?: (?:[mNPSLFT]|1Q){0,5} v? [BO] | (?:[mNPSF]|v(?=m)){1,5} v? b )
          | (?: N{1,2} | P(?=m?[Bb]) ) [mNL]{0,3} [Bb]      # from another proper noun
          | T [BO]
          | O (?: S(?![mSTBOb]) )?
        )
        (?: (?:[mSL]|1Q){0,3} B | O | b ){0,2}      # and its branches
        (?!F)
    )
    | (?P<place> L (?: [mBT]{0,2} F | T )? | [NPA] F | A )
    | (?P<person> p?P | pp? )
    """,
    re.VERBOSE,
)
_UNANCHORED = re.compile("(?:m{3,4}|[mv]{1,2})[Bb]")
_COMPANY = re.compile("[^有股]{2}.*有限(?:[责責]任)?公司")


class Entity(NamedTuple):
    """A name in a text, which is `text[start:end]`. `kind` is person, place or organisation."""

    text: str
    start: int
    end: int
    kind: str


def find_entities(words: list[str], tagger: Tagger) -> list[Entity]:
    """The entities among the words of a text, in order."""
    if not has_pku_tags(tagger.names):
        raise CrfsegError(
            f"{tagger.file.path}: entities need a tagger with PKU's tags (nr, ns, nt)"
        )
    return entities_among(tagger.tag(words), tagger)


def has_pku_tags(tags: Container[str]) -> bool:
    return all(tag in tags for tag in ("n", "v", "a", "nr", "ns", "nt", "nz", "vn"))


def entity_runs(
    tagged: Sequence[tuple[str, str]], tagger: Tagger | None = None
) -> list[tuple[int, int, str]]:
    """The first word of each entity, the word after its last, and its kind.

    A name of common words, such as 招商 银行, is looked for only with a `tagger`.
    """

    def with_anchor(match: re.Match[str]) -> str:
        for first in range(match.start(), match.end() - 1):
            name = "".join(word for word, _ in tagged[first : match.end()])
            if tagger and _is_organisation(name, tagged[first][1], tagger):
                return match[0][: first - match.start()].ljust(len(match[0]) - 1, "N") + "B"
        return match[0]

    matches = _NAME.finditer(_UNANCHORED.sub(with_anchor, "".join(map(_role, tagged))))
    return [(*match.span(), str(match.lastgroup)) for match in matches]


def entities_among(tagged: Sequence[tuple[str, str]], tagger: Tagger | None = None) -> list[Entity]:
    """The entities of a text whose words have PKU's tags, in order."""
    if not (runs := entity_runs(tagged, tagger)):
        return []
    words = [word for word, _ in tagged]
    offsets = [0, *accumulate(map(len, words))]
    return [
        Entity("".join(words[first:last]), offsets[first], offsets[last], kind)
        for first, last, kind in runs
    ]


def _is_organisation(name: str, first_tag: str, tagger: Tagger) -> bool:
    if first_tag == "n" and _COMPANY.fullmatch(name):
        return True
    return tagger.knows(name) and tagger.tag([name])[0][1] == "nt"


@lru_cache(maxsize=1 << 16)
def _role(pair: tuple[str, str]) -> str:
    return name_words.role(Folding.default().fold(pair[0]), pair[1])
