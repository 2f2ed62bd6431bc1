"""Writes crfseg/bundled/keywords.model: the table of words, and the ranker of keywords.

    python -m data.keywords.make [--keep-table]

The table counts coarse words in the raw text of $CRFSEG_DATA, where each line is a document.
It also says which of them are titles in Wikipedia.
The ranker is fitted to the dev files of its keywords/. benchmarks/keywords.py scores it.
"""

import math
from collections import Counter

import click
import numpy as np

from crfseg import Segmenter, bundled
from crfseg.keywords._statistics import hashed
from crfseg.keywords.frequencies import WordTable, word_table
from crfseg.keywords.ranker import CandidateFinder
from crfseg.modelfile import write_model
from crfseg.modelfile.provenance import provenance
from crfseg.segmenting.terms import is_content
from crfseg.text.dictionary import plain_form
from crfseg.text.folding import variant_folding
from data.keywords.fitting import examples_of, fit, read_gold
from data.sources import DATA, listed, raw_texts

MAX_WORDS = 200_000


def count_words() -> WordTable:
    segmenter, fold = Segmenter(granularity="coarse"), variant_folding().fold
    spellings: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    total = 0
    for text in raw_texts():
        for words in segmenter.cut_batch(text.split("\n"), 1):
            spellings.update(words)
            documents.update(set(words))
            total += 1
    # Both scripts count as one word, under its commonest spelling.
    counts: Counter[str] = Counter()
    spread: Counter[str] = Counter()
    names: dict[str, str] = {}
    for word, count in spellings.most_common():
        if is_content(word) and len(word) <= 15:
            name = names.setdefault(fold(word), plain_form(word))
            counts[name] += count
            spread[name] += documents[word]
    kept = sorted(counts, key=lambda name: (-spread[name], name))[:MAX_WORDS]
    # A word that is not found as it is written is looked up as it is folded.
    rows = dict(sorted({form: name for name in kept for form in (name, fold(name))}.items()))
    return WordTable(
        list(rows),
        np.array([counts[name] for name in rows.values()], np.uint32),
        np.array([math.log(total / spread[name]) for name in rows.values()], np.float16),
    )


@click.command(help=__doc__)
@click.option("--keep-table", is_flag=True, help="Only fit the ranker again.")
def main(keep_table: bool) -> None:
    table = word_table() if keep_table else count_words()
    paths = sorted(DATA.glob("keywords/*-dev.jsonl"))
    documents = [document for path in paths for document in read_gold(path)]
    statistics = hashed(table, listed("wikipedia-titles"))
    header, arrays = fit(examples_of(documents, CandidateFinder(statistics))).stored_as("ranker")
    fitted_to = [path.name for path in paths]
    header["provenance"] = provenance("data.keywords", words=len(table.words), corpora=fitted_to)
    stored = table.arrays() | {"pilots": statistics.pilots, "rows": statistics.rows} | arrays
    write_model(bundled.KEYWORDS, "keywords", header, stored)


if __name__ == "__main__":
    main()
