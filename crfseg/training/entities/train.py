"""From a corpus with the user's own kinds of entity to a model's file.

The model reads characters. So an entity may end inside a word, and no other model bears on it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from crfseg.corpus.entities import entity_corpora, read_marked_texts
from crfseg.corpus.files import Texts
from crfseg.entities.model import NO_BEAM, EntityModel
from crfseg.entities.units import MAX_KINDS
from crfseg.errors import CrfsegError
from crfseg.jobs import JobSettings, job
from crfseg.jobs.options import Count, Encoding, Megabytes, ModelOutput, Seed, about
from crfseg.modelfile.provenance import provenance
from crfseg.training.entities.fitting import EntityExample, entity_features, fit

MAX_CHARACTERS = 30_000_000
TEMPLATES = (
    *("nothing[0]", "word[-2]", "word[-1]", "word[0]", "word[1]", "word[2]"),
    *("word[-2] word[-1]", "word[-1] word[0]", "word[0] word[1]", "word[1] word[2]"),
    *("word[-1] word[1]", "word[-2] word[-1] word[0]", "word[-1] word[0] word[1]"),
    *("word[0] word[1] word[2]", "shape[-1] shape[0] shape[1]", "in_title[0]"),
)


@dataclass(frozen=True)
class EntitySettings(JobSettings):
    """The options of `train_entities`."""

    corpora: Annotated[Texts, about("Text with marked entities.", "inputs", metavar="CORPUS")]
    output: ModelOutput
    _: KW_ONLY
    iterations: Annotated[Count, about("Passes over the corpus.")] = 10
    max_size: Annotated[Megabytes, about("Prune the model to so many megabytes.")] = 20
    seed: Seed = 0
    encoding: Encoding = None


@dataclass(frozen=True)
class EntityTraining:
    """The result of `train_entities`. `entities` counts those of each kind in the corpus."""

    sentences: int
    entities: dict[str, int]


@job(EntitySettings)
def train_entities(settings: EntitySettings) -> EntityTraining:
    """Train an entity model on BIO, BIOES or BMES columns, or on JSON Lines with spans."""
    examples = list(_examples(settings))
    counts = dict(Counter(kind for each in examples for *_, kind in each.spans if kind))
    if not counts:
        raise CrfsegError("the corpus marks no entities")
    features, kinds = entity_features(TEMPLATES), tuple(sorted(counts))
    weights, _ = fit(
        examples,
        features,
        kinds,
        iterations=settings.iterations,
        max_bytes=1e6 * settings.max_size - features.size,
        seed=settings.seed,
    )
    record = provenance("train-entities", **settings.record(), sentences=len(examples))
    EntityModel(features, kinds, weights, NO_BEAM, record).save(settings.output)
    return EntityTraining(len(examples), counts)


def _examples(settings: EntitySettings) -> Iterator[EntityExample]:
    characters, kinds = 0, set[str]()
    for source in entity_corpora(settings.corpora, settings.encoding):
        for line, text, spans in read_marked_texts(source):
            characters += len(text)
            kinds.update(kind for *_, kind in spans)
            if characters > MAX_CHARACTERS or len(kinds) > MAX_KINDS:
                raise CrfsegError(
                    f"{source.name}, line {line}: past the limit of {MAX_CHARACTERS:,} characters "
                    f"and {MAX_KINDS} types of entity"
                )
            yield EntityExample(text, spans)
