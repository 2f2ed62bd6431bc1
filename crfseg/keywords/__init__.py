"""A text's keywords. See docs/guides/keywords.md."""

from collections.abc import Iterator

from crfseg.corpus.files import (
    EncodingErrors,
    display_name,
    read_blocks,
    read_lines,
    readable_paths,
)
from crfseg.errors import CrfsegError
from crfseg.keywords.ranker import shipped_ranker
from crfseg.models import ModelSource
from crfseg.segmenter import as_segmenter, default_segmenter
from crfseg.segmenting.stop_words import StopWords
from crfseg.support.paths import Paths, StrPath

__all__ = ["extract_keywords", "read_documents"]

# Several long novels.
MAX_CHARACTERS = 20_000_000


def extract_keywords(
    text: str, top: int = 10, segmenter: ModelSource = None, *, stop_words: StopWords = None
) -> list[tuple[str, float]]:
    """The words and phrases that a text is about, best first, each with a weight from 0 to 1.

    Args:
        text: One document. A short first line counts as its title.
        top: The most keywords to give.
        segmenter: A segmenter, whose user words stay whole and are favoured, or a model's path.
        stop_words: Words that are no keywords, or files of them, besides the list that ships.
    """
    if top < 0:
        raise CrfsegError(f"`top` cannot be {top}")
    finder, network = shipped_ranker()
    segmenter = default_segmenter() if segmenter is None else as_segmenter(segmenter)
    candidates = finder.find(text, segmenter, stop_words)
    return candidates.best(network.score(candidates.features), top)


def read_documents(
    files: Paths,
    by_line: bool = False,
    encoding: str | None = None,
    encoding_errors: EncodingErrors = "strict",
) -> Iterator[tuple[str, str]]:
    """The name and text of each file, or with `by_line`, of each line. "-" is standard input."""
    for path in readable_paths(files):
        if by_line:
            lines = enumerate(read_lines(path, encoding, encoding_errors), 1)
            yield from ((f"{display_name(path)}:{number}", line) for number, line in lines)
        else:
            yield display_name(path), _whole_text(path, encoding, encoding_errors)


def _whole_text(path: StrPath, encoding: str | None, errors: EncodingErrors) -> str:
    blocks, size = [], 0
    for block in read_blocks(path, encoding, errors=errors):
        blocks.append(block)
        size += len(block)
        if size > MAX_CHARACTERS:
            raise CrfsegError(
                f"{display_name(path)}: longer than the limit of {MAX_CHARACTERS:,} characters "
                "for one document; `by_line` takes each line as one"
            )
    return "".join(blocks).removesuffix("\n")
