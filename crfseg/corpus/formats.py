"""Reading segmented corpora, in the formats in which they circulate."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

from crfseg.corpus import parsers
from crfseg.corpus.checks import checked_segmented
from crfseg.corpus.detection import Parser, choose_parser
from crfseg.corpus.files import BOM, Text, Texts, display_name, read_lines, read_texts
from crfseg.corpus.lines import naming_line
from crfseg.corpus.parsers import Record
from crfseg.errors import CrfsegError
from crfseg.support.paths import StrPath

Sentence = list[str]
FORMATS: dict[str, Parser] = {
    "words": parsers.parse_words,
    "tagged": parsers.parse_tagged,
    "bies": parsers.parse_bies,
    "partial": parsers.parse_partial,
    "conllu": parsers.parse_conllu,
    "conllu-upos": partial(parsers.parse_conllu, use_xpos=False),
    "jsonl": parsers.parse_jsonl,
}


def read_corpus(
    path: StrPath, encoding: str | None = None, format: str | None = None
) -> Iterator[Sentence]:
    """The words of each sentence. With a sentence a line, a blank line gives an empty list.

    `format` is one of `FORMATS`, and by default is told from the first lines.
    """
    return parse_corpus(read_lines(path, encoding), display_name(path), format)


def read_training_corpus(
    corpora: Texts | None, encoding: str | None = None, format: str | None = None
) -> list[Sentence]:
    """The sentences of all the corpora, each of which must be segmented. None has none."""
    texts = corpus_texts(corpora, encoding)
    return [words for text in texts for words in training_sentences(text, format)]


def read_tagged_corpus(
    corpora: Texts | None, encoding: str | None = None, format: str | None = None
) -> list[list[tuple[str, str]]]:
    """Each sentence as (word, tag) pairs. Every word must have a tag. None has no sentences."""
    corpus = []
    for text in corpus_texts(corpora, encoding):
        for line, words, tags, _ in training_records(text, format):
            if tags is None or not all(tags):
                word = words[tags.index("") if tags else 0]
                raise CrfsegError(
                    f"{text.name}, line {line}: {word[:40]!r} has no tag: a tagged corpus is "
                    "word/tag, or CoNLL-U with XPOS or UPOS"
                )
            corpus.append(list(zip(words, tags, strict=True)))
    return corpus


def corpus_texts(corpora: Texts | None, encoding: str | None = None) -> list[Text]:
    """The texts of the corpora. Only None may stand for no corpus."""
    texts = read_texts(corpora, encoding)
    if not texts and corpora is not None:
        raise CrfsegError("no corpus was given")
    return texts


def parse_corpus(lines: Iterable[str], name: str, format: str | None = None) -> Iterator[Sentence]:
    return _whole(parse_records(lines, name, format), name)


def training_sentences(text: Text, format: str | None = None) -> Iterator[Sentence]:
    """The sentences of one text, which must be segmented, in flat memory."""
    return _whole(training_records(text, format), text.name)


def parse_records(
    lines: Iterable[str], name: str, format: str | None = None, *, checked_lines: float = math.inf
) -> Iterator[Record]:
    """Each sentence with its line, and with its tags or its unlabelled gaps if it has any.

    In plain words whose format is not named, the first `checked_lines` may have no markup.
    """
    if format is not None and format not in FORMATS:
        raise CrfsegError(f"unknown corpus format {format!r}: choose from {', '.join(FORMATS)}")
    # Files that were joined with cat have a byte order mark at the start of each part.
    head, numbered = parsers.peek(enumerate((line.removeprefix(BOM) for line in lines), 1))
    with naming_line(name):
        parser = FORMATS[format] if format else choose_parser(head)
        if parser is parsers.parse_untagged:
            parser = partial(parsers.parse_untagged, checked_lines=checked_lines)
        yield from parser(numbered)


def training_records(text: Text, format: str | None = None) -> Iterator[Record]:
    """The records that have words. Text that was never segmented is refused."""
    parsed = parse_records(text.lines, text.name, format or text.format)
    return checked_segmented((record for record in parsed if record.words), text.name)


def _whole(records: Iterable[Record], name: str) -> Iterator[Sentence]:
    return (record.words for record in whole_records(records, name))


def whole_records(records: Iterable[Record], name: str) -> Iterator[Record]:
    """The records, none of which may be only partly labelled."""
    for record in records:
        if record.unknown:
            raise CrfsegError(
                f"{name}, line {record.line}: the sentence is only partly labelled. Such labels "
                "serve only to train, with the algorithm adagrad, from a base model or in teach"
            )
        yield record
