"""From tagged corpora to a tagger's file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain
from typing import Annotated, Literal

from crfseg.corpus.files import Texts, read_texts
from crfseg.corpus.formats import read_tagged_corpus
from crfseg.corpus.wordlists import WordList, WordLists, read_word_lists
from crfseg.errors import CrfsegError
from crfseg.jobs import JobSettings, job
from crfseg.jobs.options import CorpusFormat, Count, Encoding, Megabytes, ModelOutput, Seed, about
from crfseg.modelfile.provenance import provenance
from crfseg.support.paths import Paths, files_or_content
from crfseg.tagging.kinds import word_kind
from crfseg.tagging.model import MAX_TAGS, Features, TaggerModel
from crfseg.tagging.tagger import Tagger, open_tagger
from crfseg.text.folding import Folding
from crfseg.training.tagger import fitting
from crfseg.training.tagger.clusters import cluster_words
from crfseg.training.tagger.corpus import TaggedSentence
from crfseg.training.tagger.lexicon import FREQUENT, LexiconBuilder
from crfseg.training.tagger.raw import RawText
from crfseg.training.tagger.rules import rule_tags
from crfseg.training.tagger.weights import BYTES_PER_ROW, pack_weights

WordKind = Literal["whitespace", "punctuation", "emoji", "address", "number", "time", "letters"]

# Of `max_size`: what the lexicon may take. Its words are dropped from the rarest.
_LEXICON_SHARE = 0.55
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
    tagged_words: Annotated[
        Paths | None, about("A word list whose tags hold, whatever the corpus says.", "inputs")
    ] = None
    raw: Annotated[
        Texts | None, about("Unlabelled text, to cluster words by their neighbours.", "inputs")
    ] = None
    per_file: Annotated[Count, about("Characters to read of each raw file, at most.")] = 10_000_000
    rule_tags: Annotated[
        dict[WordKind, str] | None,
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
    """The result of `train_tagger`. `dev_accuracy` is the share of right tags on `dev`."""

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
    lists, texts = _read_lists(settings), read_texts(settings.raw, settings.encoding)
    raw = RawText.read(texts, settings.per_file, Folding.default()) if texts else None
    clusters = cluster_words(raw, settings.seed) if raw else {}
    model = _fit(corpus, lists, raw, clusters, settings)
    model.save(settings.output)
    accuracy = _accuracy(open_tagger(settings.output), dev) if dev else None
    return TaggerTraining(len(corpus), sum(map(len, corpus)), model.features.tags, accuracy)


def _fit(
    corpus: Sequence[TaggedSentence],
    lists: list[WordList],
    raw: RawText | None,
    clusters: dict[str, int],
    settings: TaggerSettings,
) -> TaggerModel:
    uses = Counter(chain(*corpus))
    learnt = sorted({tag for _, tag in uses})
    rules = rule_tags(uses) | {str(kind): tag for kind, tag in (settings.rule_tags or {}).items()}
    # A tag that only a rule gives goes last, and has no weights.
    tags = list(dict.fromkeys([*learnt, *sorted(rules.values())]))
    if len(tags) > MAX_TAGS:
        raise CrfsegError(f"the corpus has {len(tags):,} different tags; the limit is {MAX_TAGS}")

    room = 1e6 * settings.max_size
    held = _held_tags(settings, learnt)
    words = _ranked(uses, [*held, *(raw.words if raw else [])], lists)
    del words[int(room * _LEXICON_SHARE / BYTES_PER_ROW) :]
    lexicon = LexiconBuilder(words, tags, lists, clusters, Folding.default())
    # The listed words that the corpus lacks show what other unknown words may be.
    unknown = held.keys() - {word for word, _ in uses}
    listed = (
        raw.examples({word: tags.index(held[word]) for word in unknown}) if raw and held else ()
    )
    features, examples = fitting.extract(corpus, rules, lexicon, listed)
    weights = fitting.learn(examples, features, len(learnt), settings.iterations, settings.seed)
    facts = settings.record() | {"sentences": len(corpus), "corpus_words": uses.total()}

    def packed(features: Features) -> TaggerModel:
        rows = pack_weights(weights, room - features.size - _HEADER_BYTES)
        return TaggerModel(features, *rows, provenance("train-tagger", **facts))

    counts = lexicon.count(_with_marks_held(uses))
    if raw:
        guesses = raw.tag_counts(Tagger(packed(features).to_file()))[:, : len(learnt)]
        counts = lexicon.with_guesses(counts, raw.words, guesses)
    entries = lexicon.entries(lexicon.with_tags(counts, held))
    return packed(replace(features, entries=entries, profiles=lexicon.profiles))


def _with_marks_held(uses: Counter[tuple[str, str]]) -> dict[tuple[str, str], int]:
    """The counts, raised so that a rare mark, such as [, cannot take any tag."""
    return {
        pair: count * FREQUENT if word_kind(pair[0]) == "punctuation" else count
        for pair, count in uses.items()
    }


def _held_tags(settings: TaggerSettings, tags: list[str]) -> dict[str, str]:
    entries = read_word_lists(settings.tagged_words, settings.encoding)
    for word in entries.words:
        if entries.tags.get(word) not in tags:
            raise CrfsegError(f"`tagged_words`: {word!r} needs one of the corpus's tags")
    return entries.tags


def _read_lists(settings: TaggerSettings) -> list[WordList]:
    """The lists of `lexicon`, each by itself, since which ones hold a word is evidence too."""
    return [read_word_lists(each, settings.encoding) for each in files_or_content(settings.lexicon)]


def _ranked(uses: Counter[tuple[str, str]], raw: list[str], lists: list[WordList]) -> list[str]:
    """All the words, from the one that the lexicon needs most."""
    counts = {word: each.counts.get(word, 0) for each in lists[::-1] for word in each.words}
    by_count = sorted(counts, key=lambda word: (-counts[word], len(word)))
    return list(dict.fromkeys([word for (word, _), _ in uses.most_common()] + raw + by_count))


def _accuracy(tagger: Tagger, gold: Sequence[TaggedSentence]) -> float:
    tagged = chain.from_iterable(tagger.tag([word for word, _ in each]) for each in gold)
    right = sum(one == other for one, other in zip(tagged, chain(*gold), strict=True))
    return right / sum(map(len, gold))
