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
from crfseg.segmenting.coarse_tags import TAGS, tag_arrays
from crfseg.segmenting.compound_list import CompoundList, compounds, shipped_file
from crfseg.segmenting.jieba_words import KIND
from crfseg.text.gaps import CUT, cuts_between
from crfseg.text.slicing import words_at
from data.compounds.grammar import MODIFIERS
from data.compounds.make import BY_HEAD, NOMINAL, PROPER
from data.sources import JIEBA, jieba_tags, raw_texts

# Most entries have a count of 3 or less. They are mainly phrases, which rank worse when joined.
LEAST_COUNT = 4
# But one that the start of so many domains has is a set phrase: 改革开放.
LEAST_DOMAINS = 5
CHARACTERS_PER_DOMAIN = 1_000_000
WELL_KNOWN = 20
# A longer word is a search term inside another only if it is common.
LONGEST_SUBWORD = 3


def modified(words: list[str]) -> list[str]:
    """The negated and graded words that are coarse ones (不好, 太慢), which carry opinions."""
    pieces = [it for modifier in MODIFIERS for word in words for it in (modifier, word, "，")]
    text = "".join(pieces)
    spans = compounds().spans(text, cuts_between(pieces) * np.int8(CUT))
    pairs = (text[start:end] for start, end in spans.tolist())
    return [pair for pair in pairs if len(pair) == 2 or pair[0] == "不"]


def units(counts: dict[str, int]) -> list[str]:
    """The entries to join. Those that the model keeps whole unaided would only cost time."""
    marker, segmenter = CompoundList.of(counts).marker(), Segmenter()
    runs, domains, whole = Counter(), Counter(), Counter()
    for text in (text[:CHARACTERS_PER_DOMAIN] for text in raw_texts()):
        gaps = segmenter.cuts(text) * np.int8(CUT)
        found = [text[start:end] for start, end in marker.spans(text, gaps).tolist()]
        runs.update(found)
        domains.update(set(found))
        whole.update(words_at(text, gaps))

    def is_unit(word: str) -> bool:
        if counts[word] < LEAST_COUNT:
            return len(word) > LONGEST_SUBWORD and domains[word] >= LEAST_DOMAINS
        if len(word) == 2 and whole[word] > max(runs[word], WELL_KNOWN):
            return False  # where the model splits such a word, it has a reason: 他 将 来 北京
        return runs[word] > 0 or len(segmenter.cut(word)) > 1

    return list(filter(is_unit, counts))


def tags_of(entries: list[str], listed: dict[str, str]) -> dict[str, str]:
    """The tags of those that the model splits. The tagger would take 共同努力 for a name."""
    fine, coarse, tags = Segmenter(), Segmenter(granularity="coarse"), {}
    for entry in entries:
        parts, as_coarse = [tag for _, tag in fine.tag(entry)], coarse.tag(entry)
        if len(parts) == 1:
            continue
        if len(as_coarse) == 1 and as_coarse[0][1] != "nr":
            tags[entry] = as_coarse[0][1]
        elif listed.get(entry) == "i":
            tags[entry] = "i"
        elif PROPER.isdisjoint(parts) and len(entry) > 2:
            is_verbal = parts[0] == "v" and (parts[-1] not in NOMINAL or listed.get(entry) != "n")
            tags[entry] = (
                "v" if is_verbal else "n" if parts[-1] in NOMINAL else BY_HEAD.get(parts[-1])
            )
    return {entry: tag for entry, tag in tags.items() if tag in TAGS}


def write() -> None:
    counts = {word: int(count) for word, count, _ in map(str.split, read_lines(JIEBA, "utf-8"))}
    common = [word for word, count in counts.items() if count >= LEAST_COUNT]
    joined = units(counts) + modified([word for word in common if len(word) < 3])
    short = [word for word in counts if len(word) <= LONGEST_SUBWORD]
    entries = {"units": joined, "subwords": sorted({*joined, *common, *short})}
    arrays = {
        name if name == "folding" else f"{prefix}.{name}": array
        for prefix, words in entries.items()
        for name, array in CompoundList.of(words).arrays().items()
    }
    arrays |= tag_arrays(tags_of(joined, jieba_tags()))
    record = provenance(
        "data.jieba_words",
        **{name: len(words) for name, words in entries.items()},
        sources={"jieba": "jieba's dict.txt, Sun Junyi, MIT"},
        compounds=shipped_file(),
    )
    write_model(bundled.JIEBA_WORDS, KIND, {"provenance": record}, arrays)


if __name__ == "__main__":
    write()
