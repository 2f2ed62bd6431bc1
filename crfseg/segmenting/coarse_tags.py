"""The tags of compounds, which data/compounds/make.py gives by their lists and head words.

A tagger learns from fine words, among which a long unknown one is most often a name. It would take
强降雨 for a person and 中性粒细胞 for an organisation.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg.hashing import PerfectHash
from crfseg.segmenting.compound_list import shipped_file
from crfseg.segmenting.jieba_words import jieba_file
from crfseg.segmenting.settings import Granularity
from crfseg.tagging.extractor import NO_TAG, compound_rows, word_keys
from crfseg.tagging.tagger import Tagger
from crfseg.text.folding import Folding

# The stored table depends on this order.
TAGS = ("n", "nr", "ns", "nt", "nz", "v", "a", "i", "m")
_PKU_TAGS = frozenset(TAGS[:7])


def for_coarse_words(tagger: Tagger, granularity: Granularity) -> Tagger:
    """A tagger like this one that knows the compounds' tags, if its own are PKU's."""
    if _PKU_TAGS.issubset(tagger.model.features.tags):
        return _CoarseTagger(tagger, _shipped(granularity))
    return tagger


def tag_arrays(tags: Mapping[str, str]) -> dict[str, NDArray[Any]]:
    """The arrays that hold these tags of compounds in a model file."""
    keys, firsts = np.unique(word_keys(list(tags), Folding.default().changes), return_index=True)
    numbers = np.array(list(map(TAGS.index, tags.values())))[firsts]
    table = PerfectHash.of(keys, compound_rows(keys, numbers))
    return {"tags.pilots": table.pilots, "tags.rows": table.rows}


class _CoarseTagger(Tagger):
    """A tagger that looks up the compounds which its corpus lacks."""

    def __init__(self, tagger: Tagger, table: PerfectHash) -> None:
        super().__init__(tagger.file, tagger.user_tags)
        own = tagger.model.features.tags
        numbers = [own.index(tag) if tag in own else NO_TAG for tag in TAGS]
        self._set_compound_tags(table, numbers, own.index("nz"))


@cache
def _shipped(granularity: Granularity) -> PerfectHash:
    file = jieba_file() if granularity == "jieba" else shipped_file()
    pilots = file.array("tags.pilots", np.uint16, 1)
    return PerfectHash(pilots, file.array("tags.rows", np.uint32, 1))
