"""The reranker beside the CRF alone: accuracy on the second half of each set.

    python benchmarks/rerank.py [-m MODEL]

The bundled reranker has learnt from the first halves of some sets. accuracy.py has the measures.
"""

import json
from itertools import accumulate
from typing import Any

import click
from accuracy import (
    DATA,
    MEASURES,
    ROOT,
    Cut,
    cases_passed,
    queries_missed,
    read_cases,
    read_gold,
    second_half,
)

from crfseg import Segmenter
from crfseg.corpus.files import read_lines
from crfseg.recipes.tables import markdown_table
from crfseg.text.gaps import words_between


def in_one_document(segmenter: Segmenter, rows: list[Any]) -> Cut:
    """Gives the words of each row in turn, as they are cut when all the rows are one text."""
    texts = [row["text"] if isinstance(row, dict) else "".join(row) for row in rows]
    cuts = segmenter.cuts("\n".join(texts))
    starts = accumulate((len(text) + 1 for text in texts), initial=0)
    return lambda text: words_between(text, cuts[(start := next(starts)) : start + len(text) + 1])


def accuracy(plain: Segmenter, reranked: Segmenter) -> None:
    rows = []
    for label, (measure, name) in MEASURES.items():
        gold = read_gold(name, dev=False)
        cuts = plain.cut, reranked.cut, in_one_document(reranked, gold)
        rows.append([label, *(measure(gold, cut) for cut in cuts)])
    for name in ("products", "headlines"):
        records = [json.loads(line) for line in read_lines(DATA / f"search/{name}.jsonl")]
        figures = (
            f"{queries_missed(second_half(records), each.cut, each.search_terms):.2f}"
            for each in (plain, reranked)
        )
        rows.append([f"Searches missed, {name}", *figures, ""])
    for kind, cases in read_cases(ROOT / "data/everyday.txt").items():
        figures = (cases_passed(cases, each.cut) for each in (plain, reranked))
        rows.append([f"Everyday, {kind}", *figures, ""])
    click.echo(markdown_table(["Measure", "CRF", "Reranked, by line", "As one document"], rows))


@click.command(help="\b\n" + __doc__.replace("\n\n", "\n\n\b\n"))
@click.option("--model", "-m", help="In place of the default model.")
def main(model: str | None) -> None:
    plain, reranked = Segmenter(model), Segmenter(model, rerank=True)
    accuracy(plain, reranked)


if __name__ == "__main__":
    main()
