"""Timing whole commands on files of a chosen size."""

import argparse
import os
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from crfseg.corpus.files import read_lines

CRFSEG = [sys.executable, "-m", "crfseg"]
DATA = Path(os.environ.get("CRFSEG_DATA", "corpora"))
MEGABYTE = 10**6
ROW_GROUP = 50_000

# A child's peak memory starts from its parent's, so a bare interpreter stands in between.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str


def measure(command: list[str | Path]) -> Cost:
    launched = [sys.executable, "-S", "-c", LAUNCHER, *command]
    # An installed package has its bytecode, so a process must be free to keep some.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    printed = subprocess.check_output(launched, env=environment, encoding="utf-8")
    output, _, figures = printed.rstrip().rpartition("\n")
    seconds, cpu_seconds, peak = map(float, figures.split())
    peak *= 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, cpu_seconds, peak / MEGABYTE, output)


def best_of(commands: list[list[str | Path]], repeats: int) -> list[Cost]:
    """Each command's fastest run. The commands take turns."""
    rounds = [list(map(measure, commands)) for _ in range(repeats)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def parser(
    description: str, repeats: int = 1, several_models: bool = False
) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    action = "append" if several_models else "store"
    options.add_argument("-m", "--model", action=action, help="default: the bundled model")
    options.add_argument("--text", nargs="+", type=Path, default=sorted(DATA.glob("raw/*.xz")))
    options.add_argument("--repeats", type=int, default=repeats, help="the best run counts")
    return options


def write_text(sources: list[Path], megabytes: float, path: Path) -> None:
    """Lines from each source in turn, starting a source again when it ends."""
    if not sources:
        sys.exit("no text: set CRFSEG_DATA or give --text")
    readers = {source: read_lines(source) for source in sources}
    with path.open("wb") as output:
        for source in cycle(sources):
            lines = list(islice(readers[source], 100))
            if not lines:
                readers[source] = read_lines(source)
            output.write("".join(f"{line}\n" for line in lines).encode())
            if output.tell() >= megabytes * MEGABYTE:
                return


def write_tables(text: Path) -> list[Path]:
    """A CSV, a JSON Lines and a Parquet file beside `text`, with the columns "id" and "text"."""
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet as pq

    paths = [text.with_suffix(suffix) for suffix in (".csv", ".jsonl", ".parquet")]
    schema = pa.schema({"id": pa.int64(), "text": pa.string()})
    rows = ({"id": number, "text": line} for number, line in enumerate(read_lines(text)))
    with (
        pa.csv.CSVWriter(paths[0], schema) as csv,
        paths[1].open("wb") as json_lines,
        pq.ParquetWriter(paths[2], schema) as parquet,
    ):
        while batch := list(islice(rows, ROW_GROUP)):
            table = pa.Table.from_pylist(batch, schema)
            csv.write(table)
            json_lines.write(msgspec.json.Encoder().encode_lines(batch))
            parquet.write(table)
    return paths
