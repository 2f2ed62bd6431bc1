"""Precision, recall and F over words, as the SIGHAN Bakeoff defines them."""

from collections.abc import Callable, Container, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from crfseg.corpus.wordlists import WordLists
from crfseg.scoring._matching import count_same_tags, missed_words
from crfseg.scoring.alignment import changes
from crfseg.scoring.sentences import Pair, Sentences, pairs, vocabulary

# Memory stays flat even when every line differs.
MAX_NAMED_LINES = 1000

RATES = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F",
    "oov_rate": "OOV rate",
    "oov_recall": "OOV recall",
    "iv_recall": "IV recall",
}
TAG_RATES = {
    "tag_accuracy": "Tag accuracy",
    "gold_word_accuracy": "On gold words",
    "joint_f1": "Joint F",
}


@dataclass(frozen=True)
class Score:
    """Word counts, and the rates that follow from them as fractions.

    The vocabulary figures are None without a word list, and so is a recall over no words.
    `mismatches` counts the lines whose characters differ from the gold's, and `mismatched_lines`
    names the first thousand.

    The tag figures are None unless every word on both sides has a tag. `tags_correct` counts the
    correct words whose tag is right too. `gold_tags_correct`, which only `evaluate` knows, counts
    the right tags when the tagger is given the gold's own words. `tag_warning` says why tags
    that were there went unscored, or could not be right.
    """

    gold_words: int
    system_words: int
    correct: int
    oov_words: int | None = None
    oov_correct: int | None = None
    mismatches: int = 0
    mismatched_lines: tuple[int, ...] = ()
    tags_correct: int | None = None
    gold_tags_correct: int | None = None
    tag_warning: str | None = None

    @property
    def precision(self) -> float:
        return _ratio(self.correct, self.system_words) or 0.0

    @property
    def recall(self) -> float:
        return _ratio(self.correct, self.gold_words) or 0.0

    @property
    def f1(self) -> float:
        return _ratio(2 * self.correct, self.gold_words + self.system_words) or 0.0

    @property
    def oov_rate(self) -> float | None:
        return _ratio(self.oov_words, self.gold_words)

    @property
    def oov_recall(self) -> float | None:
        return _ratio(self.oov_correct, self.oov_words)

    @property
    def iv_recall(self) -> float | None:
        if self.oov_words is None or self.oov_correct is None:
            return None
        return _ratio(self.correct - self.oov_correct, self.gold_words - self.oov_words)

    @property
    def tag_accuracy(self) -> float | None:
        """The share of right tags among the words that were cut right."""
        return _ratio(self.tags_correct, self.correct)

    @property
    def gold_word_accuracy(self) -> float | None:
        return _ratio(self.gold_tags_correct, self.gold_words)

    @property
    def joint_f1(self) -> float | None:
        """F, where a word is correct only if its tag is."""
        return _ratio(self.tags_correct, (self.gold_words + self.system_words) / 2)

    def as_dict(self) -> dict[str, Any]:
        """The rates and counts, for JSON. Those that need a vocabulary or tags may be absent."""
        figures = {name: getattr(self, name) for name in RATES | TAG_RATES} | asdict(self)
        figures["mismatched_lines"] = list(self.mismatched_lines)
        kept = RATES if self.oov_words is not None else {}
        return {name: it for name, it in figures.items() if it is not None or name in kept}

    def warning(self) -> str | None:
        """One line that names the mismatched lines and any fault of the tags, if there are any."""
        return "; ".join(filter(None, [self._mismatch_warning(), self.tag_warning])) or None

    def _mismatch_warning(self) -> str | None:
        if not self.mismatches:
            return None
        shown = self.mismatched_lines[:20]
        lines = ", ".join(map(str, shown))
        if self.mismatches > len(shown):
            lines += f" and {self.mismatches - len(shown):,} more"
        noun = "line" if self.mismatches == 1 else "lines"
        return f"the characters differ from the gold's on {noun} {lines}; scored by aligning words"

    def __str__(self) -> str:
        figures = self.as_dict()
        labels = RATES | TAG_RATES
        rows = {label: percent(figures[name]) for name, label in labels.items() if name in figures}
        rows["Gold words"] = f"{self.gold_words:,}"
        rows["System words"] = f"{self.system_words:,}"
        return "\n".join(f"{label:<13}{value:>11}" for label, value in rows.items())


