"""Refusing a training corpus whose text, or some of it, was never cut into words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, islice

from crfseg.corpus.markup import HAN
from crfseg.corpus.parsers import HEAD_LINES, Record
from crfseg.errors import CrfsegError

# Real words longer than this are rare; stretches of raw text between spaces are not.
LONG_WORD = 8
# A standard with a word longer than this joins the names of organisations, which have no bound.
LONG_NAME = 12
# No real text has so many words and none of two characters.
MAX_SINGLES = 500
# A corpus is first judged as a whole, by this many sentences.
SAMPLE_SENTENCES = 1000

LONG_RUN = re.compile(f"[{HAN}]{{{LONG_WORD + 1},}}")
NUMERALS = "零一二两兩三四五六七八九十廿卅百千万萬亿億点點分之第多余餘"
CLAUSE_END = re.compile(f"[{HAN}]{{2}}[”’」』）]?(?:[，。！？；…]|[,.!?;](?![0-9A-Za-z]))")
# Six characters or more, with one that names and set phrases seldom have.
PHRASE = re.compile(f"(?=.*[的了是很我你们們吗嗎呢吧])[{HAN}]{{6,}}")


def check_segmented(sentences: list[list[str]], name: str) -> None:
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


def checked_plain_words(records: Iterable[Record], name: str) -> Iterator[Record]:
    """Sentences with words, as they come. A line of raw text among them is refused by its number,
    at the latest after the last one: only the whole corpus shows how long its words can be."""
    records = iter(records)
    sample = list(islice(records, SAMPLE_SENTENCES))
    long_lines: list[tuple[int, Record]] = []
    longest = LONG_WORD
    if all(len(record.words) == 1 for record in sample):
        check_segmented([record.words for record in sample], name)
    for record in chain(sample, records):
        line = " ".join(record.words)
        run = max((len(run.strip(NUMERALS)) for run in LONG_RUN.findall(line)), default=0)
        if len(line) < 4 * len(record.words) - 1:  # words of under three characters, on average
            longest = max(longest, run)
        elif _is_raw(record.words):
            raise _not_segmented(record, name)
        elif run > LONG_WORD:
            long_lines.append((run, record))
        if record is sample[-1]:
            check_segmented([record.words for record in sample], name)
        yield record
    for run, record in long_lines:
        if run > (2 * longest if longest > LONG_NAME else longest):
            raise _not_segmented(record, name)


def _is_raw(words: list[str]) -> bool:
    if len(words) == 1 and PHRASE.fullmatch(words[0]):
        return True
    clauses = sum(map(len, filter(CLAUSE_END.search, words)))
    return 2 * clauses > sum(map(len, filterfalse(str.isascii, words)))


def _not_segmented(record: Record, name: str) -> CrfsegError:
    return CrfsegError(
        f"{name}, line {record.line}: {max(record.words, key=len)[:20]!r} is not segmented: put "
        "spaces between its words, or if it is one word, set `corpus_format` to words"
    )
