"""The formats in which segmented text is written."""

import json
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from crfseg.errors import CrfsegError
from crfseg.pipeline import _writer
from crfseg.segmenter import Segmenter
from crfseg.segmenting.stop_words import StopWords, term_filter
from crfseg.segmenting.terms import TermFilter
from crfseg.support.paths import StrPath, files_in
from crfseg.text.gaps import CUT

if TYPE_CHECKING:
    from crfseg.tagging.tagger import Tagger

OUTPUT_FORMATS = ("words", "jsonl", "conllu", "bies")
NO_FACTORS = np.empty(0, np.float32)


@dataclass(frozen=True)
class OutputFormat:
    """What is written of each line, or of each row of a table.

    Args:
        name: words, jsonl, conllu or bies.
        separator: Between words, in the format words.
        confidence: Give each word's probability, in jsonl.
        tags: Give each word's part of speech, in any format but bies.
        terms: Leave out punctuation and stop words, in words or jsonl.
        stop_words: The words, or files of them, in place of the bundled list. It implies `terms`.
        encoding: Of those files, if it is not to be detected.
        column: The input is a table, and the words of this column are added to it.
    """

    name: str = "words"
    separator: str = " "
    confidence: bool = False
    _: KW_ONLY
    tags: bool = False
    terms: bool = False
    stop_words: StopWords = None
    encoding: str | None = None
    column: str | None = None
    filter: TermFilter | None = field(default=None, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        has_terms = self.terms or self.stop_words is not None
        if self.name not in OUTPUT_FORMATS:
            raise CrfsegError(
                f"unknown output format {self.name!r}: choose from {', '.join(OUTPUT_FORMATS)}"
            )
        if self.confidence and self.name != "jsonl":
            raise CrfsegError("confidences need `format` jsonl")
        if self.separator != " " and self.name != "words":
            raise CrfsegError("a separator needs `format` words")
        if not self.separator or "\n" in self.separator or "\r" in self.separator:
            raise CrfsegError("the separator cannot be empty or hold a line end")
        if self.tags and self.name == "bies":
            raise CrfsegError("`tags` needs `format` words, jsonl or conllu")
        if has_terms and self.name in ("conllu", "bies"):
            raise CrfsegError("`terms` needs `format` words or jsonl")
        if self.column is not None and self.name in ("conllu", "bies"):
            raise CrfsegError(f"with `column`, a table keeps its format, and is not {self.name}")
        if has_terms:
            object.__setattr__(self, "filter", term_filter(self.stop_words, self.encoding))

    @property
    def sources(self) -> list[StrPath]:
        """The files that it was read from, which no output may replace."""
        return [] if isinstance(self.stop_words, TermFilter) else files_in(self.stop_words)

    def segment(
        self, segmenter: Segmenter, text: str, first_line: int = 1, keys: Sequence[str] = ()
    ) -> bytes:
        """Whole lines, segmented and rendered. With `keys`, jsonl is only those members."""
        factors = NO_FACTORS
        if self.confidence:
            gaps, factors = segmenter.decider.gaps_and_factors(text)
            cuts = gaps == CUT
        else:
            cuts = segmenter.cuts(text)
        tagger = segmenter.tagger if self.tags else None
        return self.render(text, cuts, first_line, factors, tagger, keys)

    def render(
        self,
        text: str,
        cuts: NDArray[np.bool_],
        first_line: int = 1,
        factors: NDArray[np.float32] = NO_FACTORS,
        tagger: "Tagger | None" = None,
        keys: Sequence[str] = (),
    ) -> bytes:
        """Lines as UTF-8. A word's confidence is the product of its characters' `factors`."""
        writer: _writer.Writer
        if self.name == "jsonl" or keys:
            writer = _writer.Jsonl(factors, self._lists(keys), with_text=not keys)
        elif self.name == "words":
            writer = _writer.Words(self.separator.encode("utf-8", "surrogateescape"))
        else:
            writer = _writer.Conllu() if self.name == "conllu" else _writer.Bies()
        if tagger:
            writer.set_tags(tagger.tag_ids(text, cuts), self._labels(tagger, bool(keys)))
        if self.filter:
            writer.set_kept(self.filter.kept(text, cuts).view(np.uint8))
        return writer.write(text, cuts.view(np.uint8), first_line)

    def fields(self) -> list[str]:
        """What is listed for each word, in a table of objects."""
        return ["words", *["tags"] * self.tags, *["confidences"] * self.confidence]

    def _lists(self, keys: Sequence[str]) -> list[tuple[str, bytes]]:
        """Each field, with the JSON that opens its list."""
        fields = self.fields() if keys else ["words", "offsets", *self.fields()[1:]]
        names = (json.dumps(name, ensure_ascii=False) for name in keys or fields)
        return [(field, f"{name}:[".encode()) for field, name in zip(fields, names, strict=True)]

    def _labels(self, tagger: "Tagger", as_json: bool) -> list[bytes]:
        """Each tag as it is written."""
        if self.name == "jsonl" or as_json:
            return [json.dumps(name, ensure_ascii=False).encode() for name in tagger.names]
        names = ["_".join(name.split()) for name in tagger.names]
        if self.name == "words":
            return [f"/{name}".encode() for name in names]
        return ["\t".join(pair).encode() for pair in zip(tagger.universal, names, strict=True)]
