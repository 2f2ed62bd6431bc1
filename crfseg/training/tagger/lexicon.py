"""What the tagger knows of a word before it sees the context."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from crfseg.corpus.wordlists import WordList
from crfseg.errors import CrfsegError
from crfseg.hashing import PerfectHash, fingerprints
from crfseg.tagging import model
from crfseg.tagging.extractor import MAX_CANDIDATES, NO_TAG, word_keys
from crfseg.text.folding import Folding
from crfseg.text.grams import find

# A word that was seen so often is held to the tags that it was seen with.
FREQUENT = 5
# The share of a word's uses that makes a tag a candidate, and a part of the attribute `seen`.
CANDIDATE_SHARE, SEEN_SHARE = 0.003, 0.05
# A rare word that raw text has so often is held to the tags that get this share there. It is then
# much quicker to tag, and a little less exact.
GUESSED_COUNT, GUESSED_SHARE = 50, 0.1
MAX_LISTS = 8

# How often each row of the lexicon has each tag.
Counts = Counter[tuple[int, int]]


class LexiconBuilder:
    """A fixed set of words, with what lists and raw text say of each.

    What the corpus says is added by `entries`, since training needs that for each part of it.
    """

    def __init__(
        self,
        words: Sequence[str],
        tags: Sequence[str],
        lists: Sequence[WordList],
        clusters: Mapping[str, int],
        folding: Folding,
    ) -> None:
        self.tags, self.folding = tuple(tags), folding
        self._keys = np.unique(word_keys(words, folding.changes))
        entries = np.zeros((len(self._keys), model.CLUSTER + 1), np.uint16)
        entries[:, model.FINGERPRINT] = fingerprints(self._keys)
        self._table = PerfectHash.of(self._keys, entries, blank=0)
        self.pilots, self._entries, _ = self._table

        listed, members = self._entries.view(np.uint8)[:, 2 * model.LISTED :].T[:2]
        listed_tags = Counter(tag for each in lists for tag in each.tags.values())
        numbers = {tag: n for n, (tag, _) in enumerate(listed_tags.most_common(255), 1)}
        for number, each in enumerate(lists):
            members[self._rows(each.words)] |= 1 << number % MAX_LISTS
            # Of words that fold alike, the commonest is written last.
            tagged = sorted(each.tags, key=lambda word: each.counts.get(word, 0))
            listed[self._rows(tagged)] = [numbers.get(each.tags[word], 0) for word in tagged]
        self._entries[self._rows(list(clusters)), model.CLUSTER] = list(clusters.values())
        self._entries[0] = 0

        self._profiles: dict[tuple[int, ...], int] = {(0,) * (model.TAGS + MAX_CANDIDATES): 0}
        self._seen: dict[tuple[int, ...], int] = {}

    @property
    def profiles(self) -> NDArray[np.uint16]:
        """The profiles that `entries` has referred to so far."""
        if len(self._profiles) + model.MAX_TAGS >= NO_TAG:
            raise CrfsegError("the words have too many different sets of tags: merge rare tags")
        return np.array(list(self._profiles), np.uint16)

    def count(self, uses: Mapping[tuple[str, str], int]) -> Counts:
        """Counts of words with tags, as those of rows with the tags' numbers."""
        numbers = {tag: number for number, tag in enumerate(self.tags)}
        counts: Counts = Counter()
        rows = self._rows([word for word, _ in uses]).tolist()
        for row, ((_, tag), count) in zip(rows, uses.items(), strict=True):
            counts[row, numbers[tag]] += count
        return counts

    def entries(self, counts: Counts) -> NDArray[np.uint16]:
        """The lexicon's rows, for a corpus with these counts."""
        uses: dict[int, list[tuple[int, int]]] = {}
        for (row, tag), count in counts.most_common():
            uses.setdefault(row, []).append((tag, count))
        entries = self._entries.copy()
        numbers = [self._profile(each) for each in uses.values()]
        entries[list(uses), model.PROFILE] = np.array(numbers).astype(np.uint16)
        entries[0] = 0  # the words that there was no room for
        return entries

    def with_guesses(
        self, counts: Counts, words: Sequence[str], guesses: NDArray[np.intp]
    ) -> Counts:
        """The counts, with enough added to make frequent the rare words that raw text often has.

        `guesses` has a row for each of `words`, which says how often a tagger gave it each tag.
        """
        totals = np.zeros(len(self._entries))
        np.add.at(totals, [row for row, _ in counts], list(counts.values()))
        rows = self._rows(words)
        usual = guesses * (guesses >= GUESSED_SHARE * guesses.sum(axis=1, keepdims=True))
        is_common = guesses.sum(axis=1) >= GUESSED_COUNT
        usual[(rows == 0) | (totals[rows] >= FREQUENT) | ~is_common] = 0
        places, tags = usual.nonzero()
        added = np.ceil(FREQUENT * usual[places, tags] / usual.sum(axis=1)[places]).astype(int)
        pairs = zip(rows[places].tolist(), tags.tolist(), strict=True)
        return counts + Counter(dict(zip(pairs, added.tolist(), strict=True)))

    def with_tags(self, counts: Counts, tags: Mapping[str, str]) -> Counts:
        """The counts, changed so that each of these words has only its own tag."""
        held = self.count(dict.fromkeys(tags.items(), FREQUENT))
        rows = {row for row, _ in held}
        return held + Counter({pair: n for pair, n in counts.items() if pair[0] not in rows})

    def _profile(self, uses: Sequence[tuple[int, int]]) -> int:
        """The number of a word's profile. `uses` are its tags and counts, from the commonest."""
        total = sum(count for _, count in uses)
        tags = [tag for tag, n in uses if n >= CANDIDATE_SHARE * total][:MAX_CANDIDATES]
        usual = [tag for tag, n in uses if n >= SEEN_SHARE * total][:3]
        frequency = 2 if total >= FREQUENT else int(total > 1)
        # The first values are for the words that a rule tags.
        seen = self._seen.setdefault((frequency, *usual), model.MAX_TAGS + 1 + len(self._seen))
        padding = tags[:1] * (MAX_CANDIDATES - len(tags))
        profile = seen, len(tags) if total >= FREQUENT else 0, *tags, *padding
        return self._profiles.setdefault(profile, len(self._profiles))

    def _rows(self, words: Sequence[str]) -> NDArray[np.intp]:
        """The row of each word, or the blank one."""
        keys = word_keys(words, self.folding.changes)
        rows = self._table.places(keys)
        found: NDArray[np.intp] = np.where(find(self._keys, keys) < 0, 0, rows)
        return found
