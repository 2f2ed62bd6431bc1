"""Prints the commonest ambiguous strings of the raw text in $CRFSEG_DATA, with their readings.

A string is *overlapping* if two common words share its middle character (从小学), and
*combinatory* if the gold has it both whole and split (将来). It ranks high if the default model
often gives it its rarer reading. One that the model always reads one way ranks by its count.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

from crfseg import Segmenter
from crfseg.corpus.files import read_lines
from crfseg.corpus.formats import read_corpus
from data.sources import DATA

STRINGS_OF_EACH_KIND = 500
CHARACTERS_PER_DOMAIN = 400_000
MIN_GOLD_COUNT = 8
# What an occurrence in the commoner reading counts for, beside one in the rarer.
COMMONER_READING = 0.02

Readings = dict[str, Counter[str]]


def raw_sentences() -> Iterator[list[str]]:
    for path in sorted(DATA.glob("raw-modern/*.txt.xz")):
        lines = list(read_lines(path, "utf-8"))
        step = sum(map(len, lines)) // CHARACTERS_PER_DOMAIN + 1
        yield from Segmenter().cut_batch(lines[::step], threads=1)


def overlapping(pairs: Counter[tuple[str, str]], common: set[str]) -> Readings:
    readings: Readings = defaultdict(Counter)
    for (left, right), count in pairs.items():
        if left in common and left[-1] + right[0] in common:
            readings[left + right[0]][f"{left} {right[0]}"] += count
        if right in common and left[-1] + right[0] in common:
            readings[left[-1] + right][f"{left[-1]} {right}"] += count
    return readings


def combinatory(words: Counter[str], pairs: Counter[tuple[str, str]], both: set[str]) -> Readings:
    readings = {word: Counter({word: words[word]}) for word in both}
    for pair, count in pairs.items():
        if (word := "".join(pair)) in both:
            readings[word][" ".join(pair)] += count
    return readings


def priority(counts: Counter[str]) -> float:
    commoner = max(counts.values())
    return counts.total() - commoner + COMMONER_READING * commoner


def main() -> None:
    paths = (DATA / "pku-whole-names" / name for name in ("train.txt", "extra.txt"))
    gold = [sentence for path in paths for sentence in read_corpus(path)]
    gold_words = Counter(word for word in chain(*gold) if word.isalpha())
    common = {word for word, n in gold_words.items() if len(word) == 2 and n >= MIN_GOLD_COUNT}
    both = {"".join(pair) for sentence in gold for pair in pairwise(sentence)} & set(gold_words)

    words, pairs = Counter[str](), Counter[tuple[str, str]]()
    for sentence in raw_sentences():
        words.update(sentence)
        pairs.update(pairwise(sentence))
    for readings in overlapping(pairs, common), combinatory(words, pairs, both):
        for counts in sorted(readings.values(), key=priority, reverse=True)[:STRINGS_OF_EACH_KIND]:
            print(*(f"{reading}\t{count}" for reading, count in counts.most_common()), sep="\t")


if __name__ == "__main__":
    main()
