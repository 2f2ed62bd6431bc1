"""Matches two segmentations of one text by their spans."""

from collections.abc import Sequence

import cython


def missed_words(gold: list[str], system: list[str]) -> list[str]:
    """The gold words whose span is not a system word. Both lists must spell the same text."""
    missed: list[str] = []
    gold_start: cython.Py_ssize_t = 0
    system_start: cython.Py_ssize_t = 0
    index: cython.Py_ssize_t = 0
    count: cython.Py_ssize_t = len(system)
    for word in gold:
        while index < count and system_start < gold_start:
            system_start += len(system[index])
            index += 1
        if index == count or system_start != gold_start or len(system[index]) != len(word):
            missed.append(word)
        gold_start += len(word)
    return missed


def count_same_tags(
    gold: list[str], system: list[str], gold_tags: Sequence[str], system_tags: Sequence[str]
) -> int:
    """How many gold words are system words with the same tag. Each word must have a tag."""
    same: cython.Py_ssize_t = 0
    lead: cython.Py_ssize_t = 0  # how far the next gold word starts after the next system word
    index: cython.Py_ssize_t = 0
    count: cython.Py_ssize_t = min(len(system), len(system_tags))
    for word, tag in zip(gold, gold_tags, strict=True):
        while index < count and lead > 0:
            lead -= len(system[index])
            index += 1
        same += index < count and not lead and system[index] == word and system_tags[index] == tag
        lead += len(word)
    return same
