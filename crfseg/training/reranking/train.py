"""A second stage for a user's CRF, learnt from parts of the corpus that are held out in turn."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from crfseg.corpus.examples import Example
from crfseg.corpus.files import Text
from crfseg.crf.model import CrfModel
from crfseg.errors import CrfsegError
from crfseg.modelfile.provenance import provenance
from crfseg.reranking.documents import WINDOW
from crfseg.support.batches import batches
from crfseg.support.progress import progress
from crfseg.text.gaps import CUT
from crfseg.text.marker_chain import MarkerChain
from crfseg.text.rules import Rules
from crfseg.training.reranking.choices import Choice, Lesson, choices_of
from crfseg.training.reranking.counts import Block, CorpusCounts, block_of
from crfseg.training.reranking.fitting import fit_reranker
from crfseg.training.reranking.lexicon import LexiconSources

FOLDS = 5
DOUBT = 4
LEAST_CHOICES, ENOUGH_CHOICES = 100, 50_000
# All the raw texts share so many characters. Counting them takes about 3 GB.
RAW_CHARACTERS = 100_000_000


def with_reranker(
    model: CrfModel,
    examples: Sequence[Example],
    fit: Callable[[Sequence[Example]], CrfModel],
    raw: Sequence[Text],
    seed: int,
) -> CrfModel:
    """`model`, which `fit` made of the examples, with a second stage."""
    choices: list[Choice] = []
    sources = None
    for fold in progress(range(FOLDS if len(examples) >= FOLDS else 0), desc="holding out"):
        start, end = (len(examples) * k // FOLDS for k in (fold, fold + 1))
        rest = [*examples[:start], *examples[end:]]
        crf, gold = fit(rest), [example.words() for example in rest]
        if sources is None:
            counts = CorpusCounts.of(_blocks(raw, crf), model.folding)
            clustered = counts if raw else CorpusCounts.of([block_of(gold)], model.folding)
            sources = LexiconSources(model.folding, counts, clustered)
        choices += choices_of(crf, sources.lexicon(gold), DOUBT, Lesson(examples[start:end]))
        if len(choices) >= ENOUGH_CHOICES:
            break
    if sources is None or len(choices) < LEAST_CHOICES:
        raise CrfsegError("the corpus is too small to train a reranker on, so leave `rerank` out")
    lexicon = sources.lexicon([example.words() for example in examples])
    record = provenance("train", choices=len(choices))
    return replace(model, reranker=fit_reranker(choices, lexicon, DOUBT, seed, record).to_file())


def _blocks(raw: Sequence[Text], crf: CrfModel) -> Iterator[Block]:
    """The start of each text, as the CRF cuts it."""
    markers, left = MarkerChain([Rules(), crf.decoder]), RAW_CHARACTERS
    for done, text in enumerate(progress(raw, desc="reading raw text", unit=" files")):
        floor = left - left // (len(raw) - done)
        for lines in batches(text.lines, WINDOW):
            block = "\n".join(lines) + "\n"
            yield block, markers.gaps(block) == CUT
            if (left := left - len(block)) <= floor:
                break
