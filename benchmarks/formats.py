"""`crfseg segment` in each format and on tables, and `count`, beside the same jobs with rjieba."""

import sys
import tempfile
from pathlib import Path

from processes import CRFSEG, best_of, parser, write_tables, write_text

from crfseg.pipeline.outputs import OUTPUT_FORMATS

PEER = Path(__file__).with_name("rjieba_segment.py")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--size", type=float, default=20, help="in MB")
    options.add_argument("--tables", action="store_true", help="time only the tables")
    args = options.parse_args()
    print("| Input | Command | crfseg, s | rjieba, s | Ratio | Ratio of CPU time |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        write_text(args.text, args.size, text)
        model = ["-m", args.model] if args.model else []
        jobs = [
            *((text, f"segment --format {name}", name) for name in OUTPUT_FORMATS),
            (text, "segment --format jsonl --confidence", "jsonl"),  # the peer has no confidences
            (text, "segment --granularity coarse", "words"),
            (text, "segment --tags", "tags"),
            (text, "segment --terms", "terms"),
            (text, "count", "count"),
        ]
        tables = [(table, "segment --column text", "column") for table in write_tables(text)]
        for source, flags, peer_job in tables if args.tables else jobs + tables:
            output = source.with_stem("output")
            target = [] if flags == "count" else ["-o", output]
            commands = [
                [*CRFSEG, *flags.split(), source, *target, *model],
                [sys.executable, PEER, source, output, peer_job],
            ]
            ours, peer = best_of(commands, args.repeats)
            print(
                f"| {source.suffix} | `{flags}` | {ours.seconds:.2f} | {peer.seconds:.2f} "
                f"| {peer.seconds / ours.seconds:.1f} "
                f"| {peer.cpu_seconds / ours.cpu_seconds:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
