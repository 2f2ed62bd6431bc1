"""Skip-gram vectors of chunks, trained by gensim."""

import math
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cluster_tools.blocks import DEFAULT_WORK, Work
from cluster_tools.chunks import Chunks
from cluster_tools.counts import BREAK, RARE, Counts, Rows

# Text is shuffled in pieces, so that the last file does not outweigh the others. A piece is also
# the longest line: gensim skips the part of a batch's last line that lies beyond 10,000 tokens.
PIECE = 2048
# Drawing negatives takes most of gensim's time: two cost less than half as much as its usual five.
NEGATIVES = 2
FIRST_RATE, LAST_RATE = 0.05, 0.0001


@dataclass(frozen=True, eq=False)
class Vectors(Chunks):
    """A table of chunks, each with a vector."""

    vectors: NDArray[np.float32]


def normalise(vectors: NDArray[np.float32], scale: float = 1.0) -> NDArray[np.float32]:
    """Give each row the length `scale`. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.asarray(vectors * (scale / np.where(lengths > 0, lengths, 1)), np.float32)


def skip_gram(
    chunks: Counts,
    rows: Rows,
    work: Work = DEFAULT_WORK,
    *,
    dimensions: int = 100,
    window: int = 2,
    epochs: int = 5,
    seed: int = 0,
    scratch: Path | None = None,
) -> Vectors:
    """Train on the sequence `rows`. Only a run on one thread is reproducible."""
    from gensim.models import Word2Vec

    # gensim's default subsampling would drop most occurrences of the commonest characters.
    model = Word2Vec(
        sg=1,
        vector_size=dimensions,
        window=window,
        min_count=1,
        sample=0,
        negative=NEGATIVES,
        seed=seed,
        workers=work.threads,
    )
    names = [f"{row:0{len(str(len(chunks)))}}" for row in range(len(chunks))]
    model.build_vocab_from_freq(dict(zip(names, chunks.counts.tolist(), strict=True)))
    encoded = np.array([f"{name} " for name in names] + ["\n".rjust(len(names[0]) + 1), ""], "S")

    random = np.random.default_rng(seed)
    starts = np.concatenate([random.permutation(range(0, len(rows), PIECE)) for _ in range(epochs)])
    # Each call of train() copies the vocabulary, so a larger one gets longer calls.
    call_length = max(1 << 21, 32 * len(chunks))
    calls = np.array_split(starts, math.ceil(len(starts) * PIECE / call_length))
    rates = np.linspace(FIRST_RATE, LAST_RATE, len(calls) + 1).tolist()
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        corpus = Path(folder, "corpus")
        for call, pieces in enumerate(calls):
            tokens = 0
            with corpus.open("wb") as stream:
                for start in pieces:
                    piece = np.append(rows[start : start + PIECE], BREAK)
                    stream.write(encoded[piece[piece != RARE]].tobytes())
                    tokens += int(np.count_nonzero(piece >= 0))
            if tokens:
                model.train(
                    **_corpus_argument(corpus),
                    total_words=tokens,
                    epochs=1,
                    start_alpha=rates[call],
                    end_alpha=rates[call + 1],
                )
            work.report((call + 1) / len(calls))
    order = [model.wv.key_to_index[name] for name in names]
    return Vectors(chunks.size, chunks.keys, model.wv.vectors[order])


def _corpus_argument(path: Path) -> dict[str, Any]:
    """The text as gensim's argument. A file is read without the GIL, and so uses every core.

    gensim hands its name to C++, as UTF-8 unless it is bytes, and never returns if that fails.
    """
    from gensim.models.word2vec import LineSentence

    # On Windows, C++ reads names in the code page and Python, which looks too, in UTF-8.
    if sys.platform == "win32" and not str(path).isascii():
        return {"corpus_iterable": LineSentence(str(path))}
    return {"corpus_file": os.fsencode(path)}
