"""A new process from its start to its first result, beside rjieba and jieba."""

import os
import sys
import tempfile
from pathlib import Path

from processes import best_of, parser

FIRST_TEXT = "我们喜欢学习"
PEERS = {"rjieba": "rjieba.cut", "jieba": "jieba.setLogLevel(40); jieba.lcut"}


def main() -> None:
    options = parser(__doc__, repeats=10)
    options.add_argument("--against", metavar="PYTHON", help="that of another install of crfseg")
    args = options.parse_args()
    pythons = {"": sys.executable} | ({", the other install": args.against} if args.against else {})
    commands: dict[str, list[str | Path]] = {}
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text")
        text.write_text(FIRST_TEXT, encoding="utf-8")
        cut = f"import crfseg; crfseg.Segmenter({args.model!r}).cut({FIRST_TEXT!r})"
        segment = ["segment", text, "-o", os.devnull, *(["-m", args.model] if args.model else [])]
        for which, python in pythons.items():  # -P keeps the working folder's crfseg out
            commands[f"`cut`{which}"] = [python, "-P", "-c", cut]
            commands[f"`crfseg segment`{which}"] = [python, "-P", "-m", "crfseg", *segment]
        for peer, call in PEERS.items():
            script = f"import {peer}; {call}({FIRST_TEXT!r})"
            commands[peer] = [sys.executable, "-W", "ignore", "-c", script]
        # The extra round fills the caches: jieba's own, and Python's bytecode.
        costs = best_of(list(commands.values()), args.repeats + 1)
    print("| New process | Seconds | Peak memory, MB |\n|---|--:|--:|")
    for name, cost in zip(commands, costs, strict=True):
        print(f"| {name} | {cost.seconds:.3f} | {cost.peak_megabytes:.0f} |")


if __name__ == "__main__":
    main()
