"""Time and peak memory of the streaming commands as their input grows, and the gain from jobs."""

import os
import re
import tempfile
from pathlib import Path

from processes import CRFSEG, best_of, parser, write_tables, write_text

from crfseg import segment_files


def commands(text: Path, model: str | None) -> dict[str, list[str | Path]]:
    words, output = text.with_stem("words"), text.with_stem("output")
    segment = ["segment", *(["-m", model] if model else [])]
    by_name = {"segment": [*segment, text, "-o", output]}
    for flags in ("--tags", "--format jsonl --confidence"):
        by_name[f"segment {flags}"] = [*segment, text, "-o", output, *flags.split()]
    for table in write_tables(text):
        column = [table, "-o", table.with_stem("output"), "--column", "text"]
        by_name[f"segment {table.name} --column text"] = [*segment, *column]
    return by_name | {
        "score": ["score", words, words],
        # Features take some fifty times the room of their text.
        "extract-features": ["extract-features", words, "-o", os.devnull],
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sizes", nargs="+", type=float, default=[10, 100], help="in MB")
    options.add_argument("--jobs", type=int, default=2)
    options.add_argument("--only", metavar="PATTERN", default="", help="just the matching commands")
    args = options.parse_args()
    print(
        "| Command | Text, MB | Seconds | CPU seconds | MB/s | Peak memory, MB | Gain from jobs |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for size in args.sizes:
            text = Path(folder, "text.txt")
            write_text(args.text, size, text)
            segment_files(args.model, text, text.with_stem("words"))
            for name, command in commands(text, args.model).items():
                if not re.search(args.only, name):
                    continue
                runs = {name: [*CRFSEG, *command]}
                if command[0] == "segment":
                    runs[f"{name} --jobs {args.jobs}"] = [*runs[name], "--jobs", str(args.jobs)]
                costs = best_of(list(runs.values()), args.repeats)
                for run, cost in zip(runs, costs, strict=True):
                    gain = "" if run == name else f"{costs[0].seconds / cost.seconds:.2f}"
                    print(
                        f"| `{run}` | {size:,g} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} "
                        f"| {size / cost.seconds:.1f} | {cost.peak_megabytes:.0f} | {gain} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
