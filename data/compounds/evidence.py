"""What the raw text shows of each listed string, as the default model and tagger read it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from crfseg import Segmenter
from crfseg.segmenting.compound_list import CompoundList
from crfseg.text.folding import variant_folding
from crfseg.text.gaps import CUT
from crfseg.text.slicing import words_at
from data.compounds.grammar import BODIES, COUNTERS, HAN, KINDS, MODIFIERS, NOUN_TAGS
from data.sources import raw_texts

TITLE = re.compile(r"《(\w{2,15})》")


@dataclass
class Evidence:
    """How often the raw text has a string as a run of words, as one word, and as a 《title》."""

    runs: Counter[str] = field(default_factory=Counter)
    whole: Counter[str] = field(default_factory=Counter)
    titles: Counter[str] = field(default_factory=Counter)
    # The runs that follow a numeral or a demonstrative.
    counted: Counter[str] = field(default_factory=Counter)
    # The runs in which another starts that goes on past their end: 行政主管 in 行政主管部门.
    overlapped: Counter[str] = field(default_factory=Counter)
    # The compounds that the text forms by a pattern, and no list need hold.
    formed: Counter[str] = field(default_factory=Counter)
    # The same for a proper noun and the word for its kind.
    named: Counter[str] = field(default_factory=Counter)
    # The commonest tags of a run's first and last words.
    ends: dict[str, tuple[str, str]] = field(default_factory=dict)


def gather(listed: Iterable[str], word_tags: dict[str, str]) -> Evidence:
    """The evidence on the `listed` strings. `word_tags` are a dictionary's."""
    marker, segmenter, evidence = CompoundList.of(listed).marker(), Segmenter(), Evidence()
    tagged_runs: Counter[tuple[str, int, int]] = Counter()
    for text in raw_texts():
        cuts = segmenter.cuts(text)
        # For each character, the tag of its word.
        tags = segmenter.tagger.tag_ids(text, cuts)[cuts][cuts.cumsum() - 1]
        gaps, text = cuts * np.int8(CUT), variant_folding().fold(text)
        starts, ends = marker.spans(text, gaps).T
        runs = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        tagged_runs.update(zip(runs, tags[starts].tolist(), tags[ends - 1].tolist(), strict=True))
        before = (text[start - 1] for start in starts.tolist())
        evidence.counted.update(run for run, it in zip(runs, before, strict=True) if it in COUNTERS)
        evidence.overlapped.update(map(runs.__getitem__, _overlapped(starts, ends, len(text))))
        fine = words_at(text, gaps)
        evidence.whole.update(fine)
        evidence.titles.update(TITLE.findall(text))
        fine_tags = map(segmenter.tagger.names.__getitem__, tags[cuts][:-1].tolist())
        evidence.formed.update(_formed(fine, word_tags))
        evidence.named.update(_named(fine, fine_tags))
    names = segmenter.tagger.names
    for (run, first, last), count in tagged_runs.most_common():
        evidence.runs[run] += count
        evidence.ends.setdefault(run, (names[first], names[last]))
    return evidence


def _overlapped(starts: np.ndarray, ends: np.ndarray, length: int) -> list[int]:
    """The numbers of the spans in which another of four characters or more starts, to end later."""
    reach = np.zeros(length + 1, np.intp)
    np.maximum.at(reach, starts, ends * (ends - starts > 3))
    later = [reach[np.minimum(starts + step, ends - 1)] > ends for step in range(1, 7)]
    return np.flatnonzero(np.any(later, axis=0)).tolist()


def _formed(fine: list[str], word_tags: dict[str, str]) -> Iterator[str]:
    """Each modifier with its word, and each place with at most one noun and then a body."""
    tag, triggers = word_tags.get, {*BODIES, *MODIFIERS}
    for at in (at for at, word in enumerate(fine[2:-1], 2) if word in triggers):
        earlier, before, word, after = fine[at - 2 : at + 2]
        if word not in BODIES:
            if len(after) < 3 and HAN.fullmatch(after):
                yield word + after
        elif tag(before) == "ns" and len(before) > 1:
            yield before + word
        elif tag(earlier) == "ns" and tag(before) in NOUN_TAGS - {"ns"}:
            yield earlier + before + word


def _named(fine: list[str], tags: Iterable[str]) -> Iterator[str]:
    """Each proper noun with the word for its kind: 盖蒂 中心."""
    for word, tag, after in zip(fine, tags, fine[1:], strict=False):
        if after in KINDS and tag in ("ns", "nt", "nz", "nr") and len(word) > 1:
            yield word + after
