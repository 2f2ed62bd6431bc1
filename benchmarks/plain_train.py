"""The job of `crfseg train`, as a user of python-crfsuite would write it: CORPUS MODEL PARAMS."""

import json
import sys
from pathlib import Path

import pycrfsuite

from crfseg.text.folding import PAD, Folding


def features(text: str) -> list[list[str]]:
    """The set `baseline`."""
    c = PAD * 3 + Folding.default().fold(text) + PAD * 3
    return [
        [f"u{s}={c[i + s]}" for s in range(-2, 3)]
        + [f"b{s}={c[i + s : i + s + 2]}" for s in range(-2, 2)]
        + [f"r{s}" for s in range(-1, 2) if c[i + s] == c[i + s + 1] != PAD]
        + [f"s{s}" for s in range(-3, 2) if c[i + s] == c[i + s + 2] != PAD]
        for i in range(3, len(c) - 3)
    ]


def labels(words: list[str]) -> list[str]:
    return list("".join("S" if len(word) == 1 else f"B{'I' * (len(word) - 2)}E" for word in words))


if __name__ == "__main__":
    corpus, model, params = sys.argv[1:]
    trainer = pycrfsuite.Trainer("pa", json.loads(params), verbose=False)
    with Path(corpus).open(encoding="utf-8") as lines:
        for words in filter(None, map(str.split, lines)):
            trainer.append(features("".join(words)), labels(words))
    trainer.train(model)
