"""An experiment's results as plots."""

import warnings
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crfseg.corpus.atomic import atomic_bytes
from crfseg.evaluation.experiment.recipe import spell
from crfseg.evaluation.experiment.schema import Plot
from crfseg.evaluation.experiment.tables import Result, heading
from crfseg.scoring.scores import RATES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Series = dict[str, list[tuple[Any, float]]]

STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "text.parse_math": False,
    "svg.fonttype": "none",  # the reader's fonts draw the text, Chinese included
    "svg.hashsalt": "crfseg",  # the same results give the same file
}


def draw(plot: Plot, results: list[Result], folder: Path) -> None:
    """Write the plot as an SVG file, leaving out the runs that lack one of its values."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    series: Series = defaultdict(list)
    for result in results:
        x, y = (_value(result, column, plot.test) for column in (plot.x, plot.y))
        if x is not None and isinstance(y, int | float):
            name = spell(result.value(plot.series, plot.test)) if plot.series else ""
            series[name].append((x, y))
    numeric = all(isinstance(x, int | float) for points in series.values() for x, _ in points)
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no glyph is embedded
        figure = Figure(figsize=(6.4, 4), layout="constrained")
        axes = figure.subplots()
        if numeric and not plot.bars:
            for name, points in series.items():
                axes.plot(*zip(*sorted(points), strict=True), marker="o", label=name)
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


def _value(result: Result, column: str, test: str | None) -> Any:
    value = result.value(column, test)
    return 100 * value if column in RATES and value is not None else value


def _bars(axes: "Axes", series: Series, from_zero: bool) -> None:
    groups = list(dict.fromkeys(spell(x) for points in series.values() for x, _ in points))
    width = 0.8 / len(series) if series else 0
    for number, (name, points) in enumerate(series.items()):
        places = [groups.index(spell(x)) + width * (number + 0.5) - 0.4 for x, _ in points]
        heights = [y for _, y in points]
        if from_zero:
            axes.bar_label(axes.bar(places, heights, width, label=name), fmt="%.4g", fontsize=8)
        else:  # rates differ by too little to show on bars, which must start at zero
            axes.plot(places, heights, "o", label=name)
    slanted = sum(map(len, groups)) > 50
    axes.set_xticks(
        range(len(groups)), groups, rotation=40 * slanted, ha="right" if slanted else "center"
    )
