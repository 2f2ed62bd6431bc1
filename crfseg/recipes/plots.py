"""An experiment's results as plots."""

import warnings
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from crfseg.recipes.recipe import spell
from crfseg.recipes.results import Group
from crfseg.recipes.schema import PlotEntry
from crfseg.recipes.tables import heading
from crfseg.scoring.scores import RATES
from crfseg.support.atomic import atomic_bytes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Point(NamedTuple):
    """One run's values, or the means of a group's with the standard deviation of `y`."""

    x: Any
    y: float
    deviation: float


Series = dict[str, list[Point]]

STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "text.parse_math": False,
    "svg.fonttype": "none",  # the reader's fonts draw the text, Chinese included
    "svg.hashsalt": "crfseg",  # the same results give the same file
}


def draw(plot: PlotEntry, groups: list[Group], folder: Path) -> None:
    """Write the plot as an SVG file, leaving out the runs that lack one of its values."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    series: Series = defaultdict(list)
    for group in groups:
        if point := _point(group, plot):
            series[spell(group.value(plot.series, plot.test)) if plot.series else ""].append(point)
    numeric = all(isinstance(x, int | float) for points in series.values() for x, *_ in points)
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no glyph is embedded
        figure = Figure(figsize=(6.4, 4), layout="constrained")
        axes = figure.subplots()
        if numeric and not plot.bars:
            _lines(axes, series)
        else:
            _bars(axes, series, from_zero=plot.y not in RATES)
        if plot.log_y and series:
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:g}")
            axes.yaxis.set_minor_formatter("")
        axes.set_title(plot.title)
        axes.set_xlabel(plot.x_label or ("" if plot.x == "label" else heading(plot.x)))
        axes.set_ylabel(plot.y_label or heading(plot.y))
        axes.grid(axis="y", alpha=0.3)
        if plot.series and series:
            figure.legend(frameon=False, loc="outside right upper")
        with atomic_bytes(folder / f"{plot.name}.svg") as stream:
            figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})


def _point(group: Group, plot: PlotEntry) -> Point | None:
    x, y = (group.value(column, plot.test) for column in (plot.x, plot.y))
    if x is None or not isinstance(y, int | float):
        return None
    scale = 100 if plot.y in RATES else 1
    deviation = group.deviation(plot.y, plot.test) or 0
    return Point(100 * x if plot.x in RATES else x, scale * y, scale * deviation)


def _lines(axes: "Axes", series: Series) -> None:
    for name, points in series.items():
        x, y, deviation = np.array(sorted(points)).T
        (line,) = axes.plot(x, y, marker="o", label=name)
        if deviation.any():
            band = y - deviation, y + deviation
            axes.fill_between(x, *band, color=line.get_color(), alpha=0.2, linewidth=0)
            if len(points) == 1:  # whose band has no width
                axes.vlines(x, *band, color=line.get_color())


def _bars(axes: "Axes", series: Series, from_zero: bool) -> None:
    groups = list(dict.fromkeys(spell(x) for points in series.values() for x, *_ in points))
    width = 0.8 / len(series) if series else 0
    for number, (name, points) in enumerate(series.items()):
        labels, heights, deviations = zip(*points, strict=True)
        places = [groups.index(spell(x)) + width * (number + 0.5) - 0.4 for x in labels]
        errors = deviations if any(deviations) else None
        if from_zero:
            bars = axes.bar(places, heights, width, yerr=errors, label=name)
            axes.bar_label(bars, fmt="%.4g", fontsize=8)
        else:  # rates differ by too little to show on bars, which must start at zero
            axes.errorbar(places, heights, errors, fmt="o", label=name)
    slanted = sum(map(len, groups)) > 50
    axes.set_xticks(
        range(len(groups)), groups, rotation=40 * slanted, ha="right" if slanted else "center"
    )
