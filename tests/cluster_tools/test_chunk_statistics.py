import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cluster_tools import (
    Counts,
    blocks,
    chunk_rows,
    count_chunks,
    count_pairs,
    encode,
    merge_counts,
    statistics,
    vocabulary,
)

LINES = st.lists(st.text("的一是\0\U0010ffff", max_size=12), max_size=8)
SIZES = st.sampled_from([1, 2, 3])
quickly = settings(max_examples=60, derandomize=True, deadline=None)


@pytest.fixture(autouse=True, scope="module")
def tiny_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK", 7)
        yield


def chunks_of(line, size):
    return [line[start : start + size] for start in range(len(line) - size + 1)]


def tally(lines, size):
    return Counter(chunk for line in lines for chunk in chunks_of(line, size))


def as_dict(counts):
    return dict(zip(counts.tokens(), counts.counts.tolist(), strict=True))


def entropy(symbols):
    return -sum(n / len(symbols) * math.log2(n / len(symbols)) for n in Counter(symbols).values())


@quickly
@given(LINES, LINES, SIZES)
def test_counts_of_parts_merge_into_the_counts_of_the_whole(first, second, size):
    parts = [count_chunks(encode(lines), size) for lines in (first, second)]
    assert as_dict(parts[0]) == tally(first, size)
    assert as_dict(merge_counts(parts)) == tally(first + second, size)


@quickly
@given(LINES, SIZES, st.integers(1, 2))
def test_statistics_match_their_definitions(lines, size, min_count):
    text = encode(lines)
    kept = vocabulary(count_chunks(text, size), min_count)
    table = statistics(kept, text, chunk_rows(text, kept))
    counts = tally(lines, size)
    assert as_dict(table) == {chunk: n for chunk, n in counts.items() if n >= min_count}
    contexts = [context for line in lines for context in chunks_of(f"^{line}$", size + 2)]
    for row, chunk in enumerate(table.tokens()):
        around = [context for context in contexts if context[1:-1] == chunk]
        assert table.left_entropy[row] == pytest.approx(entropy([each[0] for each in around]))
        assert table.right_entropy[row] == pytest.approx(entropy([each[-1] for each in around]))
        for gap in range(1, size):
            left = sum(n for other, n in counts.items() if other[:gap] == chunk[:gap])
            right = sum(n for other, n in counts.items() if other[gap:] == chunk[gap:])
            pmi = math.log2(counts[chunk] * counts.total() / (left * right))
            assert table.pmi[row, gap - 1] == pytest.approx(pmi, abs=1e-5)


@quickly
@given(LINES, SIZES)
def test_pairs_are_overlapping_chunks_of_one_line(lines, size):
    text = encode(lines)
    counts = count_chunks(text, size)
    rows, tokens = chunk_rows(text, counts), counts.tokens()
    pairs = count_pairs(rows, rows)
    found = {
        tokens[first] + tokens[second][-1]: count
        for first, second, count in zip(pairs.first, pairs.second, pairs.counts, strict=True)
    }
    assert found == tally(lines, size + 1)


def test_the_cap_on_chunks_raises_the_least_count():
    counts = Counts(1, np.arange(5, dtype=np.uint64), np.array([9, 3, 1, 3, 5]))
    assert counts.frequent(1, 4).tolist() == [True, True, False, True, True]
    assert counts.frequent(1, 3).tolist() == [True, False, False, False, True]
    assert counts.frequent(6, 3).tolist() == [True, False, False, False, False]


def test_a_chunk_is_found_by_its_text():
    counts = count_chunks(encode(["北京北京"]), 2)
    assert counts.counts[counts.row("北京")] == 2
    for absent in ("上海", "北"):
        with pytest.raises(KeyError):
            counts.row(absent)
