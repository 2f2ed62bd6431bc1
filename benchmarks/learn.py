"""Time and peak memory of each stage of `crfseg learn`.

python benchmarks/learn.py RAW... -o DIR [OPTIONS]    # prints JSON; DIR should be new
"""

import json
import sys
import time
from pathlib import Path

import psutil

from cluster_tools import Representations
from cluster_tools.folder import MANIFEST


def main(arguments: list[str]) -> None:
    path = Path(arguments[arguments.index("-o") + 1])
    started = time.perf_counter()
    process = psutil.Popen([sys.executable, "-m", "crfseg", "learn", *arguments], stdout=sys.stderr)
    peaks: dict[str, int] = {}
    while process.poll() is None:
        stage = "counts-1"
        if (path / MANIFEST).exists():
            stage = [*Representations.open_unfinished(path).unfinished, ""][0]
        peaks[stage] = max(peaks.get(stage, 0), process.memory_info().rss)
        cpu = process.cpu_times()
        time.sleep(0.2)
    if process.returncode:
        sys.exit(process.returncode)
    folder = Representations.open(path)
    stages = {
        name: {
            "chunks": stage.chunks,
            "settings": stage.settings,
            "seconds": stage.seconds,
            "cpu_seconds": stage.cpu_seconds,
            "peak_mb": peaks.get(name, 0) // 10**6,
        }
        for name, stage in folder.stages.items()
    }
    report = {
        "characters": folder.characters,
        "seconds": round(time.perf_counter() - started),
        "cpu_seconds": round(cpu.user + cpu.system),
        "peak_mb": max(peaks.values()) // 10**6,
        "stages": stages,
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main(sys.argv[1:])
