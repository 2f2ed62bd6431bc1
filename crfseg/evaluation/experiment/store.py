"""Where runs are built and scored, each once."""

import json
import os
import time
from pathlib import Path
from typing import Any

from crfseg.corpus.atomic import atomic_text
from crfseg.evaluation.experiment.runs import Run, Test
from crfseg.scoring.scores import score
from crfseg.scoring.sentences import numbered
from crfseg.version import __version__


class Store:
    """A folder for each run, named by its key. A run is finished once its record is there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def output(self, run: Run) -> Path:
        return self.folder / f"{run.kind_name}-{run.key}" / "output"

    def figures(self, run: Run) -> dict[str, Any] | None:
        """What building the run cost and returned, or None if it is not finished."""
        figures = _load(self._record(run))
        if figures and figures.pop("wrote_output") and not self.output(run).exists():
            return None
        return figures

    def scores(self, run: Run, test: Test) -> dict[str, Any] | None:
        return _load(self._record(run, test))

    def build(self, run: Run) -> None:
        output = self.output(run)
        output.parent.mkdir(parents=True, exist_ok=True)
        for stale in [self._record(run), *output.parent.glob("score-*.json")]:
            stale.unlink(missing_ok=True)
        started, cpu_started = time.perf_counter(), _cpu_seconds()
        figures = run.bind(self.output).build(output)
        costs = {
            "seconds": round(time.perf_counter() - started, 2),
            "cpu_seconds": round(_cpu_seconds() - cpu_started, 2),
            "megabytes": round(_size(output) / 1e6, 3),
        }
        save(self._record(run), {**costs, **(figures or {}), "wrote_output": output.exists()})

    def score(self, run: Run, test: Test) -> None:
        gold = [words for _, words in numbered(test.gold.path, test.name)]
        system = run.bind(self.output).segment(self.output(run), gold)
        words = test.words.path if test.words else None
        save(self._record(run, test), score(gold, system, words).as_dict())

    def _record(self, run: Run, test: Test | None = None) -> Path:
        # Another release may segment differently with the same model.
        name = f"score-{test.key}-{__version__}.json" if test else "run.json"
        return self.output(run).with_name(name)


def save(path: Path, record: dict[str, Any]) -> None:
    with atomic_text(path) as stream:
        stream.write(json.dumps(record, indent=2, ensure_ascii=False) + "\n")


def _load(path: Path) -> dict[str, Any] | None:
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return record


def _cpu_seconds() -> float:
    return sum(os.times()[:4])  # user and system time, of this process and of its children


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())
