"""The formats in which segmented text is written."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crfseg.errors import CrfsegError
from crfseg.pipeline import _writer

OUTPUT_FORMATS = ("words", "jsonl", "conllu", "bies")
NO_CONFIDENCES = np.empty(0, np.float32)


@dataclass(frozen=True)
class OutputFormat:
    """A format and its options: `separator` is for words, and `confidence` for jsonl."""

    name: str = "words"
    separator: str = " "
    confidence: bool = False

    def __post_init__(self) -> None:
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

    def render(
        self,
        text: str,
        cuts: NDArray[np.bool_],
        first_line: int = 1,
        confidences: NDArray[np.float32] = NO_CONFIDENCES,
    ) -> bytes:
        """Lines of text as UTF-8. `cuts[i]` and `confidences[i]` are for a word at `text[i]`."""
        writer: _writer.Writer
        match self.name:
            case "words":
                writer = _writer.Words(self.separator.encode("utf-8", "surrogateescape"))
            case "jsonl":
                writer = _writer.Jsonl(confidences)
            case "conllu":
                writer = _writer.Conllu()
            case _:
                writer = _writer.Bies()
        return writer.write(text, cuts.view(np.uint8), first_line)
