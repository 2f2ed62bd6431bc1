"""Reading segmented corpora, in the formats in which they circulate."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, filterfalse, groupby
from typing import Literal

from crfseg.corpus.files import BOM, Text, Texts, display_name, read_lines, read_texts
from crfseg.errors import CrfsegError
from crfseg.support.paths import StrPath

Sentence = list[str]
FormatName = Literal["words", "tagged", "bies", "conllu", "jsonl"]
NumberedLines = Iterable[tuple[int, str]]

# The format is told from this much of the start of a file.
HEAD_LINES, HEAD_CHARACTERS = 200, 20_000
# Real words longer than this are rare; stretches of raw text between spaces are not.
LONG_WORD = 8
# No real text has so many words and none of two characters.
MAX_SINGLES = 500

TAG = r"[A-Za-z][A-Za-z0-9-]{0,11}"
# The word is matched lazily, so that in 电台/n]/nt it is 电台, and in km/h/q it is km/h.
TAGGED = re.compile(rf"(.+?)[/_#]({TAG})(?:\](?:/?{TAG})?){{0,4}}")
LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}(?:/m)?")
PRONUNCIATION = re.compile(r"(?<=.)\{[a-z]+[1-5]\}$")
# B2 and B3 are the second and third characters in the six-label scheme. O belongs to entity
# files, and is matched so that they are refused.
LABEL = re.compile(r"(B[23]|[BIMESO])(?:[-_].+)?", re.IGNORECASE)
JSON_START = re.compile(r'\s*[\[{]+"')
CONLLU_ROW = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?\t([^\t]+)(?:\t[^\t]*){8}")


class _BadLine(Exception):
    """A line's number, and what is wrong with it."""


def read_corpus(
    path: StrPath, encoding: str | None = None, format: str | None = None
) -> Iterator[Sentence]:
    """The words of each sentence. With a sentence a line, a blank line gives an empty list.

    `format` is one of `FORMATS`, and by default is told from the first lines.
    """
    return parse_corpus(read_lines(path, encoding), display_name(path), format)


def parse_corpus(text: Iterable[str], name: str, format: str | None = None) -> Iterator[Sentence]:
    if format is not None and format not in FORMATS:
        raise CrfsegError(f"unknown corpus format {format!r}: choose from {', '.join(FORMATS)}")
    # Files that were joined with cat have a byte order mark at the start of each part.
    lines = enumerate((line.removeprefix(BOM) for line in text), 1)
    try:
        if format:
            yield from FORMATS[format](lines)
        else:
            head = list(_head(lines))
            yield from _choose_parser(head)(chain(head, lines))
    except _BadLine as error:
        number, reason = error.args
        raise CrfsegError(f"{name}, line {number}: {reason}") from None


def sentences_of(text: Text, format: str | None = None) -> Iterator[Sentence]:
    """Sentences in memory are plain words unless `format` says otherwise."""
    return parse_corpus(text.lines, text.name, format or (None if text.is_file else "words"))


def read_training_corpus(
    corpora: Texts | None, encoding: str | None = None, format: str | None = None
) -> list[Sentence]:
    """The sentences of all the corpora, each of which must be segmented. None has none."""
    texts = read_texts(corpora, encoding)
    if not texts and corpora is not None:
        raise CrfsegError("no corpus was given")
    corpus = []
    for text in texts:
        sentences = list(filter(None, sentences_of(text, format)))
        check_segmented(sentences, text.name)
        corpus += sentences
    return corpus


