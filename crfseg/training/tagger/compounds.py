"""Examples of coarse words, which a corpus of fine words lacks."""

from collections.abc import Container, Iterable, Iterator, Mapping

from crfseg.training.tagger.corpus import TaggedSentence

MAX_PARTS = 5
_NAMES = frozenset({"nr", "ns", "nt", "nz"})
# The tags of the parts that a compound is made of, and the tag that each gives one that it ends.
_HEADS = {"n": "n", "Ng": "n", "vn": "vn", "an": "n", "v": "v", "Vg": "v", "a": "a", "Ag": "a"}
_HEADS |= {name: name for name in _NAMES} | {"j": "n", "k": "n"}
_MODIFIERS = frozenset({*_HEADS, "b", "d", "ad", "h", "m", "s", "f", "t"})


def has_pku_tags(tags: Container[str]) -> bool:
    return all(tag in tags for tag in ("n", "v", "a", "nr", "ns", "nt"))


def with_compounds(
    sentences: Iterable[TaggedSentence], listed: Mapping[str, str], compounds: set[str]
) -> Iterator[TaggedSentence]:
    """The sentences in which a run of words spells a `listed` word, with those runs joined.

    A compound has its listed tag if that is a name's, and else its last part's. Each is added to
    `compounds`.
    """
    for sentence in sentences:
        joined, start = [], 0
        while start < len(sentence):
            word, tag = longest = sentence[start]
            end = start + 1
            for last in range(end, min(start + MAX_PARTS, len(sentence)) * (tag in _MODIFIERS)):
                part, part_tag = sentence[last]
                if part_tag not in _MODIFIERS:
                    break
                word += part
                if word in listed and part_tag in _HEADS and len(word) > 2:
                    named = listed[word] in _NAMES
                    longest, end = (word, listed[word] if named else _HEADS[part_tag]), last + 1
            if end > start + 1:
                compounds.add(longest[0])
            joined.append(longest)
            start = end
        if len(joined) < len(sentence):
            yield joined
