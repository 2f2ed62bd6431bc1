"""From a user's feature options to templates with their sources."""

from dataclasses import dataclass

from crfseg.corpus.files import StrPath, read_lines
from crfseg.errors import CrfsegError
from crfseg.features.lexicon import Lexicon
from crfseg.features.sets import SETS
from crfseg.features.sources import Chars, Classes, Same, Source
from crfseg.features.templates import Template, parse_templates
from crfseg.text.folding import Folding

_OPTION_THAT_GIVES = {
    "lexicon": "--lexicon FILE",
    **dict.fromkeys(("vector", "kmeans", "brown", "pmi", "entropy"), "-r DIR that holds it"),
}


@dataclass(frozen=True)
class FeatureSet:
    templates: list[Template]
    folding: Folding
    listed_words: list[str]


def load_features(
    features: str | None = None,
    templates: StrPath | None = None,
    representations: StrPath | None = None,
    lexicon: StrPath | None = None,
) -> FeatureSet:
    """The named sets and the file's templates; with neither, the best that the inputs allow."""
    folding = Folding.default()
    sources: dict[str, Source] = {"char": Chars(), "class": Classes(), "same": Same()}
    listed_words = []
    if representations is not None:
        from crfseg.features.representations import best_features, load_sources

        sources |= load_sources(representations, folding)
    if lexicon is not None:
        sources["lexicon"] = listed = Lexicon.read(lexicon, folding)
        listed_words = listed.words

    def source_named(name: str) -> Source:
        if name in sources:
            return sources[name]
        if name in _OPTION_THAT_GIVES:
            raise CrfsegError(f"{name} needs {_OPTION_THAT_GIVES[name]}")
        raise CrfsegError(
            f"no source {name!r}; there are {', '.join(sources | _OPTION_THAT_GIVES)}"
        )

    def named(name: str) -> list[Template]:
        if name not in SETS:
            raise CrfsegError(f"no feature set {name!r}; there are {', '.join(SETS)}")
        return parse_templates(SETS[name].strip().splitlines(), f"feature set {name}", source_named)

    if features is None and templates is None:
        features = "baseline" if representations is None else best_features(representations)
    chosen = []
    if features is not None:
        chosen += [template for name in features.split("+") for template in named(name.strip())]
    if templates is not None:
        chosen += parse_templates(read_lines(templates), str(templates), source_named)
    if lexicon is not None and all(template.kind != "lexicon" for template in chosen):
        chosen += named("lexicon")
    return FeatureSet(list({str(each): each for each in chosen}.values()), folding, listed_words)
