"""Writing the search terms of lines or cells.

The analyser is imported on first use, so that plain words do not wait for it.
"""

from collections.abc import Sequence

from crfseg.pipeline.entities import encode_json
from crfseg.segmenter import Segmenter


def search_lines(segmenter: Segmenter, texts: Sequence[str | None], separator: str) -> list[str]:
    from crfseg.search import Analyzer

    analyzer = Analyzer(segmenter)
    return [separator.join(analyzer(text or "")) for text in texts]


def search_objects(
    segmenter: Segmenter, texts: Sequence[str | None], key: str | None = None
) -> list[bytes]:
    """For each text, a JSON object of its terms under a `key`, or else with it and the offsets."""
    import msgspec

    from crfseg.search import Analyzer

    analyzer = Analyzer(segmenter)

    def written(text: str) -> str:
        if key is not None:
            return encode_json({key: analyzer(text)})
        tokens = analyzer.tokens(text)
        opening = encode_json({"text": text, "words": [term for term, _, _ in tokens]})[:-1]
        # msgspec is much faster, but would refuse a text with half of a surrogate pair.
        offsets = msgspec.json.encode([(start, end) for _, start, end in tokens]).decode()
        return f'{opening},"offsets":{offsets}}}'

    return [written(text or "").encode("utf-8", "backslashreplace") for text in texts]
