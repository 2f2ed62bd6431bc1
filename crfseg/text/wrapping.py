"""Rejoining the lines that a PDF or a mail program broke at a margin.

Wrapped prose shows itself by many lines of one width that stop in the middle of a phrase. Each
block of lines is searched for such a margin, and only lines that reach it are joined to the next.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

_BLOCK_LINES = 16
# A margin is looked for in a block itself, and then with so many lines on each side of it.
_CONTEXT_LINES = 3 * _BLOCK_LINES
# Widths are in columns, of which a Chinese character takes two.
_LEAST_MARGIN = 20
# Punctuation may hang over the margin. A full line may fall short of it by a paragraph's indent,
# which a PDF's text lacks, and by a character that went down with the punctuation after it.
_OVERHANG, _SHORTFALL = 4, 6
# Neither is more than this share of a narrow margin, or any short lines would seem to share one.
_MOST_SLACK = 0.11
# In a proportional font, a Latin character may be this much narrower or wider than a column.
_LATIN_SPREAD = 0.2

_CLOSERS = "”’」』）》】"
_MARKS = tuple(_CLOSERS + "，、；。！？")
_STOPS = tuple("。！？!?….")
_INDENT = re.compile(r"[\s>]*")  # with a mail's marks of quotation
_PAUSE = re.compile(r"[，、；：。！？]|[,;.!?](?:\s|[^\0-\x7f])")
_LATIN_WORD = re.compile(r"[!-~]*")
_ITEM = re.compile(
    r"[-*+] |[•●○■□◆◇▪►√※①-⒛\uf000-\uf8ff]|[0-9]{1,2}[.、)）](?![0-9])"
    r"|[(（](?:[0-9]{1,2}|[一二三四五六七八九十]+)[)）]|[一二三四五六七八九十]+、"
    r"|第[0-9一二三四五六七八九十百]+[章节節条條回]\s"
)
# A row of a table or of a table of contents, or a rule. Each form starts with one fixed character,
# which lets `re` skip quickly over prose.
_LAYOUT = re.compile(r"\t|\|.*\||│.*│|   |  \S.*\S  |--{7}|=={7}|__{7}|\.\.{7}|──{7}")
_UNSPACED = re.compile(r"(?:\w-|://\S*)\n|[0-9][.,:]?\n[0-9]|\n[.,;:!?%)/-]")


def unwrap(text: str) -> str:
    """Rejoin the lines of `text` that a PDF or a mail program broke in the middle of a sentence.

    Headings, lists, tables, verse and text that was never wrapped stay as they are.
    """
    return "".join(unwrap_lines(io.StringIO(text, newline="")))


def unwrap_lines(lines: Iterable[str]) -> Iterator[str]:
    """`unwrap` for a stream of lines, in flat memory. Any line ends that they have are kept."""
    pieces: list[str] = []
    for line, separator in _judged(_parsed(lines)):
        own = line.raw[len(line.indent) :] if pieces else line.raw
        if separator is None:
            yield "".join([*pieces, own])
            yield from line.blanks
            pieces.clear()
        else:
            pieces += own.rstrip(), separator


class _Line(NamedTuple):
    """A line, with the blank ones after it. `text` lacks the indent and the line end."""

    raw: str
    indent: str
    text: str
    blanks: list[str]
    length: int
    narrow: int  # how many of its characters are ASCII
    ends_sentence: bool
    is_layout: bool

    @classmethod
    def of(cls, raw: str) -> "_Line":
        whole = raw.rstrip().lstrip("\f")
        text = whole[len(_start(_INDENT, whole)) :]
        return cls(
            raw,
            raw[: len(raw.rstrip()) - len(text)],
            text,
            [],
            len(whole),
            len(whole.encode("ascii", "ignore")),
            text.rstrip(_CLOSERS + "\"')").endswith(_STOPS),
            not text or text.startswith(("# ", "##")) or bool(_LAYOUT.search(text)),
        )

    def width(self, narrow_columns: int) -> int:
        return 2 * (self.length - self.narrow) + narrow_columns * self.narrow


_Pairs = Sequence[tuple[_Line, _Line]]  # each line with the next


class _Margin(NamedTuple):
    """The width at which lines were broken, and the ways of the program that broke them."""

    width: int
    narrow_columns: int  # 2 if it counted characters
    is_double_spaced: bool = False
    cuts_words: bool = False

    def spread(self, line: _Line) -> float:
        return _LATIN_SPREAD * line.narrow if self.narrow_columns == 1 else 0

    def is_passed_by(self, line: _Line) -> bool:
        excess = line.width(self.narrow_columns) - self.spread(line) - self.width
        return excess > min(_OVERHANG, _MOST_SLACK * self.width)

    def is_reached_by(self, line: _Line, after: _Line, shortfall: int = _SHORTFALL) -> bool:
        """Whether the line is full: the first word of the next would not have fitted."""
        word = self.narrow_columns * len(_start(_LATIN_WORD, after.text))
        room = self.width - line.width(self.narrow_columns) - self.spread(line) - word
        return room <= min(shortfall, _MOST_SLACK * self.width) and not self.is_passed_by(line)


def _parsed(lines: Iterable[str]) -> Iterator[_Line]:
    """The lines, and an empty one after the last, so that each has a next."""
    last = None
    for raw in lines:
        if last and not raw.strip() and not last.blanks:
            last.blanks.append(raw)
            continue
        if last:
            yield last
        last = _Line.of(raw)
    yield from (last, _Line.of("")) if last else ()


def _judged(lines: Iterator[_Line]) -> Iterator[tuple[_Line, str | None]]:
    """Each line, and what joins it to the next, or None if they stay apart."""
    pairs = pairwise(lines)
    before: list[tuple[_Line, _Line]] = []
    ahead = list(islice(pairs, _BLOCK_LINES + _CONTEXT_LINES))
    margin = None
    while block := ahead[:_BLOCK_LINES]:
        # Two or three lines can show no more than one break.
        least = min(3, (len(before) + len(ahead) + 3) // 4)
        around = before + ahead
        margins = [*_margins(block, around, least)] or [*_margins(around, around, least)]
        for line, after in block:
            reached = [each for each in margins if _runs_on(line, after, each, bool(margin))]
            margin = max(reached, key=lambda each: each.cuts_words, default=None)
            yield line, _separator(line, after, margin) if margin else None
        before = (before + block)[-_CONTEXT_LINES:]
        ahead = list(chain(ahead[_BLOCK_LINES:], islice(pairs, _BLOCK_LINES)))


def _margins(pairs: _Pairs, around: _Pairs, least: int) -> Iterator[_Margin]:
    """The margin of these lines, in columns or else in characters, if they are wrapped prose."""
    broken = [
        (line, after)
        for line, after in pairs
        if line.width(1) >= _LEAST_MARGIN and line.text[-1:].isalnum() and not line.is_layout
    ]
    for narrow_columns in (1, 2) if len(broken) >= least else ():
        widths = sorted(line.width(narrow_columns) for line, _ in broken)
        margin = _Margin(widths[len(widths) * 2 // 3], narrow_columns)
        full = [(line, after) for line, after in broken if margin.is_reached_by(line, after)]
        short = sum(2 * width > margin.width for width in widths) - len(full)
        long = sum(margin.is_passed_by(line) and not line.is_layout for line, _ in pairs)
        if len(full) >= max(least, 3 * (short + long)) and any(map(_is_prose, full)):
            in_latin = any((line.text[-1] + after.text[:1]).isascii() for line, after in broken)
            yield margin._replace(
                is_double_spaced=all(line.blanks for line, _ in full),
                cuts_words=in_latin and _cuts_words(margin, around),
            )


def _cuts_words(margin: _Margin, pairs: _Pairs) -> bool:
    """Whether the program starts lines with commas, and seldom leaves room for a Latin word."""
    commas = sum(after.text.startswith(_MARKS) for _, after in pairs)
    return (
        commas > 0
        and commas
        > 2
        * sum(
            line.width(margin.narrow_columns)
            < margin.width - margin.narrow_columns  # a space's room
            for line, after in pairs
            if "!" <= after.text[:1] <= "~" and line.text[-1:].isalnum()
            if margin.is_reached_by(line, after, 0)
        )
    )


def _is_prose(pair: tuple[_Line, _Line]) -> bool:
    """Verse, titles and rows may be of one width too, but no sentence ends in the middle of one."""
    line, after = pair
    ends_paragraph = after.ends_sentence and not 0 <= after.length - line.length <= 1
    return "。" in line.text or ". " in line.text or (ends_paragraph and _has_pause(line))


def _runs_on(line: _Line, after: _Line, margin: _Margin, is_continuation: bool) -> bool:
    # pdftotext puts a blank line and a form feed between two pages.
    if line.blanks and not (margin.is_double_spaced or after.indent.startswith("\f")):
        return False
    if line.is_layout or after.is_layout:
        return False
    if line.indent.count(">") != after.indent.count(">"):
        return False
    if not after.text.startswith(_MARKS):
        is_inner_dot = line.text[-1] == "." and (after.text[0].isdigit() or after.text[0].islower())
        is_indented = len(after.indent.lstrip("\f")) > len(line.indent) + 1
        if (line.ends_sentence and not is_inner_dot) or _ITEM.match(after.text):
            return False
        if is_indented and not _ITEM.match(line.text):
            return False
    may_be_heading = not is_continuation and not _has_pause(line)
    return margin.is_reached_by(line, after, 2 if may_be_heading else _SHORTFALL)


def _has_pause(line: _Line) -> bool:
    return bool(_PAUSE.search(line.text))


def _separator(line: _Line, after: _Line, margin: _Margin) -> str:
    """A space between two Latin words, but none in a number, in an address or after a hyphen."""
    if max(line.text[-1], after.text[0]) >= "\u2000":
        return ""
    if margin.cuts_words and line.width(margin.narrow_columns) == margin.width:
        return " " * after.indent.startswith(" ")
    return "" if _UNSPACED.search(f"{line.text}\n{after.text[0]}") else " "


def _start(pattern: re.Pattern[str], text: str) -> str:
    return match[0] if (match := pattern.match(text)) else ""
