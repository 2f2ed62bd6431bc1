"""A trained reranker, and how it lies in a model file."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.model import RERANKER
from crfseg.mlp import Mlp
from crfseg.modelfile import ModelFile
from crfseg.reranking.features import PAIR_FEATURES, WORD_FEATURES
from crfseg.reranking.lexicon import SLOT_BITS, Lexicon

WORD_UNITS, PAIR_UNITS = 16, 8
WEIGHT_STEP = 1 / 32

_NUMBERS = ("doubt", "crf_weight", "margin")
_MAX_NUMBER = 200
_LEXICON_ARRAYS = [(np.uint16, 1), (np.uint8, 2)] * 2 + [(np.uint8, 2), (np.int8, 2)]


class Reranker(NamedTuple):
    """Scores the rivals of a region by their words and their pairs of neighbouring words.

    Attributes:
        lexical_weights: Those of hashed words, alone and with a neighbour, in WEIGHT_STEP.
        doubt: A gap is doubtful if the CRF's odds are within so many nats.
        crf_weight: That of the CRF's own score.
        margin: By how much a rival must win if it only joins, or only splits, the CRF's words,
            where the gold lacks a word and the window says nothing of it. The CRF's guess at
            a term is then the better one.
    """

    lexicon: Lexicon
    word_network: Mlp
    pair_network: Mlp
    lexical_weights: NDArray[np.int8]
    doubt: float
    crf_weight: float
    provenance: dict[str, Any]
    margin: float = 0

    def checked(self) -> "Reranker":
        """The reranker itself, if a kernel may read it."""
        networks = self.word_network, self.pair_network
        shapes = [network.hidden_weights.shape for network in networks]
        if (
            shapes != [(len(WORD_FEATURES), WORD_UNITS), (len(PAIR_FEATURES), PAIR_UNITS)]
            or not all(
                (np.abs(array) < _MAX_NUMBER).all() for each in networks for array in each[1:]
            )
            or not all(abs(getattr(self, name)) < _MAX_NUMBER for name in _NUMBERS)
            or len(self.lexical_weights) != 1 << SLOT_BITS
            or not self.lexicon.fits()
        ):
            raise ValueError("its parts do not fit together")
        return self

    def describe(self) -> dict[str, Any]:
        rows = self.lexicon.word_rows, self.lexicon.pair_rows
        words, pairs = (int(each.any(axis=1).sum()) for each in rows)
        return {"words": words, "word_pairs": pairs, "doubt": self.doubt, **self.provenance}

    def to_file(self) -> ModelFile:
        header = {name: getattr(self, name) for name in (*_NUMBERS, "provenance")}
        arrays = self.lexicon._asdict() | {"lexical_weights": self.lexical_weights}
        for name in ("word_network", "pair_network"):
            entries, weights = getattr(self, name).stored_as(name)
            header, arrays = header | entries, arrays | weights
        return ModelFile(Path(RERANKER), RERANKER, header, arrays)

    @classmethod
    def from_file(cls, file: ModelFile) -> "Reranker":
        forms = zip(Lexicon._fields, _LEXICON_ARRAYS, strict=True)
        try:
            return cls(
                Lexicon(*(file.array(name, *form) for name, form in forms)),
                Mlp.from_file(file, "word_network", WORD_FEATURES),
                Mlp.from_file(file, "pair_network", PAIR_FEATURES),
                file.array("lexical_weights", np.int8, 1),
                provenance=dict(file.header["provenance"]),
                **{name: float(file.header[name]) for name in _NUMBERS},
            ).checked()
        except (LookupError, TypeError, ValueError, OverflowError) as error:
            raise file.damaged(f"its reranker cannot be read ({error})") from error
