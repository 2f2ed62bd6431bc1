"""What the tagger knows of a word before it sees the context."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from crfseg.corpus.wordlists import WordList
from crfseg.crf import hashing
from crfseg.crf.packing import perfect_hash
from crfseg.errors import CrfsegError
from crfseg.tagging import model
from crfseg.tagging.extractor import word_keys
from crfseg.text.folding import Folding
from crfseg.text.grams import find

# A word that was seen so often is held to the tags that it was seen with.
FREQUENT = 5
# The share of a word's uses that makes a tag a candidate, and a part of the attribute `seen`.
CANDIDATE_SHARE, SEEN_SHARE = 0.002, 0.05
MAX_LISTS = 8


class Lexicon:
    """A fixed set of words, with what lists and raw text say of each.

    What the corpus says is added by `entries`, since training needs that for each part of it.
    """

    def __init__(
        self,
        words: Sequence[str],
        lists: Sequence[WordList],
        clusters: Mapping[str, int],
        folding: Folding,
    ) -> None:
        self.folding = folding
        self._keys = np.unique(word_keys(words, folding.changes))
        self.pilots, self._slot_count = perfect_hash(self._keys)
        self._entries = np.zeros((1 + self._slot_count, model.CLUSTER + 1), np.uint16)
        rows = 1 + hashing.locate(self._keys, self.pilots, self._slot_count)
        self._entries[rows, model.FINGERPRINT] = hashing.fingerprints(self._keys)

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

        self._profiles: dict[tuple[int, ...], int] = {(0,) * (model.TAGS + model.MAX_CANDIDATES): 0}
        self._seen: dict[tuple[int, ...], int] = {}

    @property
    def profiles(self) -> NDArray[np.uint16]:
        """All that `entries` has referred to so far."""
        if len(self._profiles) + model.MAX_TAGS >= model.NO_TAG:
            raise CrfsegError("the words have too many different sets of tags: merge rare tags")
        return np.array(list(self._profiles), np.uint16)

    def count(self, uses: Mapping[tuple[str, int], int]) -> Counter[tuple[int, int]]:
        """Counts of words with tags, as those of rows with tags."""
        counts: Counter[tuple[int, int]] = Counter()
        rows = self._rows([word for word, _ in uses]).tolist()
        for row, ((_, tag), count) in zip(rows, uses.items(), strict=True):
            counts[row, tag] += count
        return counts

    def entries(self, counts: Counter[tuple[int, int]]) -> NDArray[np.uint16]:
        """The lexicon's rows, for a corpus with these counts."""
        uses: dict[int, list[tuple[int, int]]] = {}
        for (row, tag), count in counts.most_common():
            uses.setdefault(row, []).append((tag, count))
        entries = self._entries.copy()
        numbers = [self._profile(each) for each in uses.values()]
        entries[list(uses), model.PROFILE] = np.array(numbers).astype(np.uint16)
        return entries

    def _profile(self, uses: Sequence[tuple[int, int]]) -> int:
        """`uses` are a word's tags and their counts, from the commonest."""
        total = sum(count for _, count in uses)
        tags = [tag for tag, n in uses if n >= CANDIDATE_SHARE * total][: model.MAX_CANDIDATES]
        usual = [tag for tag, n in uses if n >= SEEN_SHARE * total][:3]
        frequency = 2 if total >= FREQUENT else int(total > 1)
        # The first values are for the words that a rule tags.
        seen = self._seen.setdefault((frequency, *usual), model.MAX_TAGS + 1 + len(self._seen))
        padding = [0] * (model.MAX_CANDIDATES - len(tags))
        profile = seen, len(tags) if total >= FREQUENT else 0, *tags, *padding
        return self._profiles.setdefault(profile, len(self._profiles))

    def _rows(self, words: Sequence[str]) -> NDArray[np.intp]:
        """The row of each word, or the blank one."""
        keys = word_keys(words, self.folding.changes)
        rows = 1 + hashing.locate(keys, self.pilots, self._slot_count)
        found: NDArray[np.intp] = np.where(find(self._keys, keys) < 0, 0, rows)
        return found
