"""The job of `crfseg extract-features`, as a plain Python script would do it: CORPUS OUTPUT."""

import sys
from pathlib import Path

from plain_train import labels

from crfseg.text.folding import Folding

ESCAPES = {"\\": "\\\\", ":": "\\:"}
UNIGRAMS = [(f"char({s})=", s) for s in range(-2, 3)]
BIGRAMS = [(f"char({s},{s + 1})=", s) for s in range(-2, 2)]
SAME = [(f"same({s},{s + 1})=1", s, s + 1) for s in range(-1, 2)]
SAME += [(f"same({s},{s + 2})=1", s, s + 2) for s in range(-3, 2)]


def features(text: str) -> list[list[str]]:
    """The set `baseline`."""
    c = [*"BBB", *(ESCAPES.get(each, each) for each in Folding.default().fold(text)), *"BBB"]
    return [
        [name + c[i + s] for name, s in UNIGRAMS]
        + [name + c[i + s] + c[i + s + 1] for name, s in BIGRAMS]
        + [name for name, a, b in SAME if c[i + a] == c[i + b] != "B"]
        for i in range(3, len(c) - 3)
    ]


if __name__ == "__main__":
    corpus, output = map(Path, sys.argv[1:])
    with corpus.open(encoding="utf-8") as lines, output.open("w", encoding="utf-8") as stream:
        for words in filter(None, map(str.split, lines)):
            rows = zip(labels(words), features("".join(words)), strict=True)
            stream.write("".join("\t".join([label, *row]) + "\n" for label, row in rows) + "\n")
