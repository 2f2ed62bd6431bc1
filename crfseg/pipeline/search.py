"""Writing the search terms of lines or cells."""

from collections.abc import Sequence

from crfseg.pipeline.entities import encode_json
from crfseg.search import Analyzer
from crfseg.segmenter import Segmenter


def search_lines(segmenter: Segmenter, texts: Sequence[str | None], separator: str) -> list[str]:
    analyzer = Analyzer(segmenter)
    return [separator.join(analyzer(text or "")) for text in texts]


def search_objects(
    segmenter: Segmenter, texts: Sequence[str | None], key: str | None = None
) -> list[bytes]:
    """For each text, a JSON object of its terms under a `key`, or else with it and the offsets."""
    analyzer = Analyzer(segmenter)

    def members(text: str) -> dict[str, object]:
        if key is not None:
            return {key: analyzer(text)}
        tokens = analyzer.tokens(text)
        words, offsets = [it.text for it in tokens], [it[1:] for it in tokens]
        return {"text": text, "words": words, "offsets": offsets}

    return [encode_json(members(text or "")).encode("utf-8", "backslashreplace") for text in texts]
