"""`crfseg train` beside a plain script with the same features, parameters and iterations."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import pycrfsuite
from processes import CRFSEG, DATA, best_of

from crfseg import score
from crfseg.corpus.formats import read_training_corpus
from crfseg.features.extraction import Extraction
from crfseg.features.featureset import FeatureSettings, load_features
from crfseg.lattice.held_out import held_out_score
from crfseg.models import load_model
from crfseg.training.crfsuite import item_sequences
from crfseg.training.parameters import checked_parameters

PEER = Path(__file__).with_name("plain_train.py")


def taggers_f(model: Path, gold: list[list[str]]) -> float:
    """Word F of CRFsuite's own tagger, over the model that `crfseg train` kept."""
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    texts = ["".join(words) for words in gold]
    items = item_sequences(Extraction(load_features(FeatureSettings()), texts))
    spaced = (
        "".join(f" {c}" if label in "BS" else c for c, label in zip(text, labels, strict=True))
        for text, labels in zip(texts, map(tagger.tag, items), strict=True)
    )
    return score(gold, spaced).f1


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
        compiled, kept, plain = (Path(folder, name) for name in ("compiled", "kept", "plain"))
        iterations = ["--iterations", str(params["max_iterations"])]
        commands = [
            [*CRFSEG, "train", args.text, "-o", compiled, "--crfsuite-model", kept, *iterations],
            [sys.executable, PEER, args.text, plain, json.dumps(params)],
        ]
        ours, theirs = best_of(commands, args.repeats)
        our_f, their_f = held_out_score(load_model(compiled), gold).f1, taggers_f(kept, gold)
    print("| Training | Seconds | `crfseg train` takes | Peak memory, MB |")
    print("|---|--:|--:|--:|")
    for name, cost in [("`crfseg train`", ours), ("The plain script", theirs)]:
        share = ours.seconds / cost.seconds
        print(f"| {name} | {cost.seconds:.1f} | {share:.0%} | {cost.peak_megabytes:.0f} |")
    inner = float(theirs.output)
    print(f"| CRFsuite's `train` call within it | {inner:.1f} | {ours.seconds / inner:.0%} | |")
    print(
        f"\nF without rules: {100 * our_f:.2f} compiled, {100 * their_f:.2f} by CRFsuite's tagger."
    )


if __name__ == "__main__":
    main()
