"""The training algorithms and their parameters, which CRFsuite does not check itself."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from crfseg.errors import CrfsegError
from crfseg.jobs.options import converted

Value = int | float | str | bool
Algorithm = Literal["pa", "ap", "arow", "lbfgs", "l2sgd", "adagrad"]

_COUNT = Annotated[int, Meta(ge=1, le=10**6)]
_NON_NEGATIVE = Annotated[float, Meta(ge=0, le=1e9)]
_POSITIVE = Annotated[float, Meta(ge=1e-9, le=1e9)]

_LineSearch = Literal["MoreThuente", "Backtracking", "StrongBacktracking"]
_LINE_SEARCHES = {name.lower(): name for name in get_args(_LineSearch)}

_FEATURES: dict[str, Any] = {
    "feature.minfreq": Annotated[float, Meta(le=1e9)],
    "feature.possible_states": bool,
    "feature.possible_transitions": bool,
}
ALGORITHMS: dict[str, dict[str, Any]] = {
    "pa": {
        "type": Annotated[int, Meta(ge=0, le=2)],
        "c": _POSITIVE,
        "error_sensitive": bool,
        "averaging": bool,
        "epsilon": _NON_NEGATIVE,
    },
    "ap": {"epsilon": _NON_NEGATIVE},
    "arow": {"variance": _POSITIVE, "gamma": _POSITIVE, "epsilon": _NON_NEGATIVE},
    "lbfgs": {
        "c1": _NON_NEGATIVE,
        "c2": _NON_NEGATIVE,
        "num_memories": Annotated[int, Meta(ge=1, le=100)],
        "epsilon": _NON_NEGATIVE,
        "period": _COUNT,
        "delta": _NON_NEGATIVE,
        "linesearch": _LineSearch,
        "max_linesearch": _COUNT,
    },
    "l2sgd": {
        "c2": _POSITIVE,
        "period": _COUNT,
        "delta": _NON_NEGATIVE,
        "calibration.eta": _POSITIVE,
        "calibration.rate": Annotated[float, Meta(ge=1.01, le=1e3)],
        "calibration.samples": _COUNT,
        "calibration.candidates": _COUNT,
        "calibration.max_trials": _COUNT,
    },
    "adagrad": {
        "rate": Annotated[float, Meta(ge=1e-6, le=100)],
        # A gap holds a push of under 16 nats.
        "margin": Annotated[float, Meta(ge=0, le=15)],
        "damping": _POSITIVE,
    },
}
_ITERATIONS = {"pa": 30, "ap": 30, "arow": 30, "lbfgs": 200, "l2sgd": 50, "adagrad": 10}
_ADAGRAD_DEFAULTS: dict[str, Value] = {"rate": 1.5, "margin": 4.0, "damping": 10.0}
_CRFSUITE_DEFAULTS: dict[str, Value] = {
    # CRFsuite compares this with the sum of a feature's values, which for a vector can be negative.
    "feature.minfreq": -1e30,
    "feature.possible_states": True,
    "feature.possible_transitions": True,
}


def checked_parameters(algo: str, params: Mapping[str, Value] | None = None) -> dict[str, Value]:
    """The given parameters, typed, over crfseg's defaults."""
    common, defaults = (
        ({}, _ADAGRAD_DEFAULTS) if algo == "adagrad" else (_FEATURES, _CRFSUITE_DEFAULTS)
    )
    allowed = {"max_iterations": _COUNT, **common, **ALGORITHMS[algo]}
    checked = {"max_iterations": _ITERATIONS[algo], **defaults}
    for name, given in (params or {}).items():
        if name not in allowed:
            raise CrfsegError(f"{algo} has no parameter {name!r}; it has {', '.join(allowed)}")
        spelt = _LINE_SEARCHES.get(str(given).lower(), given)
        checked[name] = converted(name, spelt, allowed[name], from_text=True)
    return checked
