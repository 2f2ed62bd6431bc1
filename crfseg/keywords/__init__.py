"""A text's keywords. See docs/guides/keywords.md."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from crfseg.corpus.documents import checked_texts, document_files, texts_of
from crfseg.corpus.files import EncodingErrors, display_name
from crfseg.corpus.reading import ReadOptions
from crfseg.errors import CrfsegError
from crfseg.keywords.ranker import shipped_ranker
from crfseg.models import ModelSource
from crfseg.segmenter import as_segmenter
from crfseg.segmenting.stop_words import StopWords, term_filter
from crfseg.support.paths import Paths
from crfseg.text.variants import fold

__all__ = ["collection_keywords", "extract_keywords", "read_documents"]

# Several long novels.
MAX_CHARACTERS = 20_000_000
# A collection is held in memory, with every candidate's document count.
MAX_COLLECTION_CHARACTERS = 200_000_000
# The odds of a candidate fall once this share of the other documents have it, and are 0 from that.
_COMMON_SHARE, _BOILERPLATE_SHARE = 0.2, 0.6
# So many more documents are taken to lack it, since a few say little about what is boilerplate.
_UNSEEN_DOCUMENTS = 4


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
    finder, network = shipped_ranker()
    candidates = finder.find(text, as_segmenter(segmenter), stop_words)
    return candidates.best(network.score(candidates.features), _checked_top(top))


def collection_keywords(
    texts: Iterable[str | None],
    top: int = 10,
    segmenter: ModelSource = None,
    *,
    stop_words: StopWords = None,
) -> list[list[tuple[str, float]]]:
    """`extract_keywords` for each text, with less weight, or none, for what many others have."""
    finder, network = shipped_ranker()
    top, size = _checked_top(top), 0
    documents = []
    for text in checked_texts(texts):
        documents.append(text)
        if (size := size + len(text)) > MAX_COLLECTION_CHARACTERS:
            raise CrfsegError(
                f"a collection may have {MAX_COLLECTION_CHARACTERS:,} characters: take it in parts"
            )
    find = partial(
        finder.find, segmenter=as_segmenter(segmenter), stop_words=term_filter(stop_words)
    )
    distinct = list(filter(str.strip, dict.fromkeys(documents)))
    frequencies = Counter(form for text in distinct for form in map(fold, find(text).strings()))
    results = []
    for candidates in map(find, documents):
        others = np.array([frequencies[fold(each)] - 1 for each in candidates.strings()])
        shares = others / (len(distinct) - 1 + _UNSEEN_DOCUMENTS)
        factors = np.interp(shares, [_COMMON_SHARE, _BOILERPLATE_SHARE], [1, 0])
        with np.errstate(divide="ignore"):
            best = candidates.best(network.score(candidates.features) + np.log(factors), top)
        results.append([(keyword, weight) for keyword, weight in best if weight])
    return results


def read_documents(
    files: Paths,
    by_line: bool = False,
    encoding: str | None = None,
    encoding_errors: EncodingErrors = "strict",
    *,
    column: str | None = None,
    unwrap: bool = False,
) -> Iterator[tuple[str, str]]:
    """The name and text of each file; or of each line, or each cell of a `column`, from 1.

    A folder gives the files below it, and "-" is standard input.
    """
    for path in document_files(files, column):
        name = display_name(path)
        texts = texts_of(path, column, by_line, unwrap, ReadOptions(encoding, encoding_errors))
        if by_line or column is not None:
            yield from ((f"{name}:{number}", text) for number, text in enumerate(texts, 1))
        else:
            yield name, _whole_text(name, texts)


def _whole_text(name: str, blocks: Iterator[str]) -> str:
    read, size = [], 0
    for block in blocks:
        read.append(block)
        size += len(block)
        if size > MAX_CHARACTERS:
            raise CrfsegError(
                f"{name}: longer than the limit of {MAX_CHARACTERS:,} characters "
                "for one document; `by_line` takes each line as one"
            )
    return "".join(read).removesuffix("\n")


def _checked_top(top: int) -> int:
    if top < 0:
        raise CrfsegError(f"`top` cannot be {top}")
    return top