def check_segmented(sentences: list[Sentence], name: str) -> None:
    """Refuse a corpus, or the start of one, that is empty or is not cut into words."""
    if not any(sentences):
        raise CrfsegError(f"{name}: the corpus is empty")
    lengths = Counter(map(len, filterfalse(str.isascii, chain.from_iterable(sentences))))
    characters = {length: length * count for length, count in lengths.items()}
    in_long_words = sum(count for length, count in characters.items() if length > LONG_WORD)
    if 2 * in_long_words > sum(characters.values()) or max(map(len, sentences)) == 1:
        raise CrfsegError(f"{name}: the corpus is not segmented: put spaces between its words")
    if lengths.keys() == {1} and lengths[1] >= MAX_SINGLES:
        raise CrfsegError(f"{name}: the corpus is not segmented: every character is a word")
    inner = [word[-1] for words in sentences[:HEAD_LINES] for word in words[:-1]]
    for separator in "/|,":
        if len(inner) >= 20 and inner.count(separator) >= 0.45 * len(inner):
            raise CrfsegError(f"{name}: words are separated by {separator!r}: use spaces alone")


def _head(lines: NumberedLines) -> Iterator[tuple[int, str]]:
    filled = characters = 0
    for number, line in lines:
        yield number, line
        filled += bool(line.strip())
        characters += len(line) + 1
        if filled >= HEAD_LINES or (filled >= 3 and characters >= HEAD_CHARACTERS):
            return


def _choose_parser(head: NumberedLines) -> Callable[[NumberedLines], Iterator[Sentence]]:
    filled = [(number, line) for number, line in head if line.strip()]
    lines = [line for _, line in filled]
    rows = [line[:HEAD_CHARACTERS].split() or [""] for line in lines]
    tokens = list(chain.from_iterable(rows))
    if _most(map(JSON_START.match, lines)) or (
        rows[:1] in ([["["]], [["{"]]) and '":' in "".join(lines)
    ):
        return _parse_jsonl
    if _most(
        CONLLU_ROW.match(line) or (row[0].isdecimal() and row.count("_") > 1)
        for line, row in zip(lines, rows, strict=True)
        if not line.startswith("#")
    ):
        return _parse_conllu
    if _most(len(row) > 1 and len(row[0]) == 1 and LABEL.fullmatch(row[-1]) for row in rows):
        return _parse_bies
    if tagged := _tagged_tokens(tokens):
        if all(len(match[1]) == 1 and LABEL.fullmatch(match[2]) for match in tagged):
            return _parse_inline_labels
        return _parse_tagged
    if len(set(lines)) > 3 and _has_tag_column(rows):
        raise _BadLine(
            filled[0][0],
            "a table of tags: write word/tag, or a bare character first and its BIES label last",
        )
    return _parse_untagged


def _has_tag_column(rows: list[list[str]]) -> bool:
    """Whether the lines are the rows of a narrow table of Chinese words and their tags."""
    width = Counter(map(len, rows)).most_common(1)[0][0]
    table = [row for row in rows if len(row) == width]
    if not 1 < width < 10 or len(table) < 0.9 * len(rows) or all(map(str.isascii, chain(*table))):
        return False
    return any(
        sum(bool(re.fullmatch(f'"?{TAG}"?', cell)) for cell in column) >= 0.9 * len(table)
        for column in zip(*table, strict=True)
    )


def _most(tests: Iterable[object]) -> bool:
    results = list(map(bool, tests))
    return 2 * sum(results) > len(results)


def _tagged_tokens(tokens: list[str]) -> list[re.Match[str]]:
    """The tokens that are word/tag, if most are. TCP/IP and km/h alone prove nothing."""
    matches = list(filter(None, map(TAGGED.fullmatch, tokens)))
    proven = 2 * len(matches) > len(tokens) and not all(match[1].isascii() for match in matches)
    return matches if proven else []


def _parse_words(lines: NumberedLines) -> Iterator[Sentence]:
    return (line.split() for _, line in lines)


def _parse_untagged(lines: NumberedLines) -> Iterator[Sentence]:
    """As `_parse_words`, for a file that may yet turn to another format after its first lines."""
    for number, line in lines:
        words = line.split()
        if ("/" in line or "_" in line) and len(_tagged_tokens(words)) >= 3:
            raise _BadLine(number, "word/tag in a file of plain words: keep one format to a file")
        if "\t_\t" in line and CONLLU_ROW.fullmatch(line):
            raise _BadLine(number, "CoNLL-U in a file of plain words: keep one format to a file")
        yield words


