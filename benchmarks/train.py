"""`crfseg train` beside a plain script with the same features, parameters and iterations."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import pycrfsuite
from plain_train import features
from processes import CRFSEG, DATA, best_of

from crfseg import score
from crfseg.corpus.formats import read_training_corpus
from crfseg.crf.parameters import checked_parameters
from crfseg.crf.training import dev_score
from crfseg.models import load_model

PEER = Path(__file__).with_name("plain_train.py")


def tagged_words(tagger: pycrfsuite.Tagger, text: str) -> list[str]:
    labelled = zip(text, tagger.tag(features(text)), strict=True)
    return "".join(f" {c}" if label in "BS" else c for c, label in labelled).split()


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--text", type=Path, default=DATA / "pku/train.txt", help="segmented")
    options.add_argument("--gold", type=Path, default=DATA / "icwb2-data/gold/pku_test_gold.utf8")
    options.add_argument("--iterations", type=int, help="default: that of `crfseg train`")
    options.add_argument("--repeats", type=int, default=1, help="the best run counts")
    args = options.parse_args()
    params = checked_parameters("pa", args.iterations and {"max_iterations": args.iterations})
    gold = read_training_corpus(args.gold)
    with tempfile.TemporaryDirectory() as folder:
        compiled, plain = Path(folder, "compiled"), Path(folder, "plain")
        iterations = ["--iterations", str(params["max_iterations"])]
        commands = [
            [*CRFSEG, "train", args.text, "-o", compiled, *iterations],
            [sys.executable, PEER, args.text, plain, json.dumps(params)],
        ]
        ours, theirs = best_of(commands, args.repeats)
        our_score = dev_score(load_model(compiled), gold)
        tagger = pycrfsuite.Tagger()
        tagger.open(str(plain))
        their_score = score(gold, [tagged_words(tagger, "".join(words)) for words in gold])
    inner = float(theirs.output)
    print("| Training | Seconds | `crfseg train` takes | Peak memory, MB | F, without rules |")
    print("|---|--:|--:|--:|--:|")
    for name, cost, result in [
        ("`crfseg train`", ours, our_score),
        ("The plain script, with CRFsuite's tagger", theirs, their_score),
    ]:
        print(
            f"| {name} | {cost.seconds:.1f} | {ours.seconds / cost.seconds:.0%} "
            f"| {cost.peak_megabytes:.0f} | {100 * result.f1:.2f} |"
        )
    print(f"| CRFsuite's `train` call within it | {inner:.1f} | {ours.seconds / inner:.0%} | | |")


if __name__ == "__main__":
    main()
