"""The strongest features of each template, as a table to read."""

from collections.abc import Iterator

import numpy as np

from crfseg.features.templates import FeatureTemplate
from crfseg.lattice.labels import LABELS
from crfseg.support.atomic import atomic_text
from crfseg.support.paths import StrPath
from crfseg.training.compiler import Fit


def write_strongest(fit: Fit, path: StrPath, count: int) -> None:
    """Write tab-separated rows: a feature, the label that it favours, and its four weights."""
    with atomic_text(path) as stream:
        stream.writelines("\t".join(row) + "\n" for row in _rows(fit, count))


def _rows(fit: Fit, count: int) -> Iterator[list[str]]:
    yield ["feature", "favours", *LABELS]
    in_order = sorted(fit.lanes, key=lambda each: _order(each[0].template))
    for column, lanes in in_order:
        before, alone, after = lanes.T
        weights = np.stack([before, np.zeros_like(alone), after, before + alone + after], axis=1)
        weights -= weights.mean(axis=1, keepdims=True)  # only their differences count
        strength = np.ptp(weights, axis=1)
        for row in np.argsort(-strength, kind="stable")[: min(count, np.count_nonzero(strength))]:
            # With its template in front, no spreadsheet takes a feature for a formula.
            name = f"{column.template}={column.attributes.names[row]}"
            yield [name, LABELS[weights[row].argmax()], *(f"{each:.3f}" for each in weights[row])]


def _order(template: FeatureTemplate) -> tuple[str, int, tuple[int, ...]]:
    return template.source_name, len(template.offsets), template.offsets
