"""Lists in jieba's layout, `word [count] [tag]`, which is also that of bare words."""

import re
from collections.abc import Sequence

from crfseg.corpus.markup import CHINESE_TAG, HAN, JIEBA_TAGS, KNOWN_TAGS
from crfseg.corpus.wordlists.cells import (
    KNOWN_TAG,
    NUMBER,
    as_count,
    has_chinese,
    is_number,
    is_tag,
)
from crfseg.corpus.wordlists.entries import WordList, misfit

# What follows a word when a row has another layout than jieba's. Lone letters may be the word's.
FOREIGN = re.compile(
    rf"[{HAN}](?:[,;]\s*(?:{NUMBER}|{KNOWN_TAG})(?:[,;]|$)|/(?=[nv]){KNOWN_TAG}$"
    rf"|(?:\s+{NUMBER})?\s+(?:(?=[nv]|[a-z]{{2}}){KNOWN_TAG}|//|#[^#\s]+)(?!\S)"
    rf"|\s+{NUMBER}\s+(?:{CHINESE_TAG})$)"
)


def read_jieba(lines: Sequence[str]) -> WordList:
    """`word [count] [tag]`, where a word may hold spaces and a count of 0 deletes it."""
    entries, deletions = WordList(), {}
    words, counts, tags = entries.words, entries.counts, entries.tags
    for number, line in enumerate(lines, 1):
        fields = line.split()
        # The common shapes first: a large file is nearly all one of them.
        if len(fields) == 1 and "," not in line and ";" not in line:
            words.append(fields[0])
        elif (
            (len(fields) == 3 and fields[2] in JIEBA_TAGS)
            or (len(fields) == 2 and has_chinese(fields[0][-1]))
        ) and (count := as_count(fields[1]) or 0) > 0:
            words.append(fields[0])
            counts[fields[0]] = count
            if len(fields) == 3:
                tags[fields[0]] = fields[2]
        elif fields:
            for word, value, tag in _meanings(number, line):
                if value == 0:
                    deletions[word] = len(words)
                else:
                    entries.add(word, value, tag)
    entries.delete(deletions)
    return entries


def _meanings(number: int, line: str) -> list[tuple[str, float | None, str]]:
    """The word, count and tag of a row; and where that may be one long word, the row as well.

    `iPhone 15` can mean either, and the longer wins where it occurs.
    """
    word, tab, columns = line.lstrip().partition("\t")
    line = line.strip()
    fields = ["", *columns.split()] if tab else line.split()
    tag = fields.pop() if len(fields) > 1 and is_tag(fields[-1]) else ""
    written = fields.pop() if len(fields) > 1 and is_number(fields[-1]) else ""
    word = word.rstrip() if tab else line.removesuffix(tag).rstrip().removesuffix(written).rstrip()
    if not tab and FOREIGN.search(word):
        raise misfit(number, line, "word [count] [tag]")
    count = as_count(written) if written else None
    parted, whole = (word, count, tag), (line, None, "")
    is_usual, is_after_chinese = not tag or tag in JIEBA_TAGS, has_chinese(word[-1])
    if tab or word == line or (is_usual and is_after_chinese) or (written and tag in KNOWN_TAGS):
        return [parted]
    if count == 0 and not tag.istitle():
        return [parted]
    is_own_tag = tag.islower() and (written or has_chinese(word))
    if is_usual or is_own_tag or (is_after_chinese and (written or tag in KNOWN_TAGS)):
        is_model_name = tag.istitle() and tag not in KNOWN_TAGS  # 小米 14 Pro
        return [(word, None, "") if is_model_name else parted, whole]
    return [whole]
