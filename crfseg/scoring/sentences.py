"""What the scorers take: segmented sentences and vocabularies, from files or from Python."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from crfseg.corpus.detection import choose_parser
from crfseg.corpus.files import display_name, lines_in_memory, read_lines
from crfseg.corpus.formats import parse_corpus, parse_records, whole_records
from crfseg.corpus.lines import BadLine
from crfseg.corpus.parsers import HEAD_LINES, Record, parse_tagged, peek
from crfseg.corpus.wordlists import WordList, WordLists, parse_word_list, read_word_lists
from crfseg.corpus.wordlists.layouts import is_corpus
from crfseg.errors import CrfsegError
from crfseg.support.paths import StrPath, files_or_content, is_path, listed
from crfseg.text.values import is_missing

# A spaced string, words, or words with their tags.
Sentence = str | Sequence[str] | Sequence[tuple[str, str]]
Sentences = StrPath | Iterable[Sentence]


class Pair(NamedTuple):
    """One sentence in both segmentations. `line` counts from 1 in the gold standard.

    A side has tags if any of its words has one, and "" for those that have none.
    """

    line: int
    gold: list[str]
    system: list[str]
    same_text: bool
    gold_tags: Sequence[str] | None = None
    system_tags: Sequence[str] | None = None


def name_of(source: Sentences, fallback: str) -> str:
    return display_name(source) if isinstance(source, str | os.PathLike) else fallback


def as_record(sentence: Sentence) -> Record:
    """A sentence in memory, without its whitespace."""
    if isinstance(sentence, str):
        return Record(0, sentence.split())
    tokens: list[Any] = [] if is_missing(sentence) else list(sentence)
    if not tokens or isinstance(tokens[0], str):
        return Record(0, " ".join(tokens).split())
    tagged = [(part, tag) for word, tag in tokens for part in word.split()]
    return Record(0, [word for word, _ in tagged], [tag for _, tag in tagged])


def records(
    source: Sentences,
    role: str,
    encoding: str | None = None,
    corpus_format: str | None = None,
    checked_lines: float = math.inf,
) -> Iterator[Record]:
    """The sentences that are not blank, with their line numbers. There must be some."""
    name = name_of(source, role)
    if isinstance(source, str | os.PathLike):
        lines = read_lines(source, encoding)
        sentences = parse_records(lines, name, corpus_format, checked_lines=checked_lines)
    else:
        sentences = _in_memory(source, name, corpus_format)
    empty = True
    for line, (_, words, tags, _) in enumerate(whole_records(sentences, name), 1):
        if words:
            empty = False
            yield Record(line, words, tags if tags and any(tags) else None)
    if empty:
        raise CrfsegError(f"{name} has no words")


def _in_memory(source: Iterable[Sentence], name: str, format: str | None) -> Iterator[Record]:
    """Sentences in memory. Strings are words or word/tag, unless `format` says otherwise."""
    rest = iter(source if isinstance(source, Iterator) else listed(source))
    head = list(islice(rest, HEAD_LINES))
    if any(map(is_path, head)):
        raise CrfsegError(f"{name} must be one file or its sentences, not a list of files")
    lines = [(number, each) for number, each in enumerate(head, 1) if isinstance(each, str)]
    with suppress(BadLine):
        format = format or ("tagged" if choose_parser(lines) is parse_tagged else None)
    if lines and format:
        return parse_records(lines_in_memory(chain(head, rest)), name, format)
    return map(as_record, chain(head, rest))


def numbered(
    source: Sentences, role: str, encoding: str | None = None, corpus_format: str | None = None
) -> Iterator[tuple[int, list[str]]]:
    """The line number and the words of each sentence that is not blank."""
    return ((each.line, each.words) for each in records(source, role, encoding, corpus_format))


def pairs(
    gold: Sentences,
    system: Sentences,
    encoding: str | None = None,
    corpus_format: str | None = None,
) -> Iterator[Pair]:
    """Both segmentations in step, which must be equally long. `corpus_format` is the gold's."""
    gold_name, system_name = name_of(gold, "the gold standard"), name_of(system, "the output")
    if gold_name == system_name == display_name("-"):
        raise CrfsegError("only one of the two files can be standard input")
    gold_count = system_count = first_difference = 0
    # Markup later in the output shows as characters that differ from the gold's.
    checked_lines = 0 if corpus_format == "words" else HEAD_LINES
    sides = (
        records(gold, gold_name, encoding, corpus_format),
        records(system, system_name, encoding, _same_column(system, corpus_format), checked_lines),
    )
    for right, found in zip_longest(*sides, fillvalue=Record(0, [])):
        gold_count += bool(right.words)
        system_count += bool(found.words)
        same_text = "".join(right.words) == "".join(found.words)
        if not same_text and not first_difference:
            first_difference = right.line
        if gold_count == system_count:
            yield Pair(right.line, right.words, found.words, same_text, right.tags, found.tags)
    if gold_count != system_count:
        fault = "missing" if system_count < gold_count else "extra"
        place = f"; they first differ at gold line {first_difference}" if first_difference else ""
        raise CrfsegError(
            f"{system_name} has {fault} lines: {system_count:,} with text, "
            f"where {gold_name} has {gold_count:,}{place}"
        )


def _same_column(system: Sentences, gold_format: str | None) -> str | None:
    """The output's format: the gold's column of CoNLL-U, or else None, to be told from the file."""
    is_conllu = ".conllu" in name_of(system, "")
    return gold_format if gold_format == "conllu-upos" and is_conllu else None


def vocabulary(words: WordLists | None, encoding: str | None = None) -> dict[str, float] | None:
    """Word lists or corpora, if there are any, as their words with counts. 0 is no count."""
    if words is None:
        return None
    if isinstance(words, Mapping):
        return _counted(read_word_lists(words))
    total: Counter[str] = Counter()
    for source in files_or_content(words):
        if not isinstance(source, list):
            total.update(read_words(source, encoding))
        elif is_corpus(list(enumerate(lines_in_memory(source[:HEAD_LINES]), 1))):
            total.update(chain(*parse_corpus(lines_in_memory(source), "the words in memory")))
        else:
            total.update(_counted(read_word_lists(source)))
    return dict(total)


def read_words(path: StrPath, encoding: str | None = None) -> dict[str, float]:
    """The words of a corpus or of a word list, with their counts. 0 is no count."""
    name = display_name(path)
    head, numbered_lines = peek(enumerate(read_lines(path, encoding), 1))
    lines = (line for _, line in numbered_lines)
    if is_corpus(head):
        words = dict[str, float](Counter(chain.from_iterable(parse_corpus(lines, name))))
    else:
        words = _counted(parse_word_list(lines, name, parts=False))
    if not words:
        raise CrfsegError(f"{name} has no words")
    return words


def _counted(entries: WordList) -> dict[str, float]:
    return {word: entries.counts.get(word, 0) for word in entries.words}
