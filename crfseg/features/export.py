"""Features in CRFsuite's text format."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from typing import Annotated, BinaryIO

from crfseg.corpus.files import Texts
from crfseg.corpus.formats import corpus_texts, training_sentences
from crfseg.features import _lines
from crfseg.features.extraction import Extraction
from crfseg.features.featureset import FeatureSet, FeatureSettings, load_features
from crfseg.jobs import job
from crfseg.jobs.options import CorpusFormat, about
from crfseg.lattice.labels import label_string
from crfseg.support.atomic import atomic_bytes
from crfseg.support.batches import batches
from crfseg.support.paths import StrPath
from crfseg.support.progress import progress

_BATCH_WORDS = 30_000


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
    with atomic_bytes(settings.output) as stream:
        for text in corpus_texts(settings.corpus, settings.encoding):
            sentences = training_sentences(text, settings.corpus_format)
            counted = progress(sentences, desc="extracting", unit=" lines")
            for batch in batches(counted, _BATCH_WORDS):
                _write(feature_set, batch, stream)


def _write(features: FeatureSet, sentences: list[list[str]], stream: BinaryIO) -> None:
    extraction = Extraction(features, list(map("".join, sentences)))
    distinct = {id(each.attributes): each.attributes.names for each in extraction.columns}
    escaped = {key: _escaped(names) for key, names in distinct.items()}
    fields = [
        _lines.Field(
            f"\t{column.template}=".encode(),
            escaped[id(column.attributes)],
            column.attributes,
            index,
            column.template.offsets[0],
        )
        for column, index in zip(extraction.columns, extraction.indexes, strict=True)
    ]
    labels = label_string(chain.from_iterable(sentences)).encode()
    _lines.write_lines(fields, labels, extraction.padded.places, stream.write)


def _escaped(names: Sequence[str]) -> bytes:
    # Folding has taken out tabs, line ends and NUL. These two are the format's own.
    text = "\n".join([*names, ""]).replace("\\", "\\\\").replace(":", "\\:")
    return text.encode(errors="backslashreplace")
