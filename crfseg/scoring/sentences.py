"""What the scorers take: segmented sentences and vocabularies, from files or from Python."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from crfseg.corpus.files import display_name, read_lines, readable_paths
from crfseg.corpus.formats import parse_corpus, read_corpus
from crfseg.corpus.parsers import peek
from crfseg.corpus.wordlists import WordLists, parse_word_list
from crfseg.corpus.wordlists.layouts import is_corpus
from crfseg.errors import CrfsegError
from crfseg.support.paths import StrPath, listed, names_files

Sentences = StrPath | Iterable[str | Sequence[str]]


class Pair(NamedTuple):
    """One sentence in both segmentations. `line` counts from 1 in the gold standard."""

    line: int
    gold: list[str]
    system: list[str]
    same_text: bool


def name_of(source: Sentences, fallback: str) -> str:
    return display_name(source) if isinstance(source, str | os.PathLike) else fallback


def as_words(sentence: str | Sequence[str]) -> list[str]:
    """The words of a spaced string or of a token list, without whitespace."""
    return (sentence if isinstance(sentence, str) else " ".join(sentence)).split()


def numbered(
    source: Sentences, role: str, encoding: str | None = None, corpus_format: str | None = None
) -> Iterator[tuple[int, list[str]]]:
    """The sentences that are not blank, with their line numbers. There must be some."""
    if isinstance(source, str | os.PathLike):
        sentences = read_corpus(source, encoding, corpus_format)
    else:
        sentences = map(as_words, source)
    empty = True
    for line, words in enumerate(sentences, 1):
        if words:
            empty = False
            yield line, words
    if empty:
        raise CrfsegError(f"{name_of(source, role)} has no words")


def pairs(
    gold: Sentences,
    system: Sentences,
    encoding: str | None = None,
    corpus_format: str | None = None,
) -> Iterator[Pair]:
    """Both segmentations in step, which must be equally long. `corpus_format` is the gold's."""
    gold_name, system_name = name_of(gold, "the gold standard"), name_of(system, "the output")
    if gold == system == "-":
        raise CrfsegError("only one of the two files can be standard input")
    gold_count = system_count = first_difference = 0
    sides = (
        numbered(gold, gold_name, encoding, corpus_format),
        numbered(system, system_name, encoding),
    )
    ended: tuple[int, list[str]] = (0, [])
    for (line, gold_words), (_, system_words) in zip_longest(*sides, fillvalue=ended):
        gold_count += bool(gold_words)
        system_count += bool(system_words)
        same_text = "".join(gold_words) == "".join(system_words)
        if not same_text and not first_difference:
            first_difference = line
        if gold_count == system_count:
            yield Pair(line, gold_words, system_words, same_text)
    if gold_count != system_count:
        fault = "missing" if system_count < gold_count else "extra"
        place = f"; they first differ at gold line {first_difference}" if first_difference else ""
        raise CrfsegError(
            f"{system_name} has {fault} lines: {system_count:,} with text, "
            f"where {gold_name} has {gold_count:,}{place}"
        )


def vocabulary(words: WordLists | None, encoding: str | None = None) -> dict[str, float] | None:
    """Word lists or corpora, if there are any, as their words with counts. 0 is no count."""
    if words is None:
        return None
    items = listed(words)
    if not isinstance(words, str) and not names_files(items):
        return dict.fromkeys(map(str, items), 0)
    total: Counter[str] = Counter()
    for path in readable_paths(items):
        total.update(read_words(path, encoding))
    return dict(total)


def read_words(path: StrPath, encoding: str | None = None) -> dict[str, float]:
    """The words of a corpus or of a word list, with their counts. 0 is no count."""
    name = display_name(path)
    head, numbered_lines = peek(enumerate(read_lines(path, encoding), 1))
    lines = (line for _, line in numbered_lines)
    if is_corpus(head):
        words = dict[str, float](Counter(chain.from_iterable(parse_corpus(lines, name))))
    else:
        entries = parse_word_list(lines, name)
        words = {word: entries.counts.get(word, 0) for word in entries.words}
    if not words:
        raise CrfsegError(f"{name} has no words")
    return words
