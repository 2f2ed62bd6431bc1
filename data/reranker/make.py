"""Makes crfseg/bundled/reranker.model, for the default model.

    git show 0a2c044:crfseg/default.model > data/default-model/base.model
    python -m data.reranker.make

docs/reference/model-card.md has the sources. It takes about two minutes and 4 GB of memory.
"""

import json
from collections.abc import Iterator
from itertools import chain, product
from pathlib import Path

from crfseg import Segmenter, bundled
from crfseg.corpus.examples import Example, read_examples
from crfseg.corpus.files import read_lines
from crfseg.corpus.formats import read_training_corpus
from crfseg.crf.model import CrfModel
from crfseg.modelfile.provenance import provenance
from crfseg.models import load_model, open_model
from crfseg.reranking.lexicon import Lexicon
from crfseg.text.gaps import CUT, FREE, JOIN
from crfseg.training.reranking.choices import Lesson, choices_of
from crfseg.training.reranking.counts import CorpusCounts
from crfseg.training.reranking.fitting import fit_reranker
from crfseg.training.reranking.lexicon import LexiconSources
from data.sources import DATA, jieba_tags, listed, raw_texts

HERE = Path(__file__).parents[1]
BASE = HERE / "default-model/base.model"
LEXICAL_RATE = 0.1
# In nats. It learns from more regions than it is used on: the outer ones only cost time.
LEARNT_DOUBT, DOUBT, MARGIN = 3, 2.5, 1
# Together under 8 MB.
MAX_WORDS, MAX_PAIRS = 440_000, 740_000
GOLD = ["pku-whole-names/train.txt", "pku-whole-names/extra.txt"]
# Each line is one list of the lexicon.
LISTS = [
    ["cedict"],
    ["cedict-proper", "places-china", "thuocl-places"],
    ["wikipedia-titles"],
    ["wiktionary-titles"],
    ["idioms", "thuocl-idioms"],
    [f"thuocl-{it}" for it in ("animals", "cars", "finance", "food", "it", "law", "medical")],
    ["names-transliterated", "thuocl-historical-people"],
]
# The news and the novel have the standard that is wanted, so they weigh most.
DEV = {"pku-whole-names/dev.txt": 2, "domains/novel-zhuxian-dev.txt": 2}
OTHER_STANDARDS = ["msr/train-tenth.txt", "ud/zh_gsdsimp-ud-dev.conllu"]
# Only their first halves are learnt from, so the second ones can be scored on.
HALVED = ["icwb2-data/gold/as_testing_gold.utf8", "icwb2-data/gold/cityu_test_gold.utf8"]
HALVED_PERSONS, HALVED_QUERIES = "entities/msra-test.jsonl", "search/products.jsonl"
PERSONS = [f"entities/{it}-train.jsonl.xz" for it in ("cluener", "resume", "weibo", "youku")]


def make_lexicon(crf: CrfModel) -> Lexicon:
    cuts = Segmenter().cuts
    raw = CorpusCounts.of(((text, cuts(text)) for text in raw_texts()), crf.folding)
    lists = [list(jieba_tags()), *(sorted(listed(*it)) for it in LISTS)]
    names = [name for name in listed("names-historical") if len(name) < 4]
    foreign = sorted(listed("names-transliterated"))
    sources = LexiconSources(crf.folding, raw, raw, lists, names, foreign, MAX_WORDS, MAX_PAIRS)
    return sources.lexicon(read_training_corpus([DATA / name for name in GOLD]))


def first_half(items: list) -> list:
    return items[: len(items) // 2]


def records(name: str) -> list[dict]:
    return [json.loads(line) for line in read_lines(DATA / name)]


def spanned(text: str, spans: list[tuple[int, int]], inside: int) -> Example:
    """A text in which only some spans are labelled."""
    gaps = [CUT, *[FREE] * (len(text) - 1), CUT]
    for start, end in spans:
        gaps[start + 1 : end] = [inside] * (end - start - 1)
    for start, end in spans:
        gaps[start] = gaps[end] = CUT
    return Example(text, bytes(gap & 0xFF for gap in gaps))


def persons(record: dict) -> Example:
    names = [it for it in record["entities"] if it["type"] == "PER" and len(it["text"]) in (2, 3)]
    return spanned(record["text"], [(it["start"], it["end"]) for it in names], JOIN)


def queries(record: dict) -> Example:
    starts = {query: record["text"].index(query) for query in record["queries"]}
    return spanned(record["text"], [(at, at + len(it)) for it, at in starts.items()], FREE)


def own_lessons() -> Iterator[Lesson]:
    """Whole sentences in the default model's standard."""
    for name, weight in DEV.items():
        yield Lesson(read_examples(DATA / name), weight)
    for name in ("first-stage", "held-out"):
        yield Lesson(read_examples(HERE / f"ambiguities/{name}.txt"), is_document=False)


def other_lessons() -> Iterator[Lesson]:
    for name in OTHER_STANDARDS:
        yield Lesson(read_examples(DATA / name), same_standard=False)
    for name in HALVED:
        yield Lesson(first_half(read_examples(DATA / name)), same_standard=False)
    for marked in [first_half(records(HALVED_PERSONS)), *map(records, PERSONS)]:
        yield Lesson([*map(persons, marked)], weight=2)
    yield Lesson([*map(queries, first_half(records(HALVED_QUERIES)))], weight=0.4)


def main() -> None:
    crf, base = load_model(), load_model(BASE)
    lexicon = make_lexicon(crf)
    # The base has other doubts about the same text. Nor has it learnt any of the ambiguities.
    taught = [*product([crf], other_lessons()), *product([crf, base], own_lessons())]
    choices = [
        it for model, lesson in taught for it in choices_of(model, lexicon, LEARNT_DOUBT, lesson)
    ]
    record = provenance(
        "data/reranker/make.py",
        choices=len(choices),
        first_stage_digest=open_model().file.digest(),
        gold=GOLD,
        word_lists=["jieba", *chain(*LISTS)],
        corpora=[*DEV, *OTHER_STANDARDS, *PERSONS, "data/ambiguities"],
        first_halves=[*HALVED, HALVED_PERSONS, HALVED_QUERIES],
    )
    reranker = fit_reranker(choices, lexicon, DOUBT, 0, record, LEXICAL_RATE)
    reranker._replace(margin=MARGIN).to_file().save(bundled.RERANKER)


if __name__ == "__main__":
    main()
