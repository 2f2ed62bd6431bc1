"""Where runs are built and scored, each once."""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from crfseg.errors import CrfsegError
from crfseg.recipes.runs import Input, Run, Test, content_key
from crfseg.scoring.scores import score
from crfseg.scoring.sentences import numbered
from crfseg.support.atomic import atomic_text
from crfseg.support.locks import locked_folder


class Store:
    """A folder for each run, named by its key. A run is finished once its record is there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def output(self, run: Run) -> Path:
        return self.folder / f"{run.kind_name}-{run.key}" / "output"

    def locked(self, run: Run) -> AbstractContextManager[None]:
        return locked_folder(self.output(run).parent)

    def figures(self, run: Run) -> dict[str, Any] | None:
        """What building the run cost and returned, or None if it is not finished."""
        record = _load(self._record(run))
        if not record or (record["output"] and not self.output(run).exists()):
            return None
        # A run that was deleted and built again may have come out otherwise.
        for then, now in zip(record["made_from"], self._made_from(run), strict=True):
            if now not in (then, None):
                return None
        return dict(record["figures"])

    def scores(self, run: Run, test: Test) -> dict[str, Any] | None:
        return _load(self._record(run, test))

    def build(self, run: Run) -> None:
        output = self.output(run)
        if self._record(run).exists():  # outdated, so there is nothing to resume
            self._clear(run)
        started, cpu_started = time.perf_counter(), _cpu_seconds()
        with _unedited(run.inputs(), lambda: self._clear(run)):
            figures = run.bind(self.output).build(output)
        costs = {
            "seconds": round(time.perf_counter() - started, 2),
            "cpu_seconds": round(_cpu_seconds() - cpu_started, 2),
            "megabytes": round(_size(output) / 1e6, 3),
        }
        record = {
            "figures": {**costs, **(figures or {})},
            "output": content_key(output) if output.exists() else None,
            "made_from": self._made_from(run),
        }
        for stale in output.parent.glob("score-*.json"):
            stale.unlink()
        save(self._record(run), record)

    def score(self, run: Run, test: Test) -> None:
        with _unedited(run.inputs() + test.inputs()):
            gold = [words for _, words in numbered(test.gold.path, test.name)]
            system = run.bind(self.output).segment(self.output(run), gold)
            result = score(gold, system, test.words.path if test.words else None)
        save(self._record(run, test), result.as_dict())

    def _made_from(self, run: Run) -> list[str | None]:
        return [(_load(self._record(need)) or {}).get("output") for need in run.needs()]

    def _record(self, run: Run, test: Test | None = None) -> Path:
        return self.output(run).with_name(f"score-{test.key}.json" if test else "run.json")

    def _clear(self, run: Run) -> None:
        """Remove the output with its checkpoints, which are named after it."""
        for path in self.output(run).parent.glob("output*"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        self._record(run).unlink(missing_ok=True)


@contextmanager
def _unedited(inputs: list[Input], discard: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Fail if an input is not, throughout the block, what its key says."""

    def refuse(edited: list[Input]) -> None:
        if edited:
            raise CrfsegError(f"{edited[0].path} changed while the experiment ran: run it again")

    stamps = {each: each.stamp() for each in inputs}
    refuse([each for each in inputs if each.has_changed()])
    try:
        yield
    finally:  # also after a failure, which the edit may have caused
        if edited := [each for each in inputs if each.stamp() != stamps[each]]:
            discard()
        refuse(edited)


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
