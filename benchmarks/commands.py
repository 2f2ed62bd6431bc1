"""Time and peak memory of the commands that learn, on some text and on ten times as much."""

import shutil
import tempfile
from pathlib import Path

from processes import CRFSEG, measure, parser
from timing import held_out_lines, thinned

from crfseg import Segmenter
from crfseg.pipeline import segment_files

COMMANDS = ("train", "train --algo pa", "learn", "adapt", "teach")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--characters", type=float, default=3e4, help="of the smaller text")
    options.add_argument("--only", nargs="+", choices=COMMANDS, default=COMMANDS)
    args = options.parse_args()
    lines = held_out_lines(args.text)
    model = ["-m", args.model] if args.model else []
    print("| Command | Characters | Seconds | CPU seconds | Peak memory, MB |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        raw, words, outputs = (Path(folder, name) for name in ("raw", "words", "outputs"))
        arguments = {
            "train": [words],
            "train --algo pa": [words],
            "learn": [raw],
            "adapt": [raw, *model],
            "teach": [words, *model],
        }
        for name in args.only:
            for size in (args.characters, 10 * args.characters):
                sample = thinned(lines, size)
                raw.write_text("\n".join(sample), encoding="utf-8")
                segment_files(Segmenter(args.model), raw, words)
                costs = []
                for _ in range(args.repeats):
                    outputs.mkdir()  # anew each time, or `learn` would resume
                    command = [*name.split(), *arguments[name], "-o", outputs / "result"]
                    costs.append(measure([*CRFSEG, *command]))
                    shutil.rmtree(outputs)
                cost = min(costs)
                print(
                    f"| `{name}` | {sum(map(len, sample)):,} | {cost.seconds:.1f} "
                    f"| {cost.cpu_seconds:.1f} | {cost.peak_megabytes:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
