"""The formats in which segmented text is written."""

import json
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from crfseg.errors import CrfsegError
from crfseg.pipeline import _writer
from crfseg.pipeline.entities import encode_json, entities_as_text, with_entities
from crfseg.pipeline.search import search_lines, search_objects
from crfseg.segmenter import Segmenter
from crfseg.segmenting.stop_words import StopWords, term_filter
from crfseg.segmenting.terms import TermFilter
from crfseg.support.paths import StrPath, files_in
from crfseg.tagging.universal import pair_ids
from crfseg.text.gaps import CUT

if TYPE_CHECKING:
    from crfseg.tagging.tagger import Tagger

OUTPUT_FORMATS = ("words", "jsonl", "conllu", "bies")
NO_FACTORS = np.empty(0, np.float32)
_LINE_END = np.ones(1, np.float32)  # its factor

Cells = Sequence[str | None]


@dataclass(frozen=True)
class OutputFormat:
    """What is written of each line, or of each row of a table.

    Args:
        name: words, jsonl, conllu or bies.
        separator: Between words, in the format words.
        confidence: Give each word's probability, in jsonl.
        tags: Give each word's part of speech, in any format but bies.
        entities: Give the entities. In the format words, those of a line stand for its words.
        search: Give the terms of `crfseg.search.Analyzer` in place of the words.
        terms: Leave out punctuation and stop words, in words or jsonl.
        stop_words: The words, or files of them, in place of the bundled list. It implies `terms`.
        encoding: Of those files, if it is not to be detected.
        column: The input is a table, and the words of this column are added to it.
        prefix: Before the names of the new columns. By default nothing, or where the table has
            such names, `column` and an underscore.
        unwrap: First rejoin the lines that a PDF or a mail program broke, as `crfseg.unwrap` does.
    """

    name: str = "words"
    separator: str = " "
    confidence: bool = False
    _: KW_ONLY
    tags: bool = False
    entities: bool = False
    search: bool = False
    terms: bool = False
    stop_words: StopWords = None
    encoding: str | None = None
    column: str | None = None
    prefix: str | None = None
    unwrap: bool = False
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
        if self.entities and self.name in ("conllu", "bies"):
            raise CrfsegError("`entities` needs `format` words or jsonl")
        if self.entities and (self.tags or has_terms) and self._omits_words:
            raise CrfsegError("with `tags` or `terms`, `entities` needs `format` jsonl")
        if self.search and (self.tags or self.entities or self.confidence or has_terms):
            raise CrfsegError("`search` takes no `tags`, `entities`, `confidence` or `terms`")
        if self.search and self.name in ("conllu", "bies"):
            raise CrfsegError("`search` needs `format` words or jsonl")
        if has_terms and self.name in ("conllu", "bies"):
            raise CrfsegError("`terms` needs `format` words or jsonl")
        if self.column is not None and self.name in ("conllu", "bies"):
            raise CrfsegError(f"with `column`, a table keeps its format, and is not {self.name}")
        if self.prefix is not None and self.column is None:
            raise CrfsegError("`prefix` needs a `column`")
        if self.unwrap and self.column is not None:
            raise CrfsegError("`unwrap` is for running text, and cannot be used with `column`")
        if has_terms:
            object.__setattr__(self, "filter", term_filter(self.stop_words, self.encoding))

    @property
    def sources(self) -> list[StrPath]:
        """The files that the stop words were read from, which no output may replace."""
        return [] if isinstance(self.stop_words, TermFilter) else files_in(self.stop_words)

    @property
    def _omits_words(self) -> bool:
        return self.entities and self.name == "words" and self.column is None

    def fields(self, as_text: bool = False) -> list[str]:
        """What is added to each row of a table. A cell `as_text` has its tags among its words."""
        of_words = [] if as_text else ["tags"] * self.tags + ["confidences"] * self.confidence
        return ["words", *of_words, *["entities"] * self.entities]

    def segment(self, segmenter: Segmenter, text: str, first_line: int = 1) -> bytes:
        """Whole lines of a file, segmented and rendered."""
        if self.search and self.name == "jsonl":
            return b"\n".join([*search_objects(segmenter, text.split("\n")[:-1]), b""])
        if self.search:
            listed = search_lines(segmenter, text.split("\n"), self.separator)
            return "\n".join(listed).encode("utf-8", "surrogateescape")
        if self._omits_words:
            listed = entities_as_text(segmenter, text.split("\n"), self.separator)
            return "\n".join(listed).encode("utf-8", "surrogateescape")
        cuts, factors = self._decide(segmenter, text)
        rendered = self.render(text, cuts, first_line, factors, self._tagger(segmenter))
        if not self.entities:
            return rendered
        objects = with_entities(rendered.split(b"\n")[:-1], segmenter, text.split("\n")[:-1])
        return b"\n".join([*objects, b""])

    def columns(self, segmenter: Segmenter, cells: Cells) -> list[list[str]]:
        """For each of `fields(as_text=True)`, its text for each cell."""
        if self.search:
            return [search_lines(segmenter, cells, self.separator)]
        words = self._segment_cells(segmenter, cells).decode("utf-8", "surrogateescape")
        columns = [words.split("\n")[:-1]]
        if self.entities:
            columns.append(entities_as_text(segmenter, cells, self.separator))
        return columns

    def objects(self, segmenter: Segmenter, cells: Cells, keys: Sequence[str]) -> list[bytes]:
        """For each cell, a JSON object with the `fields` under these `keys`."""
        if self.search:
            lines = search_objects(segmenter, cells, keys[0])
        else:
            lines = self._segment_cells(segmenter, cells, keys).split(b"\n")[:-1]
        if self.entities:
            lines = with_entities(lines, segmenter, cells, keys[-1])
        nulls = encode_json(dict.fromkeys(keys)).encode()
        return [nulls if cell is None else line for cell, line in zip(cells, lines, strict=True)]

    def render(
        self,
        text: str,
        cuts: NDArray[np.bool_],
        first_line: int = 1,
        factors: NDArray[np.float32] = NO_FACTORS,
        tagger: "Tagger | None" = None,
        keys: Sequence[str] = (),
        lines: str | None = None,
    ) -> bytes:
        """Lines as UTF-8. A word's confidence is the product of its characters' `factors`.

        With `keys`, a line is an object of the `fields` alone. `lines` is `text` with spaces for
        those of its line ends that are not to end a line of the output.
        """
        writer: _writer.Writer
        if self.name == "jsonl" or keys:
            writer = _writer.Jsonl(factors, self._lists(keys), with_text=not keys)
        elif self.name == "words":
            writer = _writer.Words(self.separator.encode("utf-8", "surrogateescape"))
        else:
            writer = _writer.Conllu() if self.name == "conllu" else _writer.Bies()
        if tagger:
            writer.set_tags(*self._labels(tagger, text, cuts, bool(keys)))
        if self.filter:
            writer.set_kept(self.filter.kept(text, cuts).view(np.uint8))
        return writer.write(lines or text, cuts.view(np.uint8), first_line)

    def _segment_cells(self, segmenter: Segmenter, cells: Cells, keys: Sequence[str] = ()) -> bytes:
        """A line for each cell. No word or tag depends on what lies beyond a line end."""
        texts = [cell or "" for cell in (*cells, None)]
        lines = text = "\n".join(texts)
        if text.count("\n") > len(cells):
            lines = "\n".join([each.replace("\n", " ") for each in texts])
        if segmenter.rerank:  # no cell is evidence for another
            parts = [self._decide(segmenter, each) for each in texts]
            cuts, factors = np.concatenate([part[0] for part in parts]), NO_FACTORS
            if self.confidence:
                factors = np.concatenate([it for _, own in parts for it in (own, _LINE_END)])[:-1]
        else:
            cuts, factors = self._decide(segmenter, text)
        return self.render(text, cuts, 1, factors, self._tagger(segmenter), keys, lines)

    def _decide(
        self, segmenter: Segmenter, text: str
    ) -> tuple[NDArray[np.bool_], NDArray[np.float32]]:
        if not self.confidence:
            return segmenter.cuts(text), NO_FACTORS
        gaps, factors = segmenter.decider.gaps_and_factors(text)
        return gaps == CUT, factors

    def _tagger(self, segmenter: Segmenter) -> "Tagger | None":
        return segmenter.tagger if self.tags else None

    def _lists(self, keys: Sequence[str]) -> list[tuple[str, bytes]]:
        """Each field, with the JSON that opens its list."""
        fields = self.fields() if keys else ["words", "offsets", *self.fields()[1:]]
        names = (json.dumps(name, ensure_ascii=False) for name in keys or fields)
        pairs = zip(fields, names, strict=True)
        return [(field, f"{name}:[".encode()) for field, name in pairs if field != "entities"]

    def _labels(
        self, tagger: "Tagger", text: str, cuts: NDArray[np.bool_], as_json: bool
    ) -> tuple[NDArray[np.uint16], list[bytes]]:
        """The number of each word's label, and each label as it is written."""
        ids = tagger.tag_ids(text, cuts)
        if self.name == "jsonl" or as_json:
            return ids, [json.dumps(name, ensure_ascii=False).encode() for name in tagger.names]
        names = ["_".join(name.split()) for name in tagger.names]
        if self.name == "words":
            return ids, [f"/{name}".encode() for name in names]
        ids, pairs = pair_ids(text, cuts, ids, names)
        return ids, ["\t".join(pair).encode() for pair in pairs]
