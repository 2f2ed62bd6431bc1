"""The rules: which spans stay whole, and which edges are cuts. See docs/reference/rules.md."""

from crfseg.text._rules import Rules, Whitespace
from crfseg.text.marker import Marker


def rules(enabled: bool = True) -> Marker:
    """The first marker to run on a text. Without the rules, whitespace is still a boundary."""
    return Rules() if enabled else Whitespace()
