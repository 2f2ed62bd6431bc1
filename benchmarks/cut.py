"""`Segmenter.cut` beside rjieba and jieba, and a new process from its start to its first result."""

import logging
import os
import sys
import tempfile
from pathlib import Path

import jieba
import rjieba
from processes import best_of, parser
from timing import held_out_lines, race, shapes, thinned

from crfseg import Segmenter

FIRST_TEXT = "我们喜欢学习"
# jieba is slow enough to be timed once, on a part of the text.
JIEBA_CHARACTERS = 500_000


def throughput(models: dict[str, str | None], lines: list[str], repeats: int) -> None:
    cutters = {name: Segmenter(model).cut for name, model in models.items()}
    jieba.setLogLevel(logging.ERROR)
    jieba.initialize()
    samples = shapes(thinned(lines, JIEBA_CHARACTERS))
    print("| Text | Segmenter | Million characters/s | Times rjieba |")
    print("|---|---|--:|--:|")
    for shape, texts in shapes(lines).items():
        size = sum(map(len, texts))
        seconds = race([*cutters.values(), rjieba.cut], texts, repeats)
        speeds = {name: size / s for name, s in zip([*cutters, "rjieba"], seconds, strict=True)}
        speeds["jieba"] = sum(map(len, samples[shape])) / race([jieba.lcut], samples[shape], 1)[0]
        for name, speed in speeds.items():
            print(
                f"| {shape}, {len(texts):,} of {size / len(texts):,.0f} characters | {name} "
                f"| {speed / 1e6:.2f} | {speed / speeds['rjieba']:.2f} |",
                flush=True,
            )


def start_up(models: dict[str, str | None], repeats: int) -> None:
    scripts = {
        name: f"import crfseg; crfseg.Segmenter({model!r}).cut({FIRST_TEXT!r})"
        for name, model in models.items()
    }
    scripts["rjieba"] = f"import rjieba; rjieba.cut({FIRST_TEXT!r})"
    scripts["jieba"] = f"import jieba; jieba.setLogLevel(40); jieba.lcut({FIRST_TEXT!r})"
    commands = {name: [sys.executable, "-c", script] for name, script in scripts.items()}
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text")
        text.write_text(FIRST_TEXT, encoding="utf-8")
        for name, model in models.items():
            segment = [sys.executable, "-m", "crfseg", "segment", text, "-o", os.devnull]
            commands[f"{name}, `segment`"] = [*segment, *(["-m", model] if model else [])]
        # The extra round fills the caches: jieba's own, and Python's bytecode.
        costs = dict(zip(commands, best_of(list(commands.values()), repeats + 1), strict=True))
    print("\n| New process | Seconds | Share of jieba's time | Peak memory, MB |")
    print("|---|--:|--:|--:|")
    for name, cost in costs.items():
        share = cost.seconds / costs["jieba"].seconds
        print(f"| {name} | {cost.seconds:.3f} | {share:.2f} | {cost.peak_megabytes:.0f} |")


def main() -> None:
    options = parser(__doc__, repeats=5, several_models=True)
    options.add_argument("--characters", type=float, default=4e6, help="about so many, at most")
    args = options.parse_args()
    models = {Path(model).name: model for model in args.model or []} or {"crfseg": None}
    throughput(models, thinned(held_out_lines(args.text), args.characters), args.repeats)
    start_up(models, args.repeats)


if __name__ == "__main__":
    main()
