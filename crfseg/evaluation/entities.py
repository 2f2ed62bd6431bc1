"""Scores a segmenter's entities on a gold standard: exact spans, by type."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from crfseg.corpus.entities import MarkedText
from crfseg.errors import CrfsegError
from crfseg.scoring.scores import Score, percent
from crfseg.segmenter import Segmenter
from crfseg.support.terminal import printable

# What corpora call the bundled model's kinds.
_ALIASES = {
    "person": ("person", "per", "name", "nr", "per.nam"),
    "place": ("place", "loc", "location", "gpe", "address", "scene", "ns", "loc.nam", "gpe.nam"),
    "organisation": (
        "organisation",
        "org",
        "organization",
        "company",
        "government",
        "nt",
        "org.nam",
    ),
}
_BUNDLED_KINDS = {alias: kind for kind, aliases in _ALIASES.items() for alias in aliases}


@dataclass(frozen=True, kw_only=True)
class EntityScore(Score):
    """A `Score` that counts entities in place of words. `kinds` has the score of each type."""

    kinds: dict[str, Score]

    def as_dict(self) -> dict[str, Any]:
        return _figures(self) | {"kinds": {kind: _figures(it) for kind, it in self.kinds.items()}}

    def __str__(self) -> str:
        rows = [["Precision", "Recall", "F", "Gold", "Found", "Type"]]
        for kind, it in [*self.kinds.items(), ("All", self)]:
            rates = map(percent, (it.precision, it.recall, it.f1))
            rows.append([*rates, f"{it.gold_words:,}", f"{it.system_words:,}", printable(kind)])
        return "\n".join("".join(f"{cell:>9}  " for cell in row[:-1]) + row[-1] for row in rows)


def evaluate_entities(gold: Iterable[MarkedText], segmenter: Segmenter) -> EntityScore:
    """The bundled model is scored on the kinds that the gold marks, under any usual name."""
    marked, found, correct = Counter[str](), Counter[str](), Counter[str]()
    is_bundled = segmenter.recogniser.is_bundled
    for _, text, spans in gold:
        if is_bundled:
            spans = [(*span[:2], _BUNDLED_KINDS.get(span[2].lower(), "")) for span in spans]
        entities = {entity[1:] for entity in segmenter.entities(text)}
        marked.update(kind for *_, kind in spans if kind)
        found.update(kind for *_, kind in entities)
        correct.update(kind for *_, kind in entities.intersection(spans))
    if not marked:
        advice = " that the bundled model knows: name your own with `entity_model`" * is_bundled
        raise CrfsegError(f"the gold standard marks no type of entity{advice}")
    kinds = sorted(marked if is_bundled else marked | found)
    total_found = sum(found[kind] for kind in kinds)
    scores = {kind: Score(marked[kind], found[kind], correct[kind]) for kind in kinds}
    return EntityScore(marked.total(), total_found, correct.total(), kinds=scores)


def _figures(score: Score) -> dict[str, Any]:
    rates = {"precision": score.precision, "recall": score.recall, "f1": score.f1}
    return rates | {"gold": score.gold_words, "found": score.system_words, "correct": score.correct}
