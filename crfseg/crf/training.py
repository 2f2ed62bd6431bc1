"""From segmented corpora to a model file."""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from crfseg import __version__
from crfseg.corpus.atomic import atomic_path, check_outputs
from crfseg.corpus.files import StrPath, readable_paths
from crfseg.corpus.formats import read_training_corpus
from crfseg.crf import tuning
from crfseg.crf.base import Base
from crfseg.crf.calibration import Sentences, calibrate
from crfseg.crf.compiler import Draft, compile_weights
from crfseg.crf.crfsuite import Iteration, Trainer, read_weights
from crfseg.crf.model import CrfModel
from crfseg.crf.parameters import Value, checked_parameters
from crfseg.crf.pruning import Worths, prune
from crfseg.errors import CrfsegError
from crfseg.evaluation.scores import Score, score
from crfseg.features.extraction import Extraction
from crfseg.features.featureset import FeatureSet, load_features
from crfseg.lattice import spell_labels
from crfseg.memory import available_memory
from crfseg.text.gaps import words_between

# CRFsuite's own figures: an id and a double for each occurrence, and for each distinct attribute
# its name, four features and the trainer's vectors over them.
_BYTES_PER_OCCURRENCE = 16
_BYTES_PER_ATTRIBUTE = 400


@dataclass(frozen=True)
class Training:
    """What came of training. `dev` is the model's score on the held-out corpus, without rules."""

    sentences: int
    characters: int
    iterations: list[Iteration]
    dev: Score | None


def train(
    corpora: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    base: StrPath | None = None,
    features: str | None = None,
    templates: StrPath | None = None,
    representations: StrPath | None = None,
    lexicon: StrPath | None = None,
    algo: str = "pa",
    params: Mapping[str, Value] | None = None,
    dev: StrPath | None = None,
    seed: int = 0,
    max_size: float | None = None,
    crfsuite_model: StrPath | None = None,
    encoding: str | None = None,
    corpus_format: str | None = None,
    on_iteration: Callable[[Iteration], None] | None = None,
) -> Training:
    """Train a CRF, compile it, and write it to `output`.

    `params` are CRFsuite's, `max_size` prunes the model to so many megabytes, and `crfsuite_model`
    keeps CRFsuite's own file too. All that can be checked is checked before training starts.

    With `base`, the path of a CRF or "default", that model is fine-tuned instead. It keeps its
    features, and of `params` only `max_iterations` applies.
    """
    paths = readable_paths(corpora)
    parameters = checked_parameters(algo, params)
    if max_size is not None and not max_size >= 1:
        raise CrfsegError(f"the size limit must be at least 1 MB, not {max_size}")
    if seed < 0:
        raise CrfsegError(f"the seed must not be negative, but is {seed}")
    if base is not None:
        unused = {
            "features": features,
            "templates": templates,
            "representations": representations,
            "lexicon": lexicon,
            "algo": None if algo == "pa" else algo,
            "max-size": max_size,
            "crfsuite-model": crfsuite_model,
            **{f"param {name}": "" for name in params or () if name != "max_iterations"},
        }
        for name, value in unused.items():
            if value is not None:
                raise CrfsegError(f"--{name} is for a new model, and cannot be used with --base")
        epochs = int(parameters["max_iterations"]) if params else tuning.EPOCHS
        return _train_from(base, paths, output, dev, epochs, seed, encoding, corpus_format)
    check_outputs([output, crfsuite_model], [*paths, dev, templates, lexicon])
    feature_set = load_features(features, templates, representations, lexicon)
    corpus = read_training_corpus(paths, encoding, corpus_format)
    held_out = [] if dev is None else read_training_corpus(dev, encoding, corpus_format)

    iterations: list[Iteration] = []

    def record(iteration: Iteration) -> None:
        iterations.append(iteration)
        if on_iteration:
            on_iteration(iteration)

    draft = fit(feature_set, corpus, held_out, algo, parameters, seed, crfsuite_model, record)
    characters = sum(map(len, chain.from_iterable(corpus)))
    provenance = {
        "crfseg": __version__,
        "corpora": [Path(path).name for path in paths],
        "sentences": len(corpus),
        "characters": characters,
        "features": [str(template) for template in feature_set.templates],
        "representations": representations and Path(representations).name,
        "lexicon": lexicon and Path(lexicon).name,
        "algorithm": algo,
        "parameters": parameters,
        "seed": seed,
    }
    words = chain(*corpus, feature_set.listed_words)
    model = finish(draft, words, provenance, max_size)
    model.save(output)
    return Training(len(corpus), characters, iterations, dev_score(model, held_out))