def _split_tagged(number: int, line: str) -> Iterator[tuple[str, str]]:
    tokens = line.split()
    for token in tokens[1:] if tokens and LINE_ID.fullmatch(tokens[0]) else tokens:
        if not (match := TAGGED.fullmatch(token)):
            raise _BadLine(number, f"expected word/tag, found {token[:40]!r}")
        yield match[1], match[2]


def _parse_tagged(lines: NumberedLines) -> Iterator[Sentence]:
    for number, line in lines:
        yield [_without_markup(word) for word, _ in _split_tagged(number, line)]


def _without_markup(word: str) -> str:
    if word[0] == "[":
        # An unmatched bracket opens a group, unless it is all that is left of the word.
        leading = len(word) - len(word.lstrip("["))
        unmatched = word.count("[") - word.count("]")
        word = word[max(0, min(leading, unmatched, len(word) - 1)) :]
    return PRONUNCIATION.sub("", word) if word[-1] == "}" else word


def _parse_inline_labels(lines: NumberedLines) -> Iterator[Sentence]:
    for number, line in lines:
        yield _join_labelled((number, *pair) for pair in _split_tagged(number, line))


def _paragraphs(lines: NumberedLines) -> Iterator[NumberedLines]:
    for filled, paragraph in groupby(lines, lambda numbered: bool(numbered[1].strip())):
        if filled:
            yield paragraph


def _parse_bies(lines: NumberedLines) -> Iterator[Sentence]:
    for paragraph in _paragraphs(lines):
        yield _join_labelled(_split_labelled(number, line) for number, line in paragraph)


def _split_labelled(number: int, line: str) -> tuple[int, str, str]:
    fields = line.split()
    if len(fields) > 1:
        return number, fields[0], fields[-1]
    if line[0].isspace():
        return number, " ", fields[0]
    raise _BadLine(number, f"expected a character and its label, found {line[:40]!r}")


def _join_labelled(characters: Iterable[tuple[int, str, str]]) -> Sentence:
    pieces = []
    in_word = False
    for number, character, written in characters:
        label = match[1].upper() if (match := LABEL.fullmatch(written)) else "O"
        if label == "O":
            raise _BadLine(number, f"expected the label B, I, M, E or S, found {written[:40]!r}")
        if label in ("B", "S"):
            pieces.append(" ")
        elif not in_word:
            raise _BadLine(number, f"the label {label} continues a word that no B has begun")
        pieces.append(character)
        in_word = label not in ("E", "S")
    return "".join(pieces).split()


def _parse_conllu(lines: NumberedLines) -> Iterator[Sentence]:
    for paragraph in _paragraphs(lines):
        words: Sentence = []
        covered = range(0)  # the parts of a multiword token, which are not in the text
        for number, line in paragraph:
            if line.startswith("#"):
                continue
            if not (row := CONLLU_ROW.fullmatch(line.strip(" ").rstrip("\t"))):
                raise _BadLine(number, "expected CoNLL-U: an id and nine more fields, with tabs")
            first, mark, last, form = row.groups()
            if mark == "-":
                covered = range(int(first), int(last) + 1)
            if mark == "-" or (mark is None and int(first) not in covered):
                words += form.split()
        if words:
            yield words


def _parse_jsonl(lines: NumberedLines) -> Iterator[Sentence]:
    for number, line in lines:
        try:
            record = json.loads(line) if line.strip() else []
            words = record["words"] if isinstance(record, dict) else record
            sentence = " ".join(words).split() if isinstance(words, list) else None
        except (ValueError, LookupError, TypeError, RecursionError):
            sentence = None
        if sentence is None:
            raise _BadLine(number, 'expected JSON on one line: ["word", ...] or {"words": [...]}')
        yield sentence


FORMATS = {
    "words": _parse_words,
    "tagged": _parse_tagged,
    "bies": _parse_bies,
    "conllu": _parse_conllu,
    "jsonl": _parse_jsonl,
}
