"""Features in CRFsuite's text format."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import chain, islice, pairwise
from typing import Annotated

import numpy as np

from crfseg.corpus.atomic import atomic_text
from crfseg.corpus.files import Texts, read_texts
from crfseg.corpus.formats import check_segmented, sentences_of
from crfseg.features.extraction import Extraction
from crfseg.features.featureset import FeatureSet, FeatureSettings, load_features
from crfseg.jobs import job
from crfseg.jobs.options import (
    CorpusFormat,
    about,
)
from crfseg.lattice.labels import label_string
from crfseg.support.paths import StrPath
from crfseg.support.progress import progress

_CHUNK_CHARACTERS = 50_000


@dataclass(frozen=True)
class ExtractSettings(FeatureSettings):
    """The options of `extract_features`."""

    corpus: Annotated[Texts, about("Segmented text.", "input")]
    output: Annotated[
        StrPath | None, about("The file to write, if not standard output.", "output", "-o --output")
    ] = None
    _: KW_ONLY
    corpus_format: CorpusFormat = None


@job(ExtractSettings)
def extract_features(settings: ExtractSettings) -> None:
    """Write a corpus's features in CRFsuite's text format, in flat memory."""
    feature_set = load_features(settings)
    with atomic_text(settings.output) as stream:
        for text in read_texts(settings.corpus, settings.encoding):
            sentences = filter(None, sentences_of(text, settings.corpus_format))
            head = list(islice(sentences, 1000))
            check_segmented(head, text.name)
            lines = progress(chain(head, sentences), desc="extracting", unit=" lines")
            for chunk in _chunks(lines):
                stream.writelines(_format(feature_set, chunk))


def _chunks(sentences: Iterable[list[str]]) -> Iterator[list[list[str]]]:
    chunk, size = [], 0
    for words in sentences:
        chunk.append(words)
        size += sum(map(len, words))
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _format(features: FeatureSet, sentences: list[list[str]]) -> Iterator[str]:
    extraction = Extraction(features, ["".join(words) for words in sentences])
    # Folding has taken out tabs, line ends and NUL. These two are the format's own.
    escaped = "\n\t".join(["", *extraction.names]).replace("\\", "\\\\").replace(":", "\\:")
    names = np.array(escaped.split("\n")[1:], object)
    labels = iter(label_string(chain(*sentences)))
    for batch in extraction.batches():
        fields = names[batch.ids].tolist()
        if batch.values is not None:
            weighted = zip(fields, batch.values.tolist(), strict=True)
            fields = [name if value == 1 else f"{name}:{value:.6g}" for name, value in weighted]
        lines = (f"{next(labels)}{''.join(fields[a:b])}\n" for a, b in pairwise(batch.ends))
        for length in batch.lengths:
            yield "".join(islice(lines, length)) + "\n"