def score(
    gold: Sentences,
    system: Sentences,
    words: WordLists | None = None,
    *,
    encoding: str | None = None,
    corpus_format: str | None = None,
    on_pair: Callable[[Pair], object] | None = None,
) -> Score:
    """Score a segmentation against a gold standard.

    `gold` and `system` are each the path of a corpus, or sentences as spaced strings, lists of
    words or lists of (word, tag). Whitespace tokens and blank lines are ignored, and tags are
    scored if both have them. `words` is the training vocabulary, as files or words, and adds the
    OOV figures. The files' `encoding` and the gold's `corpus_format` are detected unless they are
    given. `on_pair` is called with each sentence in both forms.
    """
    known = vocabulary(words, encoding)
    paired = pairs(gold, system, encoding, corpus_format)

    def outcome(pair: Pair) -> tuple[Pair, list[str]]:
        if on_pair:
            on_pair(pair)
        return pair, missed(pair)

    return tally(map(outcome, paired), known)


def missed(pair: Pair) -> list[str]:
    """The gold words that the system did not find."""
    if pair.same_text:
        return missed_words(pair.gold, pair.system)
    # Offsets mean nothing once the characters differ.
    return [word for lost, _ in changes(pair.gold, pair.system) for word in lost]


def tagged_right(pair: Pair) -> int | None:
    """How many gold words the system found with their tags, if all words have tags."""
    if not (pair.gold_tags and pair.system_tags and all(pair.gold_tags) and all(pair.system_tags)):
        return None
    if pair.same_text:
        return count_same_tags(pair.gold, pair.system, pair.gold_tags, pair.system_tags)
    gold, system = (
        [f"{word} {tag}" for word, tag in zip(words, tags, strict=True)]
        for words, tags in [(pair.gold, pair.gold_tags), (pair.system, pair.system_tags)]
    )
    return len(gold) - sum(len(lost) for lost, _ in changes(gold, system))


def tally(outcomes: Iterable[tuple[Pair, list[str]]], known: Container[str] | None) -> Score:
    """Sum sentences, each with its missed words, into a score."""
    gold = system = correct = iv = iv_missed = mismatches = 0
    tags = untagged_line = 0
    gold_has_tags = system_has_tags = False
    named: list[int] = []
    for pair, lost in outcomes:
        gold += len(pair.gold)
        system += len(pair.system)
        correct += len(pair.gold) - len(lost)
        gold_has_tags |= pair.gold_tags is not None
        system_has_tags |= pair.system_tags is not None
        if not untagged_line:
            right = tagged_right(pair)
            tags, untagged_line = (0, pair.line) if right is None else (tags + right, 0)
        if known is not None:
            iv += sum(map(known.__contains__, pair.gold))
            iv_missed += sum(map(known.__contains__, lost))
        if not pair.same_text:
            mismatches += 1
            if mismatches <= MAX_NAMED_LINES:
                named.append(pair.line)
    oov, oov_correct = (None, None) if known is None else (gold - iv, correct - (iv - iv_missed))
    result = Score(gold, system, correct, oov, oov_correct, mismatches, tuple(named))
    if not (gold_has_tags and system_has_tags):
        return result
    if untagged_line:
        warning = f"the tags are not scored, since a word on line {untagged_line} has none"
        return replace(result, tag_warning=warning)
    return replace(result, tags_correct=tags)


def percent(rate: float | None) -> str:
    return "–" if rate is None else f"{100 * rate:.2f}"


def _ratio(part: int | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None
