"""Time and peak memory of the streaming commands as their input grows, and the gain from jobs."""

import os
import tempfile
from pathlib import Path

from processes import CRFSEG, best_of, parser, write_tables, write_text


def commands(text: Path, model: str | None) -> dict[str, list[str | Path]]:
    words, output = text.with_stem("words"), text.with_stem("output")
    segment = ["segment", *(["-m", model] if model else [])]
    by_name = {"segment": [*segment, text, "-o", words]}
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
    options.add_argument("--skip", nargs="+", default=[], choices=["score", "extract-features"])
    options.add_argument("--tables", action="store_true", help="time only the tables")
    args = options.parse_args()
    print(
        "| Command | Text, MB | Seconds | CPU seconds | MB/s | Peak memory, MB | Gain from jobs |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for size in args.sizes:
            text = Path(folder, "text.txt")
            write_text(args.text, size, text)
            for name, command in commands(text, args.model).items():
                if name in args.skip or (args.tables and "--column" not in name):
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
