"""Examples of coarse words, which a corpus of fine words lacks."""

from collections.abc import Iterable, Iterator, Mapping

from crfseg.tagging.entities import entity_runs
from crfseg.training.tagger.corpus import TaggedSentence

MAX_PARTS = 5
_KINDS = {"person": "nr", "place": "ns", "organisation": "nt"}
_NAMES = frozenset({"nr", "ns", "nt", "nz"})
# The tags of the parts that a compound is made of, and the tag that each gives one that it ends.
_HEADS = {"n": "n", "Ng": "n", "vn": "vn", "an": "n", "v": "v", "Vg": "v", "a": "a", "Ag": "a"}
_HEADS |= {name: name for name in _NAMES} | {"j": "n", "k": "n"}
_MODIFIERS = frozenset({*_HEADS, "b", "d", "ad", "h", "m", "s", "f", "t"})


def with_compounds(
    sentences: Iterable[TaggedSentence], listed: Mapping[str, str], compounds: set[str]
) -> Iterator[TaggedSentence]:
    """The sentences that have a name or a `listed` word of several words, with those joined.

    The tags are PKU's. Each compound is added to `compounds`.
    """
    for sentence in sentences:
        names = {start: (end, _KINDS[kind]) for start, end, kind in entity_runs(sentence)}
        joined, start = [], 0
        while start < len(sentence):
            end, tag = names.get(start, (0, ""))
            if not 1 < end - start <= MAX_PARTS:
                end, tag = _longest_listed(sentence, start, listed)
            if end > start + 1:
                joined.append(("".join(word for word, _ in sentence[start:end]), tag))
                compounds.add(joined[-1][0])
            else:
                joined.append(sentence[start])
            start = end
        if len(joined) < len(sentence):
            yield joined


def _longest_listed(
    sentence: TaggedSentence, start: int, listed: Mapping[str, str]
) -> tuple[int, str]:
    """Its end, and its tag: the listed one if that is a name's, and else its last part's."""
    longest, word = (start + 1, ""), ""
    for end, (part, tag) in enumerate(sentence[start : start + MAX_PARTS], start + 1):
        if tag not in _MODIFIERS:
            break
        word += part
        if len(word) > 2 and tag in _HEADS and word in listed:
            longest = end, listed[word] if listed[word] in _NAMES else _HEADS[tag]
    return longest
