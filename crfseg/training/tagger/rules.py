"""Which tag each rule gives, in a corpus's own tag set."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from crfseg.tagging.kinds import word_kind

# The share of a kind's words that must have one tag, for a rule to give it to all of them.
AGREEMENT = 0.8
# These always have a rule. A corpus seldom has them, so they take the tag of the nearest kind.
_NEAREST = {
    "whitespace": ("punctuation", "chinese"),
    "emoji": ("punctuation", "letters", "chinese"),
    "address": ("letters", "punctuation", "chinese"),
    "number": ("number", "chinese"),
    "time": ("date", "number", "chinese"),
}
_DATE = re.compile(r"\d+[年月日]")


def rule_tags(uses: Mapping[tuple[str, str], int]) -> dict[str, str]:
    """The tag for each kind of word that gets a rule, from counts of words with tags."""
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (word, tag), count in uses.items():
        tags["date" if _DATE.fullmatch(word) else word_kind(word)][tag] += count
    commonest = {kind: counts.most_common(1)[0][0] for kind, counts in tags.items()}
    anything = next(iter(commonest.values()))
    rules = {
        kind: next((commonest[each] for each in nearest if each in commonest), anything)
        for kind, nearest in _NEAREST.items()
    }
    for kind in commonest.keys() & {"punctuation", "letters"}:
        if tags[kind][commonest[kind]] >= AGREEMENT * tags[kind].total():
            rules[kind] = commonest[kind]
    return rules
