"""A comparison as one HTML page, which loads nothing and runs no script."""

import math
from dataclasses import dataclass
from importlib.resources import files
from itertools import islice

import jinja2

from crfseg.evaluation import analysis
from crfseg.evaluation.comparison import SIGNIFICANCE, Comparison, System, compact
from crfseg.evaluation.errors import TOP
from crfseg.scoring.scores import percent
from crfseg.support.atomic import atomic_text, check_outputs
from crfseg.support.paths import StrPath

MAX_SENTENCES = 500


@dataclass(frozen=True)
class Axis:
    """A range that starts and ends on a tick."""

    ticks: list[float]
    logarithmic: bool = False

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        scale = math.log10 if self.logarithmic else float
        low, high = scale(self.ticks[0]), scale(self.ticks[-1])
        return (scale(value) - low) / (high - low)


def write_page(comparison: Comparison, path: StrPath, max_sentences: int = MAX_SENTENCES) -> None:
    """Write the page, with the first `max_sentences` on which the systems differ.

    For a single system, those are the ones with errors. With 0, the page quotes no text at all.
    """
    check_outputs([path], comparison.sources)
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"percent": percent, "compact": compact}
    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    disagreements = analysis.disagreements(comparison)
    shown = list(islice(disagreements, max_sentences))
    page = environment.from_string(source).render(
        comparison=comparison,
        systems=comparison.systems,
        significance=SIGNIFICANCE,
        accuracy_axis=_accuracy_axis(comparison.systems),
        speed_axis=_speed_axis(comparison.systems),
        by_length=analysis.errors_by_length(comparison),
        by_frequency=analysis.errors_by_frequency(comparison),
        has_counts=analysis.has_counts(comparison),
        shared=analysis.shared_errors(comparison, TOP if max_sentences else 0),
        disagreements=shown,
        not_shown=sum(1 for _ in disagreements),
    )
    with atomic_text(path) as stream:
        stream.write(page)


def _accuracy_axis(systems: list[System]) -> Axis:
    values = [100 * f1 for e in systems for f1 in (e.score.f1, *(e.intervals["f1"] or ()))]
    low, high = min(values), max(values)
    step = next(step for step in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20) if high - low <= 5 * step)
    last = max(math.ceil(high / step), 1)
    first = min(math.floor(low / step), last - 1)
    return Axis([round(step * tick, 1) for tick in range(first, last + 1)])


def _speed_axis(systems: list[System]) -> Axis | None:
    powers = [math.log10(e.characters_per_second) for e in systems if e.characters_per_second]
    if not powers:
        return None
    decades = range(math.floor(min(powers) - 0.05), math.ceil(max(powers) + 0.05) + 1)
    steps = (1, 2, 5) if len(decades) <= 3 else (1,)
    ticks = [step * 10.0**power for power in decades[:-1] for step in steps]
    return Axis([*ticks, 10.0 ** decades[-1]], logarithmic=True)
