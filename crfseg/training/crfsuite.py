"""Training with CRFsuite."""

import ctypes
import math
import os
import tempfile
import threading
from collections.abc import Iterator, Mapping
from itertools import accumulate, chain, pairwise
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pycrfsuite

from crfseg.corpus import Corpus
from crfseg.errors import CrfsegError
from crfseg.features.extraction import Extraction
from crfseg.features.featureset import FeatureSet
from crfseg.lattice.labels import label_lanes, label_string, legal_transitions
from crfseg.support.atomic import atomic_path
from crfseg.support.machine import available_memory
from crfseg.support.paths import StrPath, native_path
from crfseg.support.progress import progress
from crfseg.text.folding import Folding
from crfseg.training.compiler import Block, Fit, blank_table, compile_blocks, first_lane
from crfseg.training.crfsuite_file import DIVERGED, CrfsuiteWeights, read_weights, read_whole
from crfseg.training.float_model import FloatModel
from crfseg.training.iteration import Iteration, OnIteration

_TRAINING, _HELD_OUT = 0, 1
# CRFsuite's own figures: an id and a double for each occurrence; and for each distinct attribute
# its name and four features, and four doubles in each of the algorithm's vectors.
_BYTES_PER_OCCURRENCE, _BYTES_PER_ATTRIBUTE, _BYTES_PER_VECTOR = 16, 304, 32
# The online algorithms shuffle with the C library's `rand`, of which a process has one.
_RAND_LOCK = threading.Lock()
# On Windows it goes no higher than this, which leaves a longer corpus mostly in its order.
_RAND_MAX = 32_767


def fit_crfsuite(
    features: FeatureSet,
    corpus: Corpus,
    dev: Corpus,
    algo: str,
    params: Mapping[str, Any],
    seed: int,
    on_iteration: OnIteration,
    keep_as: StrPath | None = None,
) -> Fit:
    """Run CRFsuite, and compile what it learnt. `keep_as` gets a copy of its own model file."""
    if len(corpus) > _RAND_MAX:
        corpus = Random(seed).sample(corpus, len(corpus))
    extraction = Extraction(features, list(map("".join, corpus)), with_vocabulary=True)
    _check_memory(extraction, algo, params)
    with tempfile.TemporaryDirectory(prefix="crfseg-") as folder:
        path = Path(folder, "model.crfsuite")
        name = native_path(path)
        trainer = _Trainer(algo, params, on_iteration)
        trainer.add(extraction, corpus, _TRAINING)
        if dev:
            trainer.add(Extraction(features, list(map("".join, dev))), dev, _HELD_OUT)
        trainer.run(name, seed, _HELD_OUT if dev else -1)
        del trainer  # it holds the whole corpus
        content = read_whole(path)
    weights = read_weights(content, extraction.names)
    if keep_as is not None:
        with atomic_path(keep_as) as kept:
            kept.write_bytes(content)
    return _compiled(extraction, weights, features.folding)


def item_sequences(
    extraction: Extraction,
) -> Iterator[list[list[bytes]] | list[dict[bytes, float]]]:
    """Each sentence, as python-crfsuite takes it."""
    names = np.array([name.encode() for name in extraction.names], object)
    for batch in extraction.batches():
        attributes = names[batch.ids].tolist()
        values = None if batch.values is None else batch.values.tolist()
        # A sentence at a time: items that outlive a few collections set off full ones.
        for first, last in pairwise([0, *accumulate(batch.lengths)]):
            spans = pairwise(batch.ends[first : last + 1])
            if values is None:
                yield [attributes[a:b] for a, b in spans]
            else:
                yield [dict(zip(attributes[a:b], values[a:b], strict=True)) for a, b in spans]


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    """CRFsuite's trainer, fed from extractions."""

    def __init__(self, algo: str, params: Mapping[str, Any], on_iteration: OnIteration) -> None:
        super().__init__(algo, dict(params), verbose=False)
        self._on_iteration = on_iteration

    def add(self, extraction: Extraction, corpus: Corpus, group: int) -> None:
        labels = label_string(chain(*corpus))
        sentences = zip(item_sequences(extraction), pairwise(extraction.padded.bounds), strict=True)
        for items, (start, end) in progress(
            sentences, desc="features", total=len(corpus), unit=" lines"
        ):
            self.append(items, list(labels[start:end]), group)

    def run(self, path: bytes, seed: int, held_out_group: int) -> None:
        with _RAND_LOCK, progress(desc="training", total=self.get("max_iterations")) as self._bar:
            # For `srand`, 0 means 1.
            ctypes.CDLL("ucrtbase" if os.name == "nt" else None).srand(seed % (2**31 - 1) + 1)
            self.train(path, held_out_group)

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration":
            last = self.logparser.last_iteration
            # The log's parser skips a loss that is not a number.
            if not math.isfinite(loss := last.get("loss", math.nan)):
                raise CrfsegError(DIVERGED)
            self._bar.update()
            self._on_iteration(Iteration(last["num"], loss, last.get("item_accuracy_float")))


def _check_memory(extraction: Extraction, algo: str, params: Mapping[str, Any]) -> None:
    occurrences = extraction.count_occurrences()
    attributes = min(extraction.first_ids[-1], occurrences)
    # L-BFGS has two vectors for each of its memories, and eight more.
    vectors = 2 * params.get("num_memories", 6) + 8 if algo == "lbfgs" else 3
    needed = occurrences * _BYTES_PER_OCCURRENCE
    needed += attributes * (_BYTES_PER_ATTRIBUTE + vectors * _BYTES_PER_VECTOR)
    if needed > (available := available_memory()):
        raise CrfsegError(
            f"these features need about {needed / 1e9:.1f} GB of memory on this corpus and "
            f"{available / 1e9:.1f} GB is available: use fewer features or sentences, or adagrad"
        )


def _compiled(extraction: Extraction, weights: CrfsuiteWeights, folding: Folding) -> Fit:
    """The weights as rows, under which any two segmentations differ by just as much."""
    lanes = np.split(label_lanes(weights.attributes).astype(np.float32), extraction.first_ids[1:-1])
    gram_sets = extraction.gram_sets
    tables = [number for number, gram_set in enumerate(gram_sets) for _ in gram_set.columns]
    blocks = [
        Block(table, first_lane(each.template), rows, each.attributes.ids, each.attributes.values)
        for table, each, rows in zip(tables, extraction.columns, lanes, strict=True)
    ]
    model = FloatModel(
        compile_blocks(list(map(blank_table, gram_sets)), blocks),
        legal_transitions(weights.transitions).astype(np.float32),
        folding,
    )
    return Fit(model, list(zip(extraction.columns, lanes, strict=True)))