def _train_from(
    name: StrPath,
    paths: list[StrPath],
    output: StrPath,
    dev: StrPath | None,
    epochs: int,
    seed: int,
    encoding: str | None,
    corpus_format: str | None,
) -> Training:
    base = Base.open(name)
    check_outputs([output], [*paths, dev, base.path])
    corpus = read_training_corpus(paths, encoding, corpus_format)
    held_out = [] if dev is None else read_training_corpus(dev, encoding, corpus_format)
    draft, margin = tuning.fine_tune(base, corpus, held_out, epochs, seed)
    characters = sum(map(len, chain(*corpus)))
    provenance = {
        "corpora": [Path(path).name for path in paths],
        "sentences": len(corpus),
        "characters": characters,
        "algorithm": "pa",
        "parameters": {"max_iterations": epochs, "margin": margin},
        "seed": seed,
    }
    model = base.revised(draft, chain(*corpus), provenance)
    model.save(output)
    return Training(len(corpus), characters, [], dev_score(model, held_out))


def fit(
    features: FeatureSet,
    corpus: Sentences,
    dev: Sentences,
    algo: str,
    parameters: Mapping[str, Value],
    seed: int = 0,
    crfsuite_model: StrPath | None = None,
    on_iteration: Callable[[Iteration], None] = lambda _: None,
) -> Draft:
    """Run CRFsuite, then compile and calibrate what it learnt."""
    extraction = Extraction(features, ["".join(words) for words in corpus], with_vocabulary=True)
    _check_memory(extraction)
    trainer = Trainer(algo, parameters)
    trainer.add(extraction, spell_labels(chain(*corpus)))
    if dev:
        held_out = Extraction(features, ["".join(words) for words in dev])
        trainer.add(held_out, spell_labels(chain(*dev)), held_out=True)
    with tempfile.TemporaryDirectory(prefix="crfseg-") as folder:
        path = Path(folder, "model.crfsuite")
        trainer.run(path, seed, on_iteration)
        del trainer  # it holds the whole corpus
        weights = read_weights(path, extraction.names)
        if crfsuite_model is not None:
            with atomic_path(crfsuite_model) as kept:
                kept.write_bytes(path.read_bytes())
    return calibrate(compile_weights(extraction, weights, features.folding), corpus, dev)


def finish(
    draft: Draft,
    words: Iterable[str],
    provenance: dict[str, Any],
    max_size: float | None = None,
    worths: Worths | None = None,
) -> CrfModel:
    """Pack a draft into at most `max_size` megabytes."""
    model = draft.finish(sorted({word for word in set(words) if len(word) > 1}))
    limit = float("inf") if max_size is None else max_size * 1e6
    budget = limit - model.packed_words.nbytes
    # The first guess leaves out the header, and the rows that only open a gate.
    while model.size > limit:
        if budget <= 0:
            raise CrfsegError(f"the model's word list alone takes more than {max_size:g} MB")
        model = replace(prune(draft, budget, worths).finish(), packed_words=model.packed_words)
        budget -= (model.size - limit) * 1.1 + 1000
    return replace(model, provenance=provenance)


def dev_score(model: CrfModel, dev: Sentences) -> Score | None:
    if not dev:
        return None
    texts = ["".join(words) for words in dev]
    cuts = (lattice.best() for lattice in model.lattices(texts))
    return score(dev, map(words_between, texts, cuts))


def _check_memory(extraction: Extraction) -> None:
    occurrences = extraction.count_occurrences()
    attributes = min(len(extraction.names), occurrences)
    needed = occurrences * _BYTES_PER_OCCURRENCE + attributes * _BYTES_PER_ATTRIBUTE
    if needed > (available := available_memory()):
        raise CrfsegError(
            f"these features need about {needed / 1e9:.1f} GB of memory on this corpus and "
            f"{available / 1e9:.1f} GB is available: use fewer features or sentences"
        )
