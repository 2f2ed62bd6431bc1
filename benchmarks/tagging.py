"""Parts of speech beside jieba.

The gold sets are looked for in $CRFSEG_DATA. Settings were chosen on the first half of the
tagged news, so the second half is also given alone.
"""

import logging
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

import jieba.posseg
from accuracy import f_score
from entities import nameless_texts
from processes import DATA, parser

from crfseg import Segmenter
from crfseg.corpus.formats import read_tagged_corpus
from crfseg.tagging.universal import universal_class

Tagged = list[tuple[str, str]]
Span = tuple[int, int, str]

NARROW = {code + 0xFEE0: code for code in range(128) if chr(code).isalnum()}
JIEBA_AS_PKU = {"eng": "nx", "x": "w", "df": "d", "mq": "m", "nrt": "nr", "nrfg": "nr", "zg": "d"}
JIEBA_AS_PKU |= dict.fromkeys(["ud", "ug", "uj", "ul", "uv", "uz"], "u")
JIEBA_AS_PKU |= {"rr": "r", "rz": "r", "vi": "v", "vq": "v"}
JIEBA_AS_PKU |= {f"{first}g": f"{first.upper()}g" for first in "abdmnrtvy"}
TREEBANKS = {"GSD": "ud/zh_gsdsimp-ud-test.conllu", "PUD": "ud/zh_pud-ud-test.conllu"}
WORD_CLASSES = {"NOUN", "VERB", "ADJ", "ADV", "PRON", "NUM"}


def as_pku(pairs: Iterable[tuple[str, str]]) -> Tagged:
    return [(word, JIEBA_AS_PKU.get(tag, tag)) for word, tag in pairs]


def jieba_tag(text: str) -> Tagged:
    return as_pku(jieba.posseg.cut(text))


def tagged_news() -> list[Tagged]:
    corpus = read_tagged_corpus(DATA / "pku-tagged/dev.txt")
    return [[(word.translate(NARROW), tag) for word, tag in each] for each in corpus]


def spans(tagged: Tagged) -> list[Span]:
    ends = accumulate(len(word) for word, _ in tagged)
    return [(end - len(word), end, tag) for end, (word, tag) in zip(ends, tagged, strict=True)]


def text_of(tagged: Tagged) -> str:
    return "".join(word for word, _ in tagged)


def row(name: str, *figures: float | None) -> None:
    cells = ["–" if figure is None else f"{figure:.2f}" for figure in figures]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def news(segmenter: Segmenter) -> None:
    gold = tagged_news()
    texts, answers = list(map(text_of, gold)), list(map(spans, gold))
    ours, theirs = ([spans(tag(text)) for text in texts] for tag in (segmenter.tag, jieba_tag))
    given = [spans(segmenter.tagger.tag([word for word, _ in each])) for each in gold]
    for part, start in {"": 0, ", second half": (len(gold) + 1) // 2}.items():
        joint_f, peer_f, accuracy = (
            f_score(zip(answers[start:], each[start:], strict=True))
            for each in (ours, theirs, given)
        )
        row(f"News, joint F{part}", joint_f, peer_f)
        row(f"News, accuracy on gold words{part}", accuracy, None)


def word_class(name: str) -> str:
    return "NOUN" if name == "PROPN" else name


def in_classes(tagged: Tagged) -> Tagged:
    return [(word, universal_class(tag, word)) for word, tag in tagged]


def agreement(segmenter: Segmenter, name: str, path: Path) -> None:
    """Accuracy over all of UD's classes, on the gold's words."""
    gold = read_tagged_corpus(path, format="conllu-upos")
    found = (in_classes(segmenter.tagger.tag([word for word, _ in each])) for each in gold)
    score = f_score(zip(map(spans, gold), map(spans, found), strict=True))
    row(f"{name}, all classes on gold words", score, None)


def false_names(segmenter: Segmenter, name: str, text: str) -> None:
    """The coarse words that are tagged as persons or organisations, in a text with few names."""
    taggers = Segmenter(segmenter, granularity="coarse", tagger=segmenter.tagger).tag, jieba_tag
    counts = (sum(tag in ("nr", "nt") for _, tag in each(text)) for each in taggers)
    row(f"{name}, words tagged as names", *(1e4 * count / len(text) for count in counts))


def word_classes(segmenter: Segmenter, name: str, path: Path) -> None:
    """Accuracy on the words that both systems cut right."""
    outcomes = []
    for gold in read_tagged_corpus(path, format="conllu-upos"):
        found = [
            {span[:2]: word_class(span[2]) for span in spans(in_classes(tag(text_of(gold))))}
            for tag in (segmenter.tag, jieba_tag)
        ]
        for start, end, right in spans(gold):
            if word_class(right) in WORD_CLASSES and all((start, end) in each for each in found):
                outcomes.append([each[start, end] == word_class(right) for each in found])
    accuracies = (100 * sum(each) / len(outcomes) for each in zip(*outcomes, strict=True))
    row(f"{name}, word classes", *accuracies)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--tagger", help="default: the bundled tagger")
    args = options.parse_args()
    jieba.setLogLevel(logging.ERROR)
    segmenter = Segmenter(args.model, tagger=args.tagger)
    print("| Measure | crfseg | jieba |\n|---|--:|--:|")
    news(segmenter)
    for name, path in TREEBANKS.items():
        word_classes(segmenter, name, DATA / path)
        agreement(segmenter, name, DATA / path)
    for name, text in nameless_texts():
        false_names(segmenter, name, text)


if __name__ == "__main__":
    main()
