"""Matches two segmentations of one text by their spans."""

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
