"""What the model knows of words and phrases: their clusters, their lists, and their usage."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from crfseg.entities.recogniser import KINDS, Recogniser
from crfseg.entities.units import NEVER_OPENS
from crfseg.hashing import PerfectHash, fingerprints
from crfseg.segmenter import default_segmenter
from crfseg.tagging.extractor import word_keys
from crfseg.text.gaps import words_between
from crfseg.training.entities.fitting import entity_folding
from crfseg.training.tagger.clusters import cluster_numbers, word_vectors
from crfseg.training.tagger.raw import RawText
from data.entities.sources import RECIPE, known_names, word_lists

PHRASE_WORDS = 4
# A usage is a kind in two bits, counted from 1; how many of SHARES its marked occurrences reach,
# in two more; and these.
SHARES = (0.15, 0.6, 0.9)
OFTEN_MARKED, NEVER_MARKED = 16, 32
_NUMBERS = {kind: number for number, kind in enumerate(KINDS.values(), 1)}


def lexicon(clusters: Mapping[str, int], usages: Mapping[str, int]) -> PerfectHash:
    """Entries that fold alike are one."""
    columns = [(1, clusters), (2, {word: usage << 8 for word, usage in usages.items()})]
    for bit, (group, words) in enumerate(word_lists().items()):
        if group in RECIPE["thinned"]:
            words = {word for word in words if word in clusters or len(word) in (3, 4)}
        columns.append((2, dict.fromkeys(words, 1 << bit)))
    changes = entity_folding().changes
    each_keys = [word_keys(list(values), changes) for _, values in columns]
    keys = np.unique(np.concatenate(each_keys))
    entries = np.zeros((len(keys), 3), np.uint16)
    entries[:, 0] = fingerprints(keys)
    for own, (column, values) in zip(each_keys, columns, strict=True):
        entries[keys.searchsorted(own), column] |= np.fromiter(values.values(), np.uint16)
    return PerfectHash.of(keys, entries, 0)


def clusters_in(raw: RawText) -> dict[str, int]:
    """Each word's cluster and its coarser group, both counted from 1, as one number."""
    vectors = word_vectors(raw.stream, len(raw.words), seed=0)
    clusters, groups = (cluster_numbers(vectors, count, seed=0) for count in (1023, 63))
    return dict(zip(raw.words, (clusters << 6 | groups).tolist(), strict=True))


def usages_in(raw: RawText, recogniser: Recogniser, false: Counter[str]) -> dict[str, int]:
    """How a first model labels each word and name throughout the raw text, but for `false` ones."""
    fold, decider = entity_folding().fold, default_segmenter().decider
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    opened, phrases_from = Counter[str](), defaultdict(set)
    joined = []
    for block, fine in raw.blocks:
        folded, cuts = fold(block), fine.copy()
        for _, start, end, kind in recogniser.find(block, decider):
            words = words_between(folded[start:end], fine[start : end + 1])
            opened[words[0]] += 1
            cuts[start + 1 : end] = False
            if len(words) <= PHRASE_WORDS:
                kinds[folded[start:end]][kind] += 1
                phrases_from[words[0]].add(len(words))
        joined.append((folded, cuts))
    seen = Counter[str]()  # outside longer names
    for folded, cuts in joined:
        words = words_between(folded, cuts)
        seen.update(words)
        phrases = (
            "".join(words[place : place + size])
            for place, word in enumerate(words)
            if word in phrases_from
            for size in phrases_from[word]
            if size > 1
        )
        seen.update(filter(kinds.__contains__, phrases))

    usages = {word: NEVER_MARKED for word, count in seen.items() if count >= 10}
    for name, counts in kinds.items():
        share, kind = counts.total() / seen[name], counts.most_common(1)[0][0]
        if seen[name] > 1 and 2 * false[name] > counts.total():
            usages[name] = NEVER_MARKED
        elif seen[name] > 1 and share > 0.02:
            reached = sum(share >= each for each in SHARES)
            usages[name] = _NUMBERS[kind] | reached << 2 | OFTEN_MARKED * (counts.total() >= 3)
    for word, usage in usages.items():
        if seen[word] >= 20 and opened[word] < 0.002 * seen[word]:
            usages[word] = usage | NEVER_OPENS
    for kind in (*KINDS.values(), "other"):
        usage = (
            _NUMBERS[kind] | len(SHARES) << 2 | OFTEN_MARKED if kind in _NUMBERS else NEVER_MARKED
        )
        usages |= dict.fromkeys(map(fold, known_names()[kind]), usage)
    return usages
