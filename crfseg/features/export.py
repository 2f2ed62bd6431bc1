"""Features in CRFsuite's text format."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

import numpy as np

from crfseg.corpus.atomic import atomic_text, check_outputs
from crfseg.corpus.files import StrPath
from crfseg.corpus.formats import check_segmented, read_corpus
from crfseg.features.extraction import Extraction
from crfseg.features.featureset import FeatureSet, load_features
from crfseg.lattice import spell_labels
from crfseg.progress import progress

_CHUNK_CHARACTERS = 50_000


def extract_features(
    corpus: StrPath,
    output: StrPath | None = None,
    *,
    features: str | None = None,
    templates: StrPath | None = None,
    representations: StrPath | None = None,
    lexicon: StrPath | None = None,
    encoding: str | None = None,
    corpus_format: str | None = None,
) -> None:
    """Write a line for each character, and a blank one after each sentence, in flat memory."""
    check_outputs([output], [corpus, templates, lexicon])
    feature_set = load_features(features, templates, representations, lexicon)
    sentences = filter(None, read_corpus(corpus, encoding, corpus_format))
    head = list(islice(sentences, 1000))
    check_segmented(head, corpus)
    with atomic_text(output) as stream:
        for chunk in _chunks(progress(chain(head, sentences), desc="extracting", unit=" lines")):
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
    labels = iter(spell_labels(chain(*sentences)))
    for batch in extraction.batches():
        fields = names[batch.ids].tolist()
        if batch.values is not None:
            weighted = zip(fields, batch.values.tolist(), strict=True)
            fields = [name if value == 1 else f"{name}:{value:.6g}" for name, value in weighted]
        lines = (f"{next(labels)}{''.join(fields[a:b])}\n" for a, b in pairwise(batch.ends))
        for length in batch.lengths:
            yield "".join(islice(lines, length)) + "\n"
