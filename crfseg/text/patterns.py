"""Keeps the matches of a user's regular expressions whole."""

import re
from collections.abc import Iterable, Sequence

import cython
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.crfseg.text.marker import CUT, JOIN
from cython.cimports.crfseg.text.text_marker import TextMarker

from crfseg.errors import CrfsegError

Pattern = str | re.Pattern[str]

_LINE = re.compile(r"[^\r\n]+")


def compile_patterns(patterns: Iterable[Pattern]) -> list[re.Pattern[str]]:
    """A user's regular expressions, or the error that names a wrong one."""
    if isinstance(patterns, str | re.Pattern):
        raise TypeError(f"expected a list of patterns, not the one pattern {patterns!r}")
    try:
        compiled = [re.compile(pattern) for pattern in patterns]
    except re.error as error:
        raise CrfsegError(f"{error.pattern!r} is not a regular expression: {error}") from error
    except (OverflowError, RecursionError) as error:
        raise CrfsegError(f"a pattern is too large: {error}") from error
    if not all(isinstance(pattern.pattern, str) for pattern in compiled):
        raise TypeError("expected patterns of str, not of bytes")
    return compiled


@cython.final
@cython.cclass
class Patterns(TextMarker):
    """A marker that keeps the leftmost match whole, then the longest.

    An edge that is already joined stays so: `\\d+mg` keeps all of `2.5mg`. Each line is searched
    by itself, so that a file gives what its lines would.
    """

    patterns: tuple  # type: ignore[type-arg]

    def __init__(self, patterns: Sequence[re.Pattern[str]]) -> None:
        self.patterns = tuple(patterns)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def mark_text(self, text: str, gaps: cython.p_schar) -> cython.int:
        if "\n" in text or "\r" in text:
            for line in _LINE.finditer(text):
                self.mark_line(line[0], gaps + cython.cast(Size, line.start()))
        else:
            self.mark_line(text, gaps)
        return 0

    @cython.cfunc
    def mark_line(self, line: str, gaps: cython.p_schar) -> None:
        matches = [_next_match(pattern, line, 0) for pattern in self.patterns]
        start: Size
        end: Size
        at: Size
        while any(matches):
            start, end = min(filter(None, matches), key=_leftmost_longest).span()
            for at in range(start + 1, end):
                gaps[at] = JOIN
            gaps[start] = JOIN if gaps[start] == JOIN else CUT
            gaps[end] = JOIN if gaps[end] == JOIN else CUT
            # A pattern whose match lost is tried again from the winner's end.
            matches = [
                _next_match(match.re, line, end) if match.start() < end else match
                for match in matches
                if match
            ]


def _leftmost_longest(match: re.Match[str]) -> tuple[int, int]:
    return match.start(), -match.end()


@cython.cfunc
def _next_match(pattern: object, line: str, start: Size) -> object:
    """The first match from `start` on that is not empty, or None."""
    for match in pattern.finditer(line, start):
        if match.end() > match.start():
            return match
    return None
