"""Raw text, cut by the default model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from crfseg.corpus.files import Text
from crfseg.segmenter import Segmenter
from crfseg.support.batches import batches
from crfseg.support.progress import progress
from crfseg.tagging.extractor import word_keys
from crfseg.tagging.tagger import Tagger
from crfseg.text.folding import Folding
from crfseg.text.gaps import words_between
from crfseg.training.tagger.corpus import TaggedText

# Less than this says too little about a word.
MIN_COUNT = 3
# The most examples of one word, so that the tagger learns what many words share.
MAX_EXAMPLES = 3
_BLOCK_CHARACTERS = 100_000


@dataclass(frozen=True)
class RawText:
    """Blocks of text with their cuts.

    `words` are those that differ when folded and occur MIN_COUNT times, from the commonest.
    `stream` is the text as their numbers, with higher ones for the other words.
    """

    blocks: list[tuple[str, NDArray[np.bool_]]]
    words: list[str]
    stream: NDArray[np.int32]

    @classmethod
    def read(cls, texts: list[Text], per_file: int, folding: Folding) -> "RawText":
        """The text of at most `per_file` characters from the start of each text."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        segmenter, blocks, parts = Segmenter(), [], [np.empty(0, np.int32)]
        for text in progress(texts, desc="reading raw text", unit=" files"):
            for block in _blocks(text.lines, per_file):
                blocks.append((block, segmenter.cuts(block)))
                found = map(numbers.__getitem__, words_between(*blocks[-1]))
                parts.append(np.fromiter(found, np.int32))
        words, stream = list(numbers), np.concatenate(parts)
        keys = word_keys(words, folding.changes)
        _, firsts, merged = np.unique(keys, return_index=True, return_inverse=True)
        counts = np.bincount(merged, np.bincount(stream))
        order = np.argsort(-counts, kind="stable")
        kept = firsts[order[: np.count_nonzero(counts >= MIN_COUNT)]]
        ranks = np.argsort(order).astype(np.int32)
        return cls(blocks, [words[first] for first in kept], ranks[merged][stream])

    def examples(self, tags: Mapping[str, int]) -> Iterator[TaggedText]:
        """The blocks, with the first uses of each of these words as examples of its tag."""
        uses: Counter[str] = Counter()
        for block, cuts in self.blocks:
            numbered, wanted = np.zeros(len(cuts), np.uint16), np.zeros(len(cuts), bool)
            starts = np.flatnonzero(cuts)[:-1].tolist()
            for start, word in zip(starts, words_between(block, cuts), strict=True):
                if word in tags and uses[word] < MAX_EXAMPLES:
                    uses[word] += 1
                    numbered[start], wanted[start] = tags[word], True
            yield TaggedText(block, cuts, numbered, wanted)

    def tag_counts(self, tagger: Tagger) -> NDArray[np.intp]:
        """How often the tagger gives each tag to each word."""
        blocks = progress(self.blocks, desc="tagging raw text", unit=" blocks")
        tags = np.concatenate([tagger.tag_ids(*block)[:-1][block[1][:-1]] for block in blocks])
        kept, width = self.stream < len(self.words), len(tagger.names)
        pairs = self.stream[kept].astype(np.intp) * width + tags[kept]
        return np.bincount(pairs, minlength=len(self.words) * width).reshape(-1, width)


def _blocks(lines: Iterable[str], characters: int) -> Iterator[str]:
    for batch in batches(lines, _BLOCK_CHARACTERS):
        block = ("\n".join(batch) + "\n")[:characters]
        yield block
        if not (characters := characters - len(block)):
            return
