"""From a user's feature options to templates with their sources."""

from dataclasses import dataclass
from typing import Annotated

from crfseg.corpus.files import read_lines
from crfseg.corpus.wordlists import WordLists
from crfseg.errors import CrfsegError
from crfseg.features.lexicon import LexiconSource
from crfseg.features.sets import SETS
from crfseg.features.sources import Chars, Classes, Same, Source
from crfseg.features.templates import FeatureTemplate, parse_templates
from crfseg.jobs import JobSettings
from crfseg.jobs.options import Encoding, about
from crfseg.support.paths import StrPath
from crfseg.text.folding import Folding

_LEARNT_SOURCES = ("vector", "kmeans", "brown", "pmi", "entropy")
_OPTION_THAT_GIVES = {
    "lexicon": "`lexicon`",
    **dict.fromkeys(_LEARNT_SOURCES, "`representations` that hold it"),
}


@dataclass(frozen=True, kw_only=True)
class FeatureSettings(JobSettings):
    """The options that choose features."""

    features: Annotated[
        str | None,
        about("Named sets, joined by +. By default the best that the inputs allow.", metavar="SET"),
    ] = None
    templates: Annotated[StrPath | None, about("A template file, ours or CRF++'s.", "input")] = None
    representations: Annotated[
        StrPath | None, about("A folder from `learn`.", "input", "-r --representations", "DIR")
    ] = None
    lexicon: Annotated[WordLists | None, about("A word list to take features from.", "inputs")] = (
        None
    )
    encoding: Encoding = None

    def inputs(self) -> list[StrPath]:
        if self.representations is None:  # which spares the import of cluster_tools
            return super().inputs()
        from crfseg.features.folder import with_own_files

        return with_own_files(super().inputs(), self.representations)


@dataclass(frozen=True)
class FeatureSet:
    """The templates of a model, with their sources. `listed_words` are the lexicon's."""

    templates: list[FeatureTemplate]
    folding: Folding
    listed_words: list[str]


def set_names(features: str) -> list[str]:
    names = [name.strip() for name in features.split("+")]
    for name in names:
        if name not in SETS:
            raise CrfsegError(f"no feature set {name!r}; there are {', '.join(SETS)}")
    return names


def load_features(settings: FeatureSettings) -> FeatureSet:
    """The named sets and the file's templates; with neither, the best that the inputs allow."""
    features, templates, lexicon = settings.features, settings.templates, settings.lexicon
    representations, encoding = settings.representations, settings.encoding
    folding = Folding.default()
    sources: dict[str, Source] = {"char": Chars(), "class": Classes(), "same": Same()}
    listed_words = []
    if representations is not None:
        from crfseg.features.representations import best_features, load_sources

        sources |= load_sources(representations, folding)
    if lexicon is not None:
        sources["lexicon"] = listed = LexiconSource.read(lexicon, folding, encoding)
        listed_words = listed.words

    def source_named(name: str) -> Source:
        if name in sources:
            return sources[name]
        if name in _OPTION_THAT_GIVES:
            raise CrfsegError(f"{name} needs {_OPTION_THAT_GIVES[name]}")
        raise CrfsegError(
            f"no source {name!r}; there are {', '.join(sources | _OPTION_THAT_GIVES)}"
        )

    def named(name: str) -> list[FeatureTemplate]:
        return parse_templates(SETS[name].strip().splitlines(), f"feature set {name}", source_named)

    if features is None and templates is None:
        features = "baseline" if representations is None else best_features(representations)
    chosen = []
    if features is not None:
        chosen += [template for name in set_names(features) for template in named(name)]
    if templates is not None:
        chosen += parse_templates(read_lines(templates, encoding), str(templates), source_named)
    if lexicon is not None and all(template.source_name != "lexicon" for template in chosen):
        chosen += named("lexicon")
    return FeatureSet(list({str(each): each for each in chosen}.values()), folding, listed_words)
