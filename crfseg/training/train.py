"""From segmented corpora to a model file."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from itertools import chain
from typing import Annotated, Any

from crfseg.corpus import Corpus
from crfseg.corpus.examples import Example, read_examples
from crfseg.corpus.files import Texts, read_texts
from crfseg.corpus.formats import read_training_corpus
from crfseg.crf.model import CrfModel
from crfseg.errors import CrfsegError
from crfseg.features.featureset import FeatureSet, FeatureSettings, load_features
from crfseg.jobs import job
from crfseg.jobs.options import CorpusFormat, Count, Megabytes, ModelOutput, OnProgress, Seed, about
from crfseg.lattice.held_out import held_out_score
from crfseg.modelfile.provenance import provenance
from crfseg.models import ModelSource
from crfseg.scoring.scores import Score
from crfseg.support.paths import StrPath
from crfseg.text.gaps import FREE
from crfseg.training import fine_tuning
from crfseg.training.adagrad import check_features, crfsuite_nats, fit_adagrad
from crfseg.training.base_model import BaseModel
from crfseg.training.calibration import calibrate, is_enough
from crfseg.training.crfsuite import fit_crfsuite
from crfseg.training.iteration import Iteration
from crfseg.training.parameters import ALGORITHMS, Algorithm, Value, checked_parameters
from crfseg.training.pruning import pack_within
from crfseg.training.strongest import write_strongest

_FOR_A_NEW_MODEL = {
    *("features", "templates", "representations", "lexicon"),
    *("algo", "max_size", "crfsuite_model", "strongest"),
}


@dataclass(frozen=True)
class TrainSettings(FeatureSettings):
    """The options of `train`."""

    corpora: Annotated[Texts, about("Segmented text.", "inputs", metavar="CORPUS")]
    output: ModelOutput
    _: KW_ONLY
    base: Annotated[ModelSource, about('Fine-tune this CRF, or "default".', "model")] = None
    algo: Annotated[
        Algorithm | None,
        about("By default adagrad, or pa where an option or a feature needs CRFsuite."),
    ] = None
    iterations: Annotated[Count | None, about("Passes over the corpus, at most.")] = None
    params: Annotated[
        dict[str, Value] | None, about("A parameter of the algorithm.", "value", "-p --param")
    ] = None
    dev: Annotated[Texts | None, about("A corpus to report and calibrate on.", "input")] = None
    rerank: Annotated[bool, about("Train a second stage too, into the same file.")] = False
    raw: Annotated[
        Texts | None, about("Unlabelled text, whose words the second stage counts.", "inputs")
    ] = None
    seed: Seed = 0
    max_size: Annotated[Megabytes | None, about("Prune the CRF to so many megabytes.")] = None
    crfsuite_model: Annotated[StrPath | None, about("Keep CRFsuite's own model.", "output")] = None
    strongest: Annotated[
        StrPath | None, about("Write each template's strongest features here.", "output")
    ] = None
    top: Annotated[Count, about("How many strongest features for each template.")] = 20
    corpus_format: CorpusFormat = None
    on_progress: OnProgress = None

    @property
    def given_params(self) -> dict[str, Value]:
        return (self.params or {}) | (
            {"max_iterations": self.iterations} if self.iterations else {}
        )

    def algorithm(self, features: FeatureSet | None = None) -> Algorithm:
        """`algo`, or else adagrad, unless only CRFsuite has one of the options or features."""
        needs_crfsuite = (
            self.crfsuite_model is not None
            or self.given_params.keys() - {"max_iterations", *ALGORITHMS["adagrad"]}
            or (features and any(each.source.is_real_valued for each in features.templates))
        )
        return self.algo or ("pa" if needs_crfsuite else "adagrad")

    def without_reports(self) -> "TrainSettings":
        """The settings of a like model that is not kept."""
        algo = self.algorithm() if self.crfsuite_model else self.algo
        return replace(
            self,
            algo=algo,
            on_progress=None,
            crfsuite_model=None,
            strongest=None,
            top=TrainSettings.top,
        )

    def report(self, iteration: Iteration) -> None:
        if self.on_progress is not None:
            self.on_progress(iteration)

    def check(self) -> None:
        checked_parameters(self.algorithm(), self.given_params)
        unused = sorted(self.changed().keys() & _FOR_A_NEW_MODEL)
        unused += ["params"] * bool(self.given_params.keys() - {"max_iterations"})
        if self.base is not None and unused:
            raise CrfsegError(f"`{unused[0]}` is for a new model, and cannot be used with `base`")
        if self.algo == "adagrad" and self.crfsuite_model is not None:
            raise CrfsegError("adagrad does not use CRFsuite, so there is no `crfsuite_model`")
        if self.raw is not None and not self.rerank:
            raise CrfsegError("`raw` needs `rerank`")
        if self.strongest is None and "top" in self.changed():
            raise CrfsegError("`top` needs `strongest`")


@dataclass(frozen=True)
class Training:
    """The result of `train`. `dev` is the model's score on the held-out corpus, without rules."""

    sentences: int
    characters: int
    dev: Score | None


