"""What a network starts from: its shape, its vocabulary and any pretrained weights."""

import sys
import unicodedata
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from crfseg.errors import CrfsegError
from crfseg.features.folder import RepresentationsFolder
from crfseg.neural.pretrained import read_encoder
from crfseg.neural.settings import ConvShape, NetworkSettings, Shape
from crfseg.neural.vocabulary import (
    UNKNOWN,
    EmbeddingVocabulary,
    bigram_keys,
    look_up,
    repeated,
    table,
)
from crfseg.support.paths import StrPath
from crfseg.text.folding import Folding

EMBEDDING = 50
# Frozen embeddings kept beside those of the corpus's own bigrams: the most frequent ones.
COMMON_BIGRAMS = 250_000
PUNCTUATION = ","


@dataclass(frozen=True)
class Initialisation:
    """A network's shape and vocabulary, with those of its weights that are pretrained."""

    shape: Shape
    vocabulary: EmbeddingVocabulary
    weights: dict[str, Tensor] = field(default_factory=dict)


def folding_for(settings: NetworkSettings) -> Folding:
    """The default one, which has the paper's <NUM> and <ENG>; on request with its <PUNC> too."""
    default = Folding.default()
    if not settings.fold_punctuation:
        return default
    codes = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    marks = np.array([unicodedata.category(chr(code))[0] == "P" for code in range(len(codes))])
    folded = codes ^ default.changes
    folded[marks[folded]] = ord(PUNCTUATION)
    return Folding(np.column_stack([codes, folded])[codes != folded])


def starting_point(
    settings: NetworkSettings, codes: Tensor, folding: Folding, representations: StrPath | None
) -> Initialisation:
    if settings.encoder is not None:
        if representations is not None:
            raise CrfsegError("an encoder has its own embeddings, and takes no representations")
        return Initialisation(*read_encoder(settings.encoder, settings.layers, codes, folding))

    bigrams = bigram_keys(codes[:-1], codes[1:])
    if settings.context == "unigram":
        bigrams = bigrams[:0]
    if representations is None:
        vocabulary = EmbeddingVocabulary(table(repeated(codes)), table(repeated(bigrams)))
        return Initialisation(_shape(settings, EMBEDDING), vocabulary)

    keys, vectors = _read_vectors(representations, 1)
    characters = table(torch.cat([keys, repeated(codes)]))
    weights = {"characters": _aligned(characters, keys, vectors)}
    keys, vectors = _read_vectors(representations, 2)
    shape = _shape(settings, vectors.shape[1])
    if settings.context == "unigram":
        return Initialisation(shape, EmbeddingVocabulary(characters, table(bigrams)), weights)
    wanted = torch.isin(keys, bigrams)
    wanted[:COMMON_BIGRAMS] = True
    kept = table(keys[wanted])
    # Rounded now as the model file will round them.
    frozen = _aligned(kept, keys[wanted], vectors[wanted]).half().float()
    return Initialisation(shape, EmbeddingVocabulary(characters, kept, frozen), weights)


def _shape(settings: NetworkSettings, embedding: int) -> ConvShape:
    assert settings.arch in ("densenet", "resnet")
    assert settings.layers
    sizes = settings.layers, settings.growth, settings.width, embedding
    return ConvShape(settings.arch, *sizes, settings.context, settings.head)


def _read_vectors(path: StrPath, size: int) -> tuple[Tensor, Tensor]:
    """The keys of chunks, the most frequent first, and their vectors."""
    folder = RepresentationsFolder.open(path, Folding.default().name)
    chunks = folder.vectors(size)
    order = folder.frequencies(chunks).argsort(kind="stable")[::-1]
    keys = torch.from_numpy(chunks.keys[order].astype(np.int64))
    return keys, torch.from_numpy(chunks.vectors[order]).float()


def _aligned(table: Tensor, keys: Tensor, vectors: Tensor) -> Tensor:
    """A row for each key of the table: its vector, standardised, or zeros, the average."""
    spread, centre = torch.std_mean(vectors, 0, correction=0)
    rows = torch.zeros(len(table), vectors.shape[1])
    rows[look_up(table, keys)] = (vectors - centre) / spread.clamp(min=1e-6)
    rows[UNKNOWN] = 0
    return rows
