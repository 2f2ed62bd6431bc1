"""`crfseg segment` in each output format, beside the same job written with rjieba."""

import sys
import tempfile
from pathlib import Path

from processes import CRFSEG, best_of, parser, write_text

from crfseg.pipeline.outputs import OUTPUT_FORMATS

PEER = Path(__file__).with_name("rjieba_segment.py")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--size", type=float, default=20, help="in MB")
    args = options.parse_args()
    print("| Format | crfseg, s | rjieba, s | Ratio | Ratio of CPU time |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        text, output = Path(folder, "text"), Path(folder, "output")
        write_text(args.text, args.size, text)
        model = ["-m", args.model] if args.model else []
        for name in OUTPUT_FORMATS:
            commands = [
                [*CRFSEG, "segment", text, "-o", output, "--format", name, *model],
                [sys.executable, PEER, text, output, name],
            ]
            ours, peer = best_of(commands, args.repeats)
            print(
                f"| `{name}` | {ours.seconds:.2f} | {peer.seconds:.2f} "
                f"| {peer.seconds / ours.seconds:.1f} "
                f"| {peer.cpu_seconds / ours.cpu_seconds:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
