"""From tagged corpora to a tagger's file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from typing import Annotated, Literal

import numpy as np

from crfseg.corpus.files import Texts
from crfseg.corpus.formats import read_tagged_corpus
from crfseg.corpus.wordlists import WordList, WordLists, read_word_lists
from crfseg.errors import CrfsegError
from crfseg.jobs import JobSettings, job
from crfseg.jobs.options import CorpusFormat, Count, Encoding, Megabytes, ModelOutput, Seed, about
from crfseg.modelfile.provenance import provenance
from crfseg.support.paths import listed, names_files
from crfseg.support.progress import progress
from crfseg.tagging.model import MAX_TAGS, TaggerModel
from crfseg.tagging.tagger import Tagger, open_tagger
from crfseg.text.folding import Folding
from crfseg.training.tagger import fitting
from crfseg.training.tagger._learning import Learner
from crfseg.training.tagger.compounds import has_pku_tags
from crfseg.training.tagger.corpus import TaggedSentence
from crfseg.training.tagger.lexicon import Lexicon
from crfseg.training.tagger.rules import rule_tags
from crfseg.training.tagger.weights import BYTES_PER_ROW, pack_weights

Kind = Literal["whitespace", "punctuation", "emoji", "address", "number", "time", "letters"]

# Of `max_size`: what the lexicon may take. Its listed words are dropped from the rarest.
_LEXICON_SHARE = 0.45
_HEADER_BYTES = 20_000


@dataclass(frozen=True)
class TaggerSettings(JobSettings):
    """The options of `train_tagger`."""

    corpora: Annotated[Texts, about("Tagged text.", "inputs", metavar="CORPUS")]
    output: ModelOutput
    _: KW_ONLY
    dev: Annotated[Texts | None, about("A tagged corpus to report on.", "input")] = None
    lexicon: Annotated[
        WordLists | None, about("A word list, whose words and tags are evidence.", "inputs")
    ] = None
    rule_tags: Annotated[
        dict[Kind, str] | None,
        about("The tag for a kind of word, such as address=x.", "value", "--rule-tag"),
    ] = None
    iterations: Annotated[Count, about("Passes over the corpus.")] = 10
    max_size: Annotated[Megabytes, about("Prune the tagger to so many megabytes.")] = 5
    seed: Seed = 0
    encoding: Encoding = None
    corpus_format: CorpusFormat = None

    def check(self) -> None:
        for kind, tag in (self.rule_tags or {}).items():
            if tag.split() != [tag]:
                raise CrfsegError(f"`rule_tags`: {kind} needs a tag, without spaces")


@dataclass(frozen=True)
class TaggerTraining:
    """What came of training. `dev_accuracy` is the share of the held-out words tagged right."""

    sentences: int
    words: int
    tags: tuple[str, ...]
    dev_accuracy: float | None


@job(TaggerSettings)
def train_tagger(settings: TaggerSettings) -> TaggerTraining:
    """Train a part-of-speech tagger on word/tag text or CoNLL-U, with the corpus's own tags."""
    corpus, dev = (
        read_tagged_corpus(texts, settings.encoding, settings.corpus_format)
        for texts in (settings.corpora, settings.dev)
    )
    model = _fit(corpus, _read_lists(settings), settings)
    model.save(settings.output)
    accuracy = _accuracy(open_tagger(settings.output), dev) if dev else None
    return TaggerTraining(len(corpus), sum(map(len, corpus)), model.features.tags, accuracy)


def _fit(
    corpus: Sequence[TaggedSentence], lists: list[WordList], settings: TaggerSettings
) -> TaggerModel:
    uses = Counter(chain(*corpus))
    learnt = sorted({tag for _, tag in uses})
    rules = rule_tags(uses) | {str(kind): tag for kind, tag in (settings.rule_tags or {}).items()}
    # A tag that only a rule gives goes last, and has no weights.
    tags = list(dict.fromkeys([*learnt, *sorted(rules.values())]))
    if len(tags) > MAX_TAGS:
        raise CrfsegError(f"the corpus has {len(tags):,} different tags; the limit is {MAX_TAGS}")

    room = 1e6 * settings.max_size
    words = _ranked(Counter(word for word, _ in chain(*corpus)), lists)
    lexicon = Lexicon(
        words[: int(room * _LEXICON_SHARE / BYTES_PER_ROW)], lists, {}, Folding.default()
    )
    compounds = {word: each.tags.get(word, "") for each in lists[::-1] for word in each.words}
    features, examples = fitting.extract(
        corpus, tags, rules, lexicon, compounds if has_pku_tags(learnt) else {}
    )

    learner = Learner(len(examples.keys), len(learnt), features.profiles, settings.seed)
    epochs = fitting.learn(examples, learner, settings.iterations, settings.seed)
    for _ in progress(epochs, desc="training", total=settings.iterations, unit=" passes"):
        pass
    numbers, weights = learner.averaged()
    counts = np.bincount(examples.numbers.ravel())[numbers]
    room -= features.size + _HEADER_BYTES
    packed = pack_weights(examples.keys[numbers], weights, counts, room)
    facts = settings.record() | {"sentences": len(corpus), "corpus_words": uses.total()}
    return TaggerModel(features, *packed, provenance("train-tagger", **facts))


def _read_lists(settings: TaggerSettings) -> list[WordList]:
    """Each file by itself, since which lists hold a word is evidence too."""
    items = listed(settings.lexicon)
    sources = items if names_files(items) else [items]
    return [read_word_lists(source, settings.encoding) for source in sources]


def _ranked(seen: Counter[str], lists: list[WordList]) -> list[str]:
    """All the words, from the one that the lexicon needs most."""
    counts = {word: each.counts.get(word, 0) for each in lists[::-1] for word in each.words}
    by_count = sorted(counts, key=lambda word: (-counts[word], len(word)))
    return list(dict.fromkeys([*(word for word, _ in seen.most_common()), *by_count]))


def _accuracy(tagger: Tagger, gold: Sequence[TaggedSentence]) -> float:
    tagged = chain.from_iterable(tagger.tag([word for word, _ in each]) for each in gold)
    right = sum(one == other for one, other in zip(tagged, chain(*gold), strict=True))
    return right / sum(map(len, gold))
