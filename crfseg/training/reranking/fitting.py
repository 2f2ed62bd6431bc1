"""Fits a reranker's weights, by a softmax over the rivals of each choice."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg.mlp import Floats
from crfseg.reranking.features import PAIR_FEATURES, WORD_FEATURES
from crfseg.reranking.lexicon import SLOT_BITS, STEPS, Lexicon
from crfseg.reranking.model import PAIR_UNITS, WEIGHT_STEP, WORD_UNITS, Reranker
from crfseg.training.mlp import MlpFitter
from crfseg.training.reranking.choices import Choice

EPOCHS = 14
BATCH = 128
RATE = 0.004
DECAY = 3e-4
# Otherwise the lexical weights learn the choices by heart, and leave the networks nothing.
LEXICAL_DROPOUT = 0.6
# The most rivals of a region, and the most pairs of a rival.
_MOST = 8


def fit_reranker(
    choices: Sequence[Choice],
    lexicon: Lexicon,
    doubt: float,
    seed: int,
    provenance: dict[str, Any],
    lexical_rate: float = 0,
) -> Reranker:
    """A reranker with no margin. The choices must have been described by like lexicons.

    The lexical weights learn only at a `lexical_rate`. They pay where the choices teach words that
    the CRF's corpus does not, and otherwise cost a little.
    """
    rng = np.random.default_rng(seed)
    paths, crf_scores, is_right, right_words = _tables(choices)
    word_inputs = _features(word for it in choices for word in it.words)
    pair_inputs = _features(pair[0] for it in choices for pair in it.pairs)
    slots = _stacked((pair[1] for it in choices for pair in it.pairs), np.uint32)
    weights = np.array([choice.weight for choice in choices], np.float32)
    words = MlpFitter(WORD_FEATURES, word_inputs, WORD_UNITS, rng, decay=DECAY)
    pairs = MlpFitter(PAIR_FEATURES, pair_inputs, PAIR_UNITS, rng, decay=DECAY)
    lexical, squares = np.zeros(1 << SLOT_BITS), np.ones(1 << SLOT_BITS)
    crf_weight = 1.0

    draws = np.concatenate([rng.permutation(len(choices)) for _ in range(EPOCHS)])
    for done in range(0, len(draws), BATCH):
        batch = draws[done : done + BATCH]
        words.rate = pairs.rate = RATE * min(1, 2 - 2 * done / len(draws))
        used = paths[batch] >= 0
        rows, places = np.unique(paths[batch][used], return_inverse=True)
        rivals = np.flatnonzero(used) // _MOST
        own_slots, kept = slots[rows], rng.random((len(rows), slots.shape[1])) >= LEXICAL_DROPOUT
        parts = pairs.score(rows) + words.score(right_words[rows])
        parts += (lexical[own_slots] * kept).sum(axis=1) / (1 - LEXICAL_DROPOUT)
        scores = crf_weight * crf_scores[batch]
        scores += np.bincount(rivals, parts[places], scores.size).reshape(scores.shape)
        slopes = _softmax(scores, used[:, :, 0]) - _softmax(scores, is_right[batch])
        slopes *= weights[batch, None]
        by_row = np.bincount(places, slopes.ravel()[rivals]).astype(np.float32)
        pairs.update(rows, by_row / np.float32(BATCH))
        words.update(right_words[rows], by_row / np.float32(BATCH))
        crf_weight -= 10 * words.rate * float((slopes * crf_scores[batch]).mean())
        # The lexical weights are sparse, and learn by AdaGrad.
        touched, places = np.unique(own_slots[kept], return_inverse=True)
        by_slot = np.bincount(places, np.broadcast_to(by_row[:, None], kept.shape)[kept])
        squares[touched] += by_slot**2
        lexical[touched] -= lexical_rate * by_slot / np.sqrt(squares[touched])

    steps = (lexical / WEIGHT_STEP).round().clip(-127, 127).astype(np.int8)
    networks = words.fitted(), pairs.fitted()
    return Reranker(lexicon, *networks, steps, doubt, crf_weight, provenance)


def _tables(choices: Sequence[Choice]) -> tuple[NDArray[Any], ...]:
    """Each rival's pairs (padded with -1), CRF score and rightness, and each pair's right word."""
    paths = np.full((len(choices), _MOST, _MOST), -1, np.int32)
    scores, is_right = np.zeros(paths.shape[:2], np.float32), np.zeros(paths.shape[:2], bool)
    right_words: list[int] = []
    words = 0
    for number, choice in enumerate(choices):
        for rival, (_, score, pairs) in enumerate(choice.rivals):
            paths[number, rival, : len(pairs)] = [len(right_words) + pair for pair in pairs]
            scores[number, rival], is_right[number, rival] = score, choice.is_right[rival]
        right_words += [words + pair[2] for pair in choice.pairs]
        words += len(choice.words)
    return paths, scores, is_right, np.array(right_words)


def _stacked(rows: Iterable[bytes], dtype: type[np.generic]) -> NDArray[Any]:
    rows = list(rows)
    return np.frombuffer(b"".join(rows), dtype).reshape(len(rows), -1)


def _features(rows: Iterable[bytes]) -> Floats:
    features: Floats = _stacked(rows, np.int16) / np.float32(STEPS)
    return features


def _softmax(scores: Floats, among: NDArray[np.bool_]) -> Floats:
    scores = np.where(among, scores, -np.inf)
    masses: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    masses /= masses.sum(axis=1, keepdims=True)
    return masses
