"""Why a text is cut as it is. See docs/guides/explain.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from crfseg.crf.model import CrfModel
from crfseg.crf.pushes import Push, pushes
from crfseg.errors import CrfsegError
from crfseg.lattice import decoding
from crfseg.lattice.labels import UNITS_PER_NAT
from crfseg.lattice.model import Model
from crfseg.segmenting.decider import Decider
from crfseg.support.terminal import aligned, printable
from crfseg.text.gaps import CUT, FREE, JOIN, Gaps, words_between
from crfseg.text.marker_chain import MarkerChain
from crfseg.text.patterns import Patterns
from crfseg.text.rules import Rules, Whitespace

Cause = Literal[
    "model",
    "rule",
    "pattern",
    "correction",
    "user word",
    "soft word",
    "reranker",
    "forbidden word",
    "compound",
]

_WIDEST_COLUMN = 60


class Gap(NamedTuple):
    """The decision between two characters.

    Attributes:
        offset: That of the second character.
        cut: Whether a word ends here.
        odds: The model's log-odds of a cut, in nats. Where something else decided, these are what
            the model would have said. None where a rule did, since then it is not asked.
        by: What decided.
        for_cut: The n-grams that pushed most for a cut, strongest first. A network has none.
        for_join: The same for a join.
    """

    offset: int
    cut: bool
    odds: float | None
    by: Cause
    for_cut: list[Push]
    for_join: list[Push]


@dataclass(frozen=True)
class Explanation:
    """A text's words, and a `Gap` between each two of its characters. It prints as a table."""

    text: str
    words: list[str]
    gaps: list[Gap]

    def as_dict(self) -> dict[str, Any]:
        """The explanation as plain data, for JSON."""
        gaps = [
            gap._asdict()
            | {"for_cut": [push._asdict() for push in gap.for_cut]}
            | {"for_join": [push._asdict() for push in gap.for_join]}
            for gap in self.gaps
        ]
        return {"text": self.text, "words": self.words, "gaps": gaps}

    def __str__(self) -> str:
        rows = [["Gap", "", "Odds", "By", "For a cut", "For a join"], *map(self._row, self.gaps)]
        if not any(gap.for_cut or gap.for_join for gap in self.gaps):
            rows = [row[:-2] for row in rows]
        table = ["", *aligned(rows, {2}, _WIDEST_COLUMN)] if self.gaps else []
        return "\n".join([printable(" / ".join(self.words)), *table])

    def _row(self, gap: Gap) -> list[str]:
        return [
            f"{self.text[gap.offset - 1]}|{self.text[gap.offset]}",
            "cut" if gap.cut else "join",
            "" if gap.odds is None else f"{gap.odds:+.1f}",
            gap.by,
            ", ".join(_spell(push, gap.offset) for push in gap.for_cut),
            ", ".join(_spell(push, gap.offset) for push in gap.for_join),
        ]


def explain(text: str, decider: Decider, top: int) -> Explanation:
    """Run the stages of `decider` one at a time."""
    if top < 0:
        raise CrfsegError(f"`top` must be at least 0, not {top}")
    model, patterns = decider.settings.stored.model, decider.settings.patterns
    rules = Rules() if decider.settings.rules else Whitespace()
    unaided = decoding.read(model, [text], MarkerChain([rules]))[0]
    scored = decoding.read(model, [text], decider.stages.constrainer)[0]
    with_patterns = MarkerChain([rules, Patterns(patterns)]).gaps(text)
    if decider.stages.in_context is not None:
        scored.apply(decider.stages.in_context)
    with_words = scored.gaps.copy()
    first_stage = scored.decide()
    if decider.settings.rerank:
        scored.follow(decider.reranked_gaps(text))
    reranked, pushed = scored.decide() != first_stage, scored.gaps.copy()
    fine = scored.decide(decider.forbidden)
    final = decider.gaps(text)

    # Each stage takes over the gaps that it changed.
    causes = np.full(len(final), "model", object)
    causes[(with_words != FREE) & (fine != unaided.decide())] = "soft word"
    causes[_is_decided(unaided.gaps)] = "rule"
    causes[with_patterns != unaided.gaps] = "pattern"
    causes[_is_decided(with_words) & (with_words != with_patterns)] = "user word"
    if corrections := decider.stages.corrections:
        causes[_is_decided(MarkerChain([corrections]).gaps(text))] = "correction"
    causes[reranked] = "reranker"
    causes[scored.gaps != pushed] = "forbidden word"
    causes[final != fine] = "compound"

    own = scored._replace(gaps=np.where(scored.gaps == pushed, with_words, scored.gaps))
    odds = np.where(causes == "model", own.odds(), unaided.odds()) / UNITS_PER_NAT
    asked = ~_is_decided(unaided.gaps)
    found = _pushes(model, unaided, (fine == CUT).tolist())
    gaps = [
        Gap(
            offset,
            bool(final[offset] == CUT),
            float(odds[offset]) if asked[offset] else None,
            causes[offset],
            *(_strongest(found[offset], sign, top * asked[offset]) for sign in (1, -1)),
        )
        for offset in range(1, len(text))
    ]
    return Explanation(text, words_between(text, final == CUT), gaps)


def _is_decided(gaps: Gaps) -> Any:
    return (gaps == CUT) | (gaps == JOIN)


def _pushes(model: Model, scored: decoding.ScoredText, cuts: list[bool]) -> list[list[Push]]:
    found: list[list[Push]] = [[] for _ in cuts]
    if isinstance(model, CrfModel):
        for start, end, _ in scored.sentences:
            own = [True, *cuts[start + 1 : end], True]
            found[start : end + 1] = pushes(model, scored.text[start:end], own, start)
    return found


def _strongest(found: Sequence[Push], sign: int, top: int) -> list[Push]:
    alike = (push for push in found if sign * push.nats > 0)
    return sorted(alike, key=lambda push: -abs(push.nats))[:top]


def _spell(push: Push, gap: int) -> str:
    """The n-gram with a bar at the gap, and `_` for each character between the two."""
    before, after = max(push.start - gap, 0), max(gap - push.start - len(push.ngram), 0)
    reach, bar = "_" * before + push.ngram + "_" * after, max(gap - push.start, 0)
    ngram = f"{reach[:bar]}|{reach[bar:]}"
    named = ngram if push.reading == "characters" else f"{push.reading}({ngram})"
    return f"{named} {abs(push.nats):.1f}"
