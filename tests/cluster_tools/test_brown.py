from itertools import combinations

import numpy as np
import pytest

from cluster_tools import ClusterError, brown, chunk_rows, count_chunks, count_pairs, encode
from cluster_tools.brown_clusters import greedy_merges


def mutual_information(classes, counts, table):
    """Of the class bigram model, from its definition."""
    total = counts.sum()
    information = 0.0
    for first in classes.values():
        for second in classes.values():
            if joint := table[np.ix_(first, second)].sum() / total:
                apart = counts[first].sum() / total * counts[second].sum() / total
                information += joint * np.log(joint / apart)
    return information


def merged(classes, stays, joins):
    others = {head: members for head, members in classes.items() if head != joins}
    return others | {stays: classes[stays] + classes[joins]}


@pytest.mark.parametrize("seed", range(16))
def test_every_merge_is_the_best_by_brute_force(seed):
    random = np.random.default_rng(seed)
    types, clusters = random.integers(6, 16), random.integers(2, 7)
    # Short texts leave most pairs unseen; long ones pass the end of the kernel's table.
    length = [30, 200, 3000, 1_000_000][seed % 4]
    rows = np.append(random.zipf(1.6, length) % types, range(types)).astype(np.int32)
    rows[2::3] = np.roll(rows, 1)[2::3] * 3 % types
    rows = np.append(rows, np.arange(types, dtype=np.int32))
    counts, table = np.bincount(rows), np.zeros((types, types))
    np.add.at(table, (rows[:-1], rows[1:]), 1)

    classes, waiting = {}, list(range(types))
    for stays, joins in greedy_merges(counts, count_pairs(rows, rows), clusters).tolist():
        while waiting and len(classes) <= clusters:
            entering = waiting.pop(0)
            classes[entering] = [entering]
        best = max(
            mutual_information(merged(classes, *pair), counts, table)
            for pair in combinations(classes, 2)
        )
        classes = merged(classes, stays, joins)
        assert mutual_information(classes, counts, table) == pytest.approx(best, abs=1e-10)
    assert sorted(*classes.values()) == list(range(types))


def cluster(lines, clusters):
    text = encode(lines)
    counts = count_chunks(text, 1)
    rows = chunk_rows(text, counts)
    tree = brown(counts, count_pairs(rows, rows), clusters)
    return dict(zip(tree.tokens(), (tree.paths[label] for label in tree.labels), strict=True))


SENTENCES = [a + b + c for a in "我你他" for b in "吃买卖" for c in "鱼肉菜"] * 5


def test_characters_that_are_used_alike_share_a_path():
    paths = cluster(SENTENCES, 3)
    groups = [{paths[char] for char in group} for group in ("我你他", "吃买卖", "鱼肉菜")]
    assert [len(group) for group in groups] == [1, 1, 1]
    assert len(set.union(*groups)) == 3


@pytest.mark.parametrize("clusters", [2, 5, 9])
def test_paths_are_the_leaves_of_a_full_binary_tree(clusters):
    paths = set(cluster(SENTENCES, clusters).values())
    assert len(paths) == clusters
    assert sum(0.5 ** len(path) for path in paths) == 1
    assert not any(b.startswith(a) for a, b in combinations(sorted(paths), 2))


def test_more_clusters_than_types_are_refused():
    with pytest.raises(ClusterError, match="too little text for 10 clusters: only 9"):
        cluster(SENTENCES, 10)