@job(TrainSettings)
def train(settings: TrainSettings) -> Training:
    """Train a CRF on segmented corpora, or fine-tune a base, which keeps its features.

    The corpora may be partly labelled, except for CRFsuite's algorithms.
    """
    start = load_features(settings) if settings.base is None else BaseModel.open(settings.base)
    how = settings.encoding, settings.corpus_format
    if isinstance(start, BaseModel) or settings.algorithm(start) == "adagrad":
        if isinstance(start, FeatureSet):
            check_features(start)
        examples = read_examples(settings.corpora, *how)
        if not any(each.gaps[1:-1].strip(bytes([FREE])) for each in examples):
            raise CrfsegError("no gap of the corpus is labelled, so there is nothing to learn")
    else:
        examples = list(map(Example.of, read_training_corpus(settings.corpora, *how)))
    dev = read_training_corpus(settings.dev, *how)
    sentences, characters = len(examples), sum(len(example.text) for example in examples)
    facts = settings.record() | {"sentences": sentences, "characters": characters}
    del facts["top"]  # it has no bearing on the model
    raw = read_texts(settings.raw, settings.encoding)

    def fit(part: Sequence[Example], settings: TrainSettings) -> CrfModel:
        if isinstance(start, BaseModel):
            return _fine_tuned(start, part, dev, settings, facts)
        return _from_zero(start, part, dev, settings, facts)

    model = fit(examples, settings)
    if settings.rerank:
        from crfseg.training.reranking.train import with_reranker

        for_folds = partial(fit, settings=settings.without_reports())
        model = with_reranker(model, examples, for_folds, raw, settings.seed)
    model.save(settings.output)
    return Training(sentences, characters, held_out_score(model, dev))


def _fine_tuned(
    base: BaseModel,
    examples: Sequence[Example],
    dev: Corpus,
    settings: TrainSettings,
    facts: dict[str, Any],
) -> CrfModel:
    epochs = int(settings.given_params.get("max_iterations", fine_tuning.EPOCHS))
    float_model, margin = fine_tuning.fine_tune(
        base, examples, dev, epochs, settings.seed, settings.report
    )
    facts = facts | {"params": {"max_iterations": epochs, "margin": margin}, "base": base.file}
    return base.revised(float_model, _words(examples), provenance("train", **facts))


def _from_zero(
    features: FeatureSet,
    examples: Sequence[Example],
    dev: Corpus,
    settings: TrainSettings,
    facts: dict[str, Any],
) -> CrfModel:
    algo, seed, report = settings.algorithm(features), settings.seed, settings.report
    params = checked_parameters(algo, settings.given_params)
    if algo == "adagrad":
        fit = fit_adagrad(features, examples, dev, params, seed, report)
    else:
        corpus, kept = [example.words() for example in examples], settings.crfsuite_model
        fit = fit_crfsuite(features, corpus, dev, algo, params, seed, report, kept)
        if not is_enough(dev):
            fit = replace(fit, nats=crfsuite_nats(features, examples))
    if settings.strongest is not None:
        write_strongest(fit, settings.strongest, settings.top)
    model = calibrate(fit.model, [[example.text] for example in examples], dev, fit.nats)
    del fit
    templates = list(map(str, features.templates))
    facts = facts | {"algo": algo, "params": params, "features": templates}
    words = chain(_words(examples), features.listed_words)
    return pack_within(model, words, provenance("train", **facts), settings.max_size)


def _words(examples: Iterable[Example]) -> Iterable[str]:
    return chain.from_iterable(map(Example.words, examples))
