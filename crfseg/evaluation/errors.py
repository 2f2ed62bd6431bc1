"""The errors behind a score: what they are, how often each is made, and an example."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate, pairwise, product
from typing import Any, NamedTuple

from crfseg.corpus.wordlists import WordLists
from crfseg.errors import CrfsegError
from crfseg.evaluation.evaluate import evaluate
from crfseg.models import load_model
from crfseg.scoring.scores import Score, score
from crfseg.scoring.sentences import Pair, Sentences, vocabulary
from crfseg.segmenter import Segmenter
from crfseg.support.terminal import aligned

TYPES = ("split", "joined", "crossing")
TOP = 10
CONTEXT = 6  # characters on each side of an example
MAX_COLUMN = 30  # a longer error does not widen its whole table

Words = tuple[str, ...]


class Span(NamedTuple):
    """A stretch of one sentence, from the character `start`, in two segmentations."""

    start: int
    gold: Words
    system: Words


@dataclass(frozen=True)
class Error:
    """One way to miscut some words, with the line and the text around its first occurrence."""

    gold: Words
    system: Words
    count: int
    line: int
    before: str
    after: str


@dataclass(frozen=True)
class ErrorGroup:
    """The errors of one type. `known` is whether the vocabulary, if any, has all their gold words.

    A gold word is "split", gold words are "joined" into one, or the two sides' words are
    "crossing". `count` covers all the group's errors, and not only the `commonest`.
    """

    type: str
    known: bool | None
    count: int
    commonest: list[Error]

    @property
    def label(self) -> str:
        known = {None: "", True: ", known words", False: ", with an unknown word"}[self.known]
        return f"{self.type.capitalize()}{known}"


@dataclass(frozen=True)
class ErrorReport:
    """A score, with its errors in groups. Lines whose text differs from the gold's add none."""

    score: Score
    groups: list[ErrorGroup]

    def as_dict(self) -> dict[str, Any]:
        return self.score.as_dict() | {"errors": list(map(asdict, self.groups))}

    def __str__(self) -> str:
        total = sum(group.count for group in self.groups)
        blocks = [
            f"{group.label}: {group.count:,} of {total:,} errors ({group.count / total:.0%})\n"
            + _table(group.commonest)
            for group in self.groups
            if group.count
        ]
        return "\n\n".join([str(self.score), *(blocks or ["No errors"])])


def list_errors(
    gold: Sentences,
    system: Sentences | Segmenter,
    words: WordLists | None = None,
    *,
    top: int = TOP,
    encoding: str | None = None,
    corpus_format: str | None = None,
) -> ErrorReport:
    """Score `system`, a segmentation or a `Segmenter`, and list the `top` errors of each group.

    The vocabulary `words` tells known words from unknown ones; without it, a segmenter's own
    does. `gold`, `encoding` and `corpus_format` are as for `score`.
    """
    if top < 1:
        raise CrfsegError(f"`top` must be at least 1, not {top}")
    counter, listed = ErrorCounter(), vocabulary(words, encoding)
    known: Container[str] | None = listed
    options: dict[str, Any] = {"encoding": encoding, "corpus_format": corpus_format}
    options["on_pair"] = lambda pair: counter.add(pair, wrong_spans(pair))
    if isinstance(system, Segmenter):
        result = evaluate(gold, system, listed, **options)
        known = ModelVocabulary.of(system) if listed is None else listed
    else:
        result = score(gold, system, listed, **options)
    return ErrorReport(result, counter.groups(known, top))


class ModelVocabulary(frozenset[str]):
    """The words that a model was trained on. It lists no single characters, so all count."""

    @classmethod
    def of(cls, segmenter: Segmenter) -> "ModelVocabulary | None":
        return cls(load_model(segmenter).words) or None

    def __contains__(self, word: Any) -> bool:
        return len(word) == 1 or super().__contains__(word)


class ErrorCounter:
    """A count of errors, which keeps one example of each."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[Words, Words]] = Counter()
        self._examples: dict[tuple[Words, Words], tuple[int, str, str]] = {}

    def add(self, pair: Pair, spans: Iterable[Span]) -> None:
        text = "".join(pair.gold)
        for start, gold, system in spans:
            self._counts[gold, system] += 1
            if (gold, system) not in self._examples:
                end = start + sum(map(len, gold))
                around = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
                self._examples[gold, system] = pair.line, *around

    def groups(self, known: Container[str] | None, top: int) -> list[ErrorGroup]:
        errors = defaultdict(list)
        for (gold, system), count in self._counts.most_common():
            type = "split" if len(gold) == 1 else "joined" if len(system) == 1 else "crossing"
            is_known = None if known is None else all(word in known for word in gold)
            errors[type, is_known].append(Error(gold, system, count, *self._examples[gold, system]))
        return [
            ErrorGroup(*key, sum(error.count for error in errors[key]), errors[key][:top])
            for key in product(TYPES, [None] if known is None else [True, False])
        ]


def wrong_spans(pair: Pair) -> Iterator[Span]:
    """Each stretch between two right cuts that has other words than the gold's."""
    if pair.same_text and pair.gold != pair.system:
        for start, (gold, system) in between_shared_cuts([pair.gold, pair.system]):
            if gold != system:
                yield Span(start, tuple(gold), tuple(system))


def between_shared_cuts(sides: Sequence[list[str]]) -> Iterator[tuple[int, list[list[str]]]]:
    """Cut segmentations of one text where all have a cut: each piece's start and their words."""
    places = [
        {cut: index for index, cut in enumerate(accumulate(map(len, words), initial=0))}
        for words in sides
    ]
    shared = sorted(set(places[0]).intersection(*places[1:]))
    for start, end in pairwise(shared):
        yield start, [words[at[start] : at[end]] for words, at in zip(sides, places, strict=True)]


def _table(errors: list[Error]) -> str:
    rows = [["Count", "Gold", "System", "Line", "Example"]]
    for error in errors:
        example = f"{error.before}[{''.join(error.gold)}]{error.after}"
        words = " ".join(error.gold), " ".join(error.system)
        rows.append([f"{error.count:,}", *words, str(error.line), example])
    return "\n".join(f"  {line}" for line in aligned(rows, {0, 3}, MAX_COLUMN))
