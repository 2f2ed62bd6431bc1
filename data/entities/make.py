"""Makes crfseg/bundled/entities.model: python -m data.entities.make

A first model labels the raw text. How it labels each word and name is evidence for the second.
"""

from collections.abc import Mapping

from crfseg import bundled
from crfseg.corpus.files import Text
from crfseg.entities.model import EntityModel
from crfseg.entities.recogniser import KINDS, Recogniser
from crfseg.modelfile.provenance import provenance
from crfseg.tagging.tagger import open_tagger
from crfseg.training.entities.fitting import EntityExample, entity_features, entity_folding, fit
from crfseg.training.tagger.raw import RawText
from data.entities.examples import corrected, false_names, first_examples
from data.entities.lexicon import clusters_in, lexicon, usages_in
from data.entities.sources import RECIPE, raw_lines


def trained(
    examples: list[EntityExample], clusters: Mapping[str, int], usages: Mapping[str, int]
) -> EntityModel:
    tagger, kinds = open_tagger(), tuple(KINDS.values())
    features = entity_features(RECIPE["templates"], tagger.names, lexicon(clusters, usages))
    room = 1e6 * RECIPE["megabytes"] - features.size
    weights, nat = fit(examples, features, kinds, iterations=RECIPE["iterations"], max_bytes=room)
    record = provenance(
        "data/entities/make.py",
        corpora=[f"{name}-train.jsonl.xz" for name in RECIPE["corpora"]],
        raw=list(RECIPE["raw"]),
        lists=[name for names in RECIPE["lists"].values() for name in names],
        tagger=tagger.file,
    )
    return EntityModel(features, kinds, weights, int(RECIPE["beam"] * nat), record)


def main() -> None:
    texts = [Text(name, iter(raw_lines(name, size))) for name, size in RECIPE["raw"].items()]
    raw = RawText.read(texts, sum(RECIPE["raw"].values()), entity_folding())
    clusters, examples = clusters_in(raw), first_examples()
    first = Recogniser(trained(examples, clusters, {}).to_file())
    mistakes, false = false_names(first)
    examples += [*mistakes, *corrected(first)]
    trained(examples, clusters, usages_in(raw, first, false)).save(bundled.ENTITIES)


if __name__ == "__main__":
    main()
