"""Writes crfseg/bundled/tagger.model, from the corpus, the lists and the raw text in $CRFSEG_DATA.

    python -m data.tagger.make

The corpus is news of 1998, in which an unknown word is very often a person. So the tagger is also
shown drugs, foods and other modern nouns where the raw text has them, and real names beside them.
"""

import random
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from crfseg import bundled, cut, train_tagger
from crfseg.corpus.formats import read_tagged_corpus
from crfseg.tagging.tagger import SHIPPED
from data.sources import DATA, JIEBA, listed, raw_domains
from data.tagger import examples

HERE = Path(__file__).parent
CHARACTERS_PER_DOMAIN = 1_500_000
LEXICON = *examples.NAMES, "names-transliterated", "thuocl-places", "companies-short"


def main(folder: Path) -> None:
    def saved(name: str, lines: Iterable[str]) -> Path:
        path = folder / f"{name}.txt"
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return path

    corpus, rng = read_tagged_corpus(DATA / "pku-tagged/train.txt"), random.Random(0)
    known = {word for word, _ in chain(*corpus)}
    # These go all over the corpus, since each tenth is seen through the lexicon of the rest.
    for sentence in [
        *examples.titled_persons(corpus, rng),
        *examples.long_organisations(corpus, rng),
        *examples.long_phrases(corpus, rng),
    ]:
        corpus.insert(rng.randrange(len(corpus)), sentence)

    raw = {name: text[:CHARACTERS_PER_DOMAIN] for name, text in raw_domains()}
    words = [word for text in raw.values() for word in cut(text)]
    unknown, common = set(words) - known, listed("cedict") - listed("cedict-proper")
    nouns = examples.nouns() | examples.drugs() | examples.derived_nouns(unknown, common)
    by_tag = {
        "a": examples.adjectives(words, common) - known,
        "n": nouns - known,
        "nr": examples.persons(unknown - nouns),
        "ns": examples.places(unknown),
    }
    tagged = (f"{word} {tag}" for tag, each in by_tag.items() for word in sorted(each))
    # The nouns that the text lacks still show what their characters mean.
    raw["terms"] = "\n".join(
        rng.choice(["{}很好。", "这是{}。", "有{}和水", "用了{}，"]).format(noun)
        for noun in sorted(by_tag["n"] - unknown)
    )
    lexicon = {name: listed(name) for name in LEXICON} | {"cedict": common - listed("idioms")}

    result = train_tagger(
        saved("pku-tagged-with-names", (" ".join(map("/".join, each)) for each in corpus)),
        bundled.FOLDER / SHIPPED,
        dev=DATA / "pku-tagged/dev.txt",
        lexicon=[JIEBA, *(saved(name, sorted(each)) for name, each in lexicon.items())],
        tagged_words=[saved("from-open-lists", tagged), *sorted(HERE.glob("*.txt"))],
        raw=[saved(name, [text]) for name, text in raw.items()],
        rule_tags={"address": "x", "emoji": "x"},
        iterations=20,
        max_size=4.5,
    )
    print(f"accuracy on the development set: {result.dev_accuracy:.2%}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
