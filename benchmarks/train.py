"""`crfseg train` and `extract-features`, each beside what it is to beat.

The two runs of CRFsuite take five minutes, and the rest about one.
"""

import argparse
import filecmp
import json
import random
import sys
import tempfile
from functools import cached_property
from pathlib import Path

from processes import CRFSEG, DATA, Cost, best_of

import crfseg
from crfseg.corpus.examples import Example, read_examples
from crfseg.text.gaps import CUT
from crfseg.training.parameters import checked_parameters

HERE = Path(__file__).parent
ROWS = ("baseline", "representations", "tenfold", "partial", "extract")


class Benchmark:
    """The table's rows. Each gives its title, our run, the other's name and the other run."""

    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args, self.folder = args, folder

    def baseline(self) -> tuple:
        params = json.dumps(checked_parameters("pa"))
        script = [sys.executable, HERE / "plain_train.py", self.args.text, self.folder / "plain"]
        theirs = None if self.args.no_crfsuite else (self.time([*script, params]), None)
        return "`adagrad`, baseline features", self.adagrad, "The plain CRFsuite script", theirs

    def representations(self) -> tuple:
        features = ["-r", self.args.representations, "--features", "baseline+kmeans+brown+pmi"]
        ours = self.train(self.args.text, "adagrad", *features)
        theirs = None if self.args.no_crfsuite else self.train(self.args.text, "pa", *features)
        return "`adagrad`, with K-Means, Brown and PMI", ours, "`--algo pa`", theirs

    def tenfold(self) -> tuple:
        lines = [" ".join(example.words()) for example in read_examples(self.args.text)]
        ours = self.train(self.write(lines * 10), "adagrad")
        return "`adagrad`, the corpus ten times over", ours, "The corpus once", self.adagrad

    def partial(self) -> tuple:
        examples, rng = read_examples(self.args.text), random.Random(0)
        half = self.train(self.write([half_labelled(each, rng) for each in examples]), "adagrad")
        quarter = self.train(self.write([" ".join(it.words()) for it in examples[::4]]), "adagrad")
        return "`adagrad`, half of the gaps labelled", half, "A quarter of the sentences", quarter

    def extract(self) -> tuple:
        files = self.folder / "ours", self.folder / "theirs"
        commands = [
            [*CRFSEG, "extract-features", self.args.text, "-o", files[0]],
            [sys.executable, HERE / "plain_features.py", self.args.text, files[1]],
        ]
        ours, theirs = best_of(commands, max(self.args.repeats, 2))
        if not filecmp.cmp(*files, shallow=False):
            sys.exit("the plain script wrote another file")
        return "`extract-features`", (ours, None), "A plain Python script", (theirs, None)

    @cached_property
    def adagrad(self) -> tuple[Cost, float]:
        return self.train(self.args.text, "adagrad")

    def train(self, corpus: Path, algo: str, *options: str | Path) -> tuple[Cost, float]:
        model = self.folder / "model"
        cost = self.time([*CRFSEG, "train", corpus, "--algo", algo, "-o", model, *options])
        return cost, crfseg.evaluate(self.args.gold, crfseg.Segmenter(model)).f1

    def time(self, command: list[str | Path]) -> Cost:
        return best_of([command], self.args.repeats)[0]

    def write(self, lines: list[str]) -> Path:
        path = self.folder / "corpus.txt"
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return path


def half_labelled(example: Example, rng: random.Random) -> str:
    """In KyTea's format, with each gap unknown at the toss of a coin."""
    characters = [f"\\{c}" if c in "\\|-/&?" else c for c in example.text]
    marks = [rng.choice([" ", "|" if gap == CUT else "-"]) for gap in example.gaps[1:-1]]
    return "".join(map("".join, zip(characters, [*marks, ""], strict=True)))


def cells(run: tuple[Cost, float | None] | None) -> str:
    if run is None:
        return "not run | | "
    cost, f1 = run
    return f"{cost.cpu_seconds:.1f} | {cost.peak_megabytes:.0f} | {f'{100 * f1:.2f}' if f1 else ''}"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--row", action="append", choices=ROWS, help="default: all")
    options.add_argument("--no-crfsuite", action="store_true", help="leave its two runs out")
    options.add_argument("--text", type=Path, default=DATA / "pku/train.txt", help="segmented")
    options.add_argument("--gold", type=Path, default=DATA / "icwb2-data/gold/pku_test_gold.utf8")
    options.add_argument("-r", "--representations", type=Path, default=DATA / "representations")
    options.add_argument("--repeats", type=int, default=1, help="the best run counts")
    args = options.parse_args()
    print("| Job | CPU s | MB | F | Beside | CPU s | MB | F | Ratio of times |")
    print("|---|--:|--:|--:|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(args, Path(folder))
        for row in args.row or ROWS:
            if row == "representations" and not args.representations.is_dir():
                print(f"{row}: give -r a folder from `crfseg learn raw/*.xz`", file=sys.stderr)
                continue
            title, ours, other, theirs = getattr(benchmark, row)()
            ratio = ""
            if theirs:
                gain = theirs[0].cpu_seconds / ours[0].cpu_seconds
                ratio = f"{gain:.1f} times as fast" if gain > 1 else f"{1 / gain:.1f} times as long"
            print(f"| {title} | {cells(ours)} | {other} | {cells(theirs)} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
