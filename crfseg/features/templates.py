"""The template language, and the part of CRF++'s that describes characters.

char(0,1) at -2..1      the bigrams that start from two characters back to one ahead
U05:%x[-1,0]/%x[1,0]    the same as char(-1,1)
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from crfseg.errors import CrfsegError
from crfseg.features.sources import Source
from crfseg.text.grams import MAX_OFFSET, MAX_SIZE

MAX_TEMPLATES = 256

_NUMBER = r"\s*[-+]?[0-9]{1,9}\s*"
_LINE = re.compile(
    rf"(?P<source>\w+)\s*\((?P<offsets>{_NUMBER}(?:,{_NUMBER})*)\)"
    rf"(?:\s*at(?P<first>{_NUMBER})(?:\.\.(?P<last>{_NUMBER}))?)?"
)
# Between two of CRF++'s macros, a # is only a separator.
_COMMENT = re.compile(r"(?<!\S)#.*|#[^%]*$")
_CRFPP_MACRO = re.compile(rf"%x\[({_NUMBER}),({_NUMBER})\]")


@dataclass(frozen=True)
class FeatureTemplate:
    """A source, read at ascending offsets from the character being labelled."""

    source_name: str
    offsets: tuple[int, ...]
    source: Source

    @property
    def shape(self) -> tuple[int, ...]:
        """The offsets from the n-gram's own start."""
        return tuple(offset - self.offsets[0] for offset in self.offsets)

    def __str__(self) -> str:
        return f"{self.source_name}({','.join(map(str, self.offsets))})"


def parse_templates(
    lines: Iterable[str], origin: str, source_named: Callable[[str], Source]
) -> list[FeatureTemplate]:
    """Read templates in either language. `source_named` raises CrfsegError for a bad name."""
    templates: dict[str, FeatureTemplate] = {}
    crfpp: dict[str, list[int]] = {}
    kinds = set[str]()  # CRF++'s U and B, and "" for lines of our own
    for number, written in enumerate(lines, 1):
        line = _COMMENT.sub("", written).strip()
        if line:
            kinds.add("" if _LINE.fullmatch(line) else line[0])
        try:
            for source_name, offsets in _expand(line):
                if (
                    "%" in line
                    and crfpp.setdefault(_CRFPP_MACRO.sub("%", line), offsets) != offsets
                ):
                    raise CrfsegError("CRF++ would tie this to an earlier line: give it its own id")
                template = FeatureTemplate(
                    source_name, tuple(sorted(set(offsets))), source_named(source_name)
                )
                _check(template)
                templates.setdefault(str(template), template)
                if len(templates) > MAX_TEMPLATES:
                    raise CrfsegError(f"more than {MAX_TEMPLATES} templates")
        except CrfsegError as error:
            raise CrfsegError(f"{origin}, line {number}: {error}") from error
    if not templates:
        raise CrfsegError(f"{origin}: no templates")
    if kinds == {"U"}:
        raise CrfsegError(
            f"{origin}: without a line B, CRF++ learns no transitions between labels, "
            "and crfseg always does: add that line"
        )
    return list(templates.values())


def _expand(line: str) -> Iterator[tuple[str, list[int]]]:
    # Without a macro, CRF++'s B and U ask for transitions and a bias, which every model has.
    if not line or re.fullmatch(r"B[0-9]*:?|U[0-9]*(:\w*)?", line):
        return
    if match := _LINE.fullmatch(line):
        offsets = [int(offset) for offset in match["offsets"].split(",")]
        first = int(match["first"] or 0)
        last = int(match["last"] or first)
        if last < first:
            raise CrfsegError(f"the range {first}..{last} is empty")
        for shift in range(first, last + 1):
            yield match["source"], [offset + shift for offset in offsets]
    elif line.startswith("B") and "%" in line:
        raise CrfsegError("a B template with a macro cannot be compiled: transitions are fixed")
    elif line.startswith("U") and (macros := _CRFPP_MACRO.findall(line)):
        if len(macros) != line.count("%"):
            raise CrfsegError("a macro is not of the form %x[row,column]")
        if any(int(column) for _, column in macros):
            raise CrfsegError("only column 0, the character, exists; for its class use class(0)")
        yield "char", [int(row) for row, _ in macros]
    else:
        raise CrfsegError(
            f"cannot read {line[:40]!r}: expected the like of 'char(0,1) at -2..1' or 'U00:%x[0,0]'"
        )


def _check(template: FeatureTemplate) -> None:
    if len(template.offsets) > MAX_SIZE:
        raise CrfsegError(f"a template reads at most {MAX_SIZE} characters")
    if max(map(abs, template.offsets)) > MAX_OFFSET:
        raise CrfsegError(f"{template} looks more than {MAX_OFFSET} characters away")
    if reason := template.source.refusal(template.shape):
        raise CrfsegError(f"{template} cannot be compiled: {reason}")
