"""From segmented corpora to a model file."""

import tempfile
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from pathlib import Path
from typing import Annotated

from crfseg.corpus.atomic import atomic_path
from crfseg.corpus.files import Texts
from crfseg.corpus.formats import read_training_corpus
from crfseg.errors import CrfsegError
from crfseg.features.extraction import Extraction
from crfseg.features.featureset import FeatureSet, FeatureSettings, load_features
from crfseg.jobs import job
from crfseg.jobs.options import CorpusFormat, Count, Megabytes, ModelOutput, OnProgress, Seed, about
from crfseg.lattice.held_out import held_out_score
from crfseg.lattice.labels import label_string
from crfseg.modelfile.provenance import provenance
from crfseg.models import ModelSource
from crfseg.scoring.scores import Score
from crfseg.support.machine import available_memory
from crfseg.support.paths import StrPath
from crfseg.training import fine_tuning
from crfseg.training.base_model import BaseModel
from crfseg.training.calibration import Sentences, calibrate
from crfseg.training.compiler import compile_weights
from crfseg.training.crfsuite import Trainer, read_weights
from crfseg.training.float_model import FloatModel
from crfseg.training.parameters import Algorithm, Value, checked_parameters
from crfseg.training.pruning import pack_within

# CRFsuite's own figures: an id and a double for each occurrence, and for each distinct attribute
# its name, four features and the trainer's vectors over them.
_BYTES_PER_OCCURRENCE = 16
_BYTES_PER_ATTRIBUTE = 400
_FOR_A_NEW_MODEL = ("features", "templates", "representations", "lexicon", "algo", "max_size")


@dataclass(frozen=True)
class TrainSettings(FeatureSettings):
    """The options of `train`."""

    corpora: Annotated[Texts, about("Segmented text.", "inputs", metavar="CORPUS")]
    output: ModelOutput
    _: KW_ONLY
    base: Annotated[ModelSource, about('Fine-tune this CRF, or "default".', "model")] = None
    algo: Annotated[Algorithm, about("The training algorithm.")] = "pa"
    iterations: Annotated[Count | None, about("Passes over the corpus, at most.")] = None
    params: Annotated[
        dict[str, Value] | None, about("CRFsuite's parameters.", "value", "-p --param")
    ] = None
    dev: Annotated[Texts | None, about("A corpus to report and calibrate on.", "input")] = None
    seed: Seed = 0
    max_size: Annotated[Megabytes | None, about("Prune the model to so many megabytes.")] = None
    crfsuite_model: Annotated[StrPath | None, about("Keep CRFsuite's own model.", "output")] = None
    corpus_format: CorpusFormat = None
    on_progress: OnProgress = None

    @property
    def given_params(self) -> dict[str, Value]:
        return (self.params or {}) | (
            {"max_iterations": self.iterations} if self.iterations else {}
        )

    def check(self) -> None:
        checked_parameters(self.algo, self.given_params)
        unused = sorted(self.changed().keys() & {*_FOR_A_NEW_MODEL, "crfsuite_model"})
        unused += ["params"] * bool(self.given_params.keys() - {"max_iterations"})
        if self.base is not None and unused:
            raise CrfsegError(f"`{unused[0]}` is for a new model, and cannot be used with `base`")


@dataclass(frozen=True)
class Training:
    """What came of training. `dev` is the model's score on the held-out corpus, without rules."""

    sentences: int
    characters: int
    dev: Score | None


@job(TrainSettings)
def train(settings: TrainSettings) -> Training:
    """Train a CRF on segmented corpora, or fine-tune a base, which keeps its features."""
    start = load_features(settings) if settings.base is None else BaseModel.open(settings.base)
    corpus, dev = (
        read_training_corpus(texts, settings.encoding, settings.corpus_format)
        for texts in (settings.corpora, settings.dev)
    )
    characters = sum(map(len, chain(*corpus)))
    facts = settings.record() | {"sentences": len(corpus), "characters": characters}
    if isinstance(start, BaseModel):
        epochs = int(settings.given_params.get("max_iterations", fine_tuning.EPOCHS))
        float_model, margin = fine_tuning.fine_tune(start, corpus, dev, epochs, settings.seed)
        facts |= {"params": {"max_iterations": epochs, "margin": margin}, "base": start.file}
        model = start.revised(float_model, chain(*corpus), provenance("train", **facts))
    else:
        params = checked_parameters(settings.algo, settings.given_params)
        float_model = calibrate(_fit(start, corpus, dev, params, settings), corpus, dev)
        facts |= {"params": params, "features": list(map(str, start.templates))}
        words = chain(*corpus, start.listed_words)
        model = pack_within(float_model, words, provenance("train", **facts), settings.max_size)
    model.save(settings.output)
    return Training(len(corpus), characters, held_out_score(model, dev))


def _fit(
    features: FeatureSet,
    corpus: Sentences,
    dev: Sentences,
    params: Mapping[str, Value],
    settings: TrainSettings,
) -> FloatModel:
    """Run CRFsuite, and compile what it learnt."""
    extraction = Extraction(features, ["".join(words) for words in corpus], with_vocabulary=True)
    _check_memory(extraction)
    trainer = Trainer(settings.algo, params)
    trainer.add(extraction, label_string(chain(*corpus)))
    if dev:
        held_out = Extraction(features, ["".join(words) for words in dev])
        trainer.add(held_out, label_string(chain(*dev)), held_out=True)
    with tempfile.TemporaryDirectory(prefix="crfseg-") as folder:
        path = Path(folder, "model.crfsuite")
        trainer.run(path, settings.seed, settings.on_progress or (lambda _: None))
        del trainer  # it holds the whole corpus
        weights = read_weights(path, extraction.names)
        if settings.crfsuite_model is not None:
            with atomic_path(settings.crfsuite_model) as kept:
                kept.write_bytes(path.read_bytes())
    return compile_weights(extraction, weights, features.folding)


def _check_memory(extraction: Extraction) -> None:
    occurrences = extraction.count_occurrences()
    attributes = min(len(extraction.names), occurrences)
    needed = occurrences * _BYTES_PER_OCCURRENCE + attributes * _BYTES_PER_ATTRIBUTE
    if needed > (available := available_memory()):
        raise CrfsegError(
            f"these features need about {needed / 1e9:.1f} GB of memory on this corpus and "
            f"{available / 1e9:.1f} GB is available: use fewer features or sentences"
        )
