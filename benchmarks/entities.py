"""The bundled entity model's F and false names, and a user's model beside plain CRFsuite.

python benchmarks/entities.py
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite
from accuracy import f_score
from processes import DATA

from crfseg import Segmenter, train_entities
from crfseg.corpus.entities import MarkedText, read_marked_texts
from crfseg.corpus.files import read_lines, read_texts
from crfseg.evaluation.entities import evaluate_entities

# Each gold set, and which of its lines count.
GOLD = {
    "CLUENER": ("cluener-dev.jsonl", slice(None)),
    "AISHELL": ("aishell-dev.jsonl.xz", slice(None)),
    "AISHELL, alternate lines": ("aishell-dev.jsonl.xz", slice(None, None, 2)),
    "Resume": ("resume-dev.jsonl", slice(None)),
    "GSDSimp": ("gsdsimp-dev.jsonl.xz", slice(None)),
    "MSRA, second half": ("msra-test.jsonl", slice(1667, None)),
    "Weibo": ("weibo-dev.jsonl", slice(None)),
}
NAMELESS = {"Patients' questions": "raw-modern/clinical_qa", "Dermatology": "raw/dermatology"}
NAMELESS_CHARACTERS = 200_000
SHOP_TITLES = 750


def gold(name: str) -> list[MarkedText]:
    return list(read_marked_texts(*read_texts(DATA / "entities" / name)))


def nameless_texts() -> Iterator[tuple[str, str]]:
    """The title and the start of each text that has few names."""
    for title, name in NAMELESS.items():
        yield title, "\n".join(read_lines(DATA / f"{name}.txt.xz"))[:NAMELESS_CHARACTERS]


def accuracy(segmenter: Segmenter) -> None:
    print("| Set | F | Organisations | Persons | Places |\n|---|--:|--:|--:|--:|")
    for title, (name, lines) in GOLD.items():
        score = evaluate_entities(gold(name)[lines], segmenter)
        rates = (f"{100 * each.f1:.1f}" for each in (score, *score.kinds.values()))
        print(f"| {title} | {' | '.join(rates)} |")
    print("\n| Text | Entities for each 10,000 characters |\n|---|--:|")
    for title, text in nameless_texts():
        print(f"| {title} | {1e4 * len(segmenter.entities(text)) / len(text):.1f} |")


def own_types(folder: Path) -> None:
    titles = gold("ecommerce-dev.jsonl.xz")
    train, test = titles[:SHOP_TITLES], titles[SHOP_TITLES:]
    records = [{"text": text, "entities": spans} for _, text, spans in train]
    train_entities(records, folder / "shop.model")
    ours = evaluate_entities(test, Segmenter(entity_model=folder / "shop.model")).f1

    trainer, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 100})
    for each in train:
        trainer.append(plain_features(each.text), plain_labels(each))
    trainer.train(str(folder / "plain.model"))
    tagger.open(str(folder / "plain.model"))
    plain = f_score((it.spans, plain_spans(tagger.tag(plain_features(it.text)))) for it in test)
    print(f"\nShop titles: F {100 * ours:.1f}; plain CRFsuite over characters {plain:.1f}")


def plain_features(text: str) -> list[list[str]]:
    """The characters within two places, alone, in pairs and in threes."""
    padded, grams = f"^^{text.lower()}$$", [(at, n) for n in (1, 2, 3) for at in range(6 - n)]
    return [
        [f"{at}:{padded[i + at : i + at + n]}" for at, n in grams] + ["bias"]
        for i in range(len(text))
    ]


def plain_labels(marked: MarkedText) -> list[str]:
    labels = ["O"] * len(marked.text)
    for start, end, kind in marked.spans:
        places = "B" + "I" * (end - start - 2) + "E" if end > start + 1 else "S"
        labels[start:end] = [f"{place}-{kind}" for place in places]
    return labels


def plain_spans(labels: Iterable[str]) -> list[tuple[int, int, str]]:
    spans, start = [], 0
    for place, label in enumerate(labels):
        start = place if label[0] in "BS" else start
        spans += [(start, place + 1, label[2:])] * (label[0] in "ES")
    return spans


if __name__ == "__main__":
    accuracy(Segmenter())
    with TemporaryDirectory() as scratch:
        own_types(Path(scratch))
