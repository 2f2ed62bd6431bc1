"""The SIGHAN Bakeoff's two tools: its scorer's summary and its maximum-matching baseline."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath

from crfseg.corpus.wordlists import WordLists
from crfseg.scoring.alignment import changes
from crfseg.scoring.scores import Score, tally
from crfseg.scoring.sentences import Pair, Sentences, name_of, pairs, vocabulary


@dataclass(frozen=True)
class Summary:
    """A score by word alignment, with the edits that turn the gold into the system's output."""

    name: str
    score: Score
    insertions: int
    deletions: int
    substitutions: int

    def __str__(self) -> str:
        score = self.score
        values = {
            "TOTAL INSERTIONS": self.insertions,
            "TOTAL DELETIONS": self.deletions,
            "TOTAL SUBSTITUTIONS": self.substitutions,
            "TOTAL NCHANGE": self.insertions + self.deletions + self.substitutions,
            "TOTAL TRUE WORD COUNT": score.gold_words,
            "TOTAL TEST WORD COUNT": score.system_words,
            "TOTAL TRUE WORDS RECALL": _rate(score.recall),
            "TOTAL TEST WORDS PRECISION": _rate(score.precision),
            "F MEASURE": _rate(score.f1),
            "OOV Rate": _rate(score.oov_rate),
            "OOV Recall Rate": _rate(score.oov_recall),
            "IV Recall Rate": _rate(score.iv_recall),
        }
        lines = [f"=== {label}:\t{value}" for label, value in values.items()]
        last = "\t".join(["###", self.name, *map(str, values.values())])
        return "\n".join(["=== SUMMARY:", *lines, last])


def summarize(
    words: WordLists, gold: Sentences, system: Sentences, *, encoding: str | None = None
) -> Summary:
    """Score as the official script does: by aligning words, on every line."""
    substitutions = 0

    def outcomes() -> Iterator[tuple[Pair, list[str]]]:
        nonlocal substitutions
        for pair in pairs(gold, system, encoding):
            edits = changes(pair.gold, pair.system) if pair.gold != pair.system else []
            substitutions += sum(min(len(lost), len(added)) for lost, added in edits)
            yield pair, [word for lost, _ in edits for word in lost]

    score = tally(outcomes(), vocabulary(words, encoding))
    name = name_of(system, "system")
    return Summary(
        PurePath(name).name if PurePath(name).is_absolute() else name,
        score,
        insertions=score.system_words - score.correct - substitutions,
        deletions=score.gold_words - score.correct - substitutions,
        substitutions=substitutions,
    )


def maximum_match(words: Iterable[str], lines: Iterable[str]) -> Iterator[list[str]]:
    """Cut each line by always taking the longest listed word, or else one character."""
    known = frozenset(words)
    prefixes = {word[:end] for word in known for end in range(2, len(word) + 1)}

    def cut(text: str) -> Iterator[str]:
        start = 0
        while start < len(text):
            best, end = start + 1, start + 2
            while end <= len(text) and text[start:end] in prefixes:
                if text[start:end] in known:
                    best = end
                end += 1
            yield text[start:best]
            start = best

    return ([word for run in line.split() for word in cut(run)] for line in lines)


def _rate(rate: float | None) -> str:
    return "--" if rate is None else f"{rate:.3f}"
