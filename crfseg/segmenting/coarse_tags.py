"""Tags for coarse words."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from crfseg.segmenting.compound_list import compounds
from crfseg.tagging.entities import entity_runs, has_pku_tags
from crfseg.tagging.tagger import Tagger
from crfseg.text.dictionary import plain_form
from crfseg.text.gaps import CUT, cuts_between

_PERSON = "nr"
# The tag that a compound takes from its last part. After any other, it is a set phrase.
_BY_HEAD = {tag: tag for tag in ("n", "ns", "nt", "nz", "t", "v", "vn", "a")}
_BY_HEAD |= {"Ng": "n", "an": "n", "j": "n", "k": "n", "Vg": "v", "Ag": "a", "ad": "a"}
_PHRASE = "l"


Cut = Callable[[str], list[str]]


def for_coarse_words(tagger: Tagger, cut: Cut) -> Tagger:
    """`tagger`, for the compounds of the fine words that `cut` gives."""
    return _CoarseTagger(tagger, cut) if has_pku_tags(tagger.names) else tagger


class _CoarseTagger(Tagger):
    """A tagger that does not take a compound of common words for a person.

    A tagger learns from fine words, among which an unknown one that starts like 高水平 or 强降雨 is
    a name. So the parts of each person are looked at.
    """

    def __init__(self, tagger: Tagger, cut: Cut) -> None:
        super().__init__(tagger.file, tagger.user_tags)
        self.doubted = self.names.index(_PERSON)
        self.second_opinion = lru_cache(maxsize=1 << 14)(
            lambda word: tagger.names.index(_tag_by_parts(tagger, cut, word))
        )


def _tag_by_parts(tagger: Tagger, cut: Cut, word: str) -> str:
    """The tag of a word that was taken for a person."""
    parts = cut(word)
    if len(parts) == 1 or plain_form(word) in tagger.user_tags:
        return _PERSON
    # Without its context a model may split a name that it had whole.
    gaps = cuts_between(parts) * np.int8(CUT)
    compounds().join_gaps(word, gaps)
    if (gaps[1:-1] == CUT).any():
        return _PERSON
    tagged = tagger.tag(parts)
    if (0, len(parts), "organisation") in entity_runs(tagged):
        return "nt"
    if any(tag == _PERSON for _, tag in tagged):
        return _PERSON
    tag = _BY_HEAD.get(tagged[-1][1], _PHRASE)
    return tag if tag in tagger.names else "n"
