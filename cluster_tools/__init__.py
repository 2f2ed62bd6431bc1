"""Representations of overlapping character chunks, learnt from unlabelled text."""

from cluster_tools.blocks import Work
from cluster_tools.brown_clusters import BrownClusters, brown
from cluster_tools.chunk_statistics import Statistics, Vocabulary, statistics, vocabulary
from cluster_tools.chunks import SIZES, Chunks, encode, pack_codes
from cluster_tools.counts import Counts, Pairs, chunk_rows, count_chunks, count_pairs, merge_counts
from cluster_tools.errors import ClusterError
from cluster_tools.folder import Representations
from cluster_tools.formats import paths_lines, read_paths, read_word2vec, word2vec_lines
from cluster_tools.kmeans_clusters import Clusters, kmeans
from cluster_tools.learning import learn
from cluster_tools.settings import KINDS, Settings
from cluster_tools.vectors import Vectors, normalise, skip_gram

__all__ = [
    "KINDS",
    "SIZES",
    "BrownClusters",
    "Chunks",
    "ClusterError",
    "Clusters",
    "Counts",
    "Pairs",
    "Representations",
    "Settings",
    "Statistics",
    "Vectors",
    "Vocabulary",
    "Work",
    "brown",
    "chunk_rows",
    "count_chunks",
    "count_pairs",
    "encode",
    "kmeans",
    "learn",
    "merge_counts",
    "normalise",
    "pack_codes",
    "paths_lines",
    "read_paths",
    "read_word2vec",
    "skip_gram",
    "statistics",
    "vocabulary",
    "word2vec_lines",
]
