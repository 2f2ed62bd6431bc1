"""The rules: which spans stay whole, and which edges are boundaries. See docs/rules.md."""

from crfseg.text._gaps import Marker
from crfseg.text._rules import Rules, Whitespace


def rules(enabled: bool = True) -> Marker:
    """The first marker to run on a text. Without the rules, whitespace is still a boundary."""
    return Rules() if enabled else Whitespace()
