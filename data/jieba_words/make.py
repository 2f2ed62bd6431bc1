"""Writes crfseg/bundled/jieba-words.model, from jieba's dictionary and the bundled compounds.

    python -m data.jieba_words.make

The raw text in $CRFSEG_DATA only chooses among the dictionary's entries.
"""

from collections import Counter

import numpy as np

from crfseg import Segmenter, bundled
from crfseg.corpus.files import read_lines
from crfseg.modelfile import write_model
from crfseg.modelfile.provenance import provenance
from crfseg.segmenting.compound_list import CompoundList, compounds, shipped_file
from crfseg.segmenting.jieba_words import KIND
from crfseg.text.gaps import CUT, cuts_between
from data.compounds.grammar import MODIFIERS
from data.sources import JIEBA, raw_texts

# Most entries have a count of 3 or less. They are mainly phrases, which rank worse when joined.
LEAST_COUNT = 4
# But one that the start of so many domains has is a set phrase: 改革开放.
LEAST_DOMAINS = 5
CHARACTERS_PER_DOMAIN = 1_000_000
# jieba's search mode looks for no longer word inside another.
LONGEST_SUBWORD = 3


def modified(words: list[str]) -> list[str]:
    """The negated and graded words that are coarse ones (不好, 太慢), which carry opinions."""
    pieces = [it for modifier in MODIFIERS for word in words for it in (modifier, word, "，")]
    text = "".join(pieces)
    spans = compounds().spans(text, cuts_between(pieces) * np.int8(CUT))
    pairs = (text[start:end] for start, end in spans.tolist())
    return [pair for pair in pairs if len(pair) == 2 or pair[0] == "不"]


def domain_counts(phrases: list[str]) -> Counter[str]:
    """In how many domains of the raw text each phrase occurs as a run of words."""
    marker, segmenter, counts = CompoundList.of(phrases).marker(), Segmenter(), Counter()
    for text in (text[:CHARACTERS_PER_DOMAIN] for text in raw_texts()):
        spans = marker.spans(text, segmenter.cuts(text) * np.int8(CUT))
        counts.update({text[start:end] for start, end in spans.tolist()})
    return counts


def write() -> None:
    counts = {word: int(count) for word, count, _ in map(str.split, read_lines(JIEBA, "utf-8"))}
    common = [word for word, count in counts.items() if count >= LEAST_COUNT]
    rare = [word for word, count in counts.items() if count < LEAST_COUNT]
    domains = domain_counts(rare)
    phrases = [it for it in rare if len(it) > LONGEST_SUBWORD and domains[it] >= LEAST_DOMAINS]
    entries = {
        "units": common + phrases + modified([word for word in common if len(word) < 3]),
        "rare": [word for word in rare if len(word) <= LONGEST_SUBWORD],
    }
    arrays = {
        name if name == "folding" else f"{prefix}.{name}": array
        for prefix, words in entries.items()
        for name, array in CompoundList.of(words).arrays().items()
    }
    record = provenance(
        "data.jieba_words",
        **{name: len(words) for name, words in entries.items()},
        sources={"jieba": "jieba's dict.txt, Sun Junyi, MIT"},
        compounds=shipped_file(),
    )
    write_model(bundled.JIEBA_WORDS, KIND, {"provenance": record}, arrays)


if __name__ == "__main__":
    write()
