"""The results of runs, each alone and averaged over seeds."""

import re
import statistics
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from crfseg.recipes.runs import Run
from crfseg.scoring.scores import RATES


@dataclass(frozen=True)
class Result:
    """The outcome of one run. Rates, the paper's too, are fractions."""

    label: str
    kind: str
    key: str
    finished: bool
    settings: dict[str, Any]
    tags: dict[str, Any]
    figures: dict[str, float]
    scores: dict[str, dict[str, Any]]
    paper: dict[str, dict[str, float]]

    def value(self, column: str, test: str | None = None) -> Any:
        """A column's value, or None if this run has none."""
        if column in RATES:
            return self.scores.get(test or "", {}).get(column)
        values = {"label": self.label, "kind": self.kind} | self.settings | self.tags
        return (values | self.figures).get(column)


@dataclass(frozen=True)
class Group:
    """The results, by name, of runs that differ only in their seeds. Most groups hold one."""

    results: dict[str, Result]

    @property
    def label(self) -> str:
        """One label for the group: `seed 1` and `seed 2` make `seed {1,2}`."""
        labels = list(dict.fromkeys(result.label for result in self.results.values()))
        parts = [re.split(r"(\d+)", label) for label in labels]
        if any(each[::2] != parts[0][::2] for each in parts):
            return ", ".join(labels)
        places = (list(dict.fromkeys(place)) for place in zip(*parts, strict=True))
        return "".join(f"{{{','.join(place)}}}" if place[1:] else place[0] for place in places)

    def value(self, column: str, test: str | None = None) -> Any:
        """The mean of what was measured, or else the first run's value."""
        if column == "label":
            return self.label
        values = self._values(column, test)
        return statistics.mean(values) if self._is_sample(column, test) else [*values, None][0]

    def deviation(self, column: str, test: str | None = None) -> float | None:
        """The sample standard deviation, if several runs measured the column."""
        return (
            statistics.stdev(self._values(column, test)) if self._is_sample(column, test) else None
        )

    def paper(self, column: str, test: str | None) -> float | None:
        published = (each.paper.get(test or "", {}).get(column) for each in self.results.values())
        return next((rate for rate in published if rate is not None), None)

    def as_dict(self) -> dict[str, Any]:
        def summary(column: str, test: str | None = None) -> dict[str, float | None]:
            return {"mean": self.value(column, test), "deviation": self.deviation(column, test)}

        results = self.results.values()
        return {
            "runs": list(self.results),
            "figures": {name: summary(name) for each in results for name in each.figures},
            "scores": {
                test: {rate: summary(rate, test) for rate in RATES if rate in scores}
                for each in results
                for test, scores in each.scores.items()
            },
        }

    def _values(self, column: str, test: str | None) -> list[Any]:
        values = (result.value(column, test) for result in self.results.values())
        return [value for value in values if value is not None]

    def _is_sample(self, column: str, test: str | None) -> bool:
        measured = column in RATES or any(column in each.figures for each in self.results.values())
        return measured and len(self._values(column, test)) > 1


def over_seeds(
    runs: Sequence[Run], results: Mapping[str, Result], shown: Collection[str | None] = ()
) -> list[Group]:
    """The runs in groups, in order. Where `seed` is among the `shown` columns, each is alone."""
    groups: dict[object, dict[str, Result]] = defaultdict(dict)
    seen: set[tuple[object, str]] = set()
    for run in runs:
        group = run.group, *(test.name for test in run.tests)
        # The same run under another name is no further sample.
        alone = "seed" in shown or (group, run.key) in seen
        groups[run.name if alone else group][run.name] = results[run.name]
        seen.add((group, run.key))
    return list(map(Group, groups.values()))
