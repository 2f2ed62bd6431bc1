"""Time and peak memory of the streaming commands as their input grows, and the gain from jobs."""

import os
import tempfile
from pathlib import Path

from processes import CRFSEG, measure, parser, write_text


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sizes", nargs="+", type=float, default=[10, 100], help="in MB")
    options.add_argument("--jobs", type=int, default=2)
    options.add_argument("--skip", nargs="+", default=[], choices=["score", "extract-features"])
    args = options.parse_args()
    print("| Command | Text, MB | Seconds | CPU seconds | MB/s | Peak memory, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    gains = []
    with tempfile.TemporaryDirectory() as folder:
        text, words = Path(folder, "text"), Path(folder, "words")
        segment = ["segment", text, "-o", words, *(["-m", args.model] if args.model else [])]
        parallel = f"segment --jobs {args.jobs}"
        commands = {
            "segment": segment,
            parallel: [*segment, "--jobs", str(args.jobs)],
            "score": ["score", words, words],
            # Features take some fifty times the room of their text.
            "extract-features": ["extract-features", words, "-o", os.devnull],
        }
        for size in args.sizes:
            write_text(args.text, size, text)
            seconds = {}
            for name, command in commands.items():
                if name in args.skip:
                    continue
                cost = min(measure([*CRFSEG, *command]) for _ in range(args.repeats))
                seconds[name] = cost.seconds
                print(
                    f"| `{name}` | {size:,g} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} "
                    f"| {size / cost.seconds:.1f} | {cost.peak_megabytes:.0f} |",
                    flush=True,
                )
            gains.append(f"{seconds['segment'] / seconds[parallel]:.2f} at {size:,g} MB")
    print(f"\nSpeed of {args.jobs} jobs over one: {', '.join(gains)}.")


if __name__ == "__main__":
    main()
