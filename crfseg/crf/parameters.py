"""CRFsuite's algorithms and their parameters, which it does not check itself."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from crfseg.errors import CrfsegError

Value = int | float | str | bool


@dataclass(frozen=True)
class _Range:
    kind: type[int] | type[float]
    low: float
    high: float = 1e9

    def parse(self, text: str) -> Value | None:
        try:
            number = self.kind(text)
        except ValueError:
            return None
        return number if self.low <= number <= self.high else None

    def __str__(self) -> str:
        return f"a {'whole ' * (self.kind is int)}number from {self.low:g} to {self.high:g}"


@dataclass(frozen=True)
class _Choice:
    values: Mapping[str, Value]

    def parse(self, text: str) -> Value | None:
        return self.values.get(text.lower())

    def __str__(self) -> str:
        return f"one of {', '.join(self.values)}"


_COUNT = _Range(int, 1, 1e6)
_NON_NEGATIVE = _Range(float, 0)
_POSITIVE = _Range(float, 1e-9)
_FLAG = _Choice({"true": True, "false": False, "1": True, "0": False})
_LINE_SEARCHES = ("MoreThuente", "Backtracking", "StrongBacktracking")

_COMMON: dict[str, _Range | _Choice] = {
    "max_iterations": _COUNT,
    "feature.minfreq": _Range(float, -math.inf),
    "feature.possible_states": _FLAG,
    "feature.possible_transitions": _FLAG,
}
ALGORITHMS: dict[str, dict[str, _Range | _Choice]] = {
    "pa": {
        "type": _Range(int, 0, 2),
        "c": _POSITIVE,
        "error_sensitive": _FLAG,
        "averaging": _FLAG,
        "epsilon": _NON_NEGATIVE,
    },
    "ap": {"epsilon": _NON_NEGATIVE},
    "arow": {"variance": _POSITIVE, "gamma": _POSITIVE, "epsilon": _NON_NEGATIVE},
    "lbfgs": {
        "c1": _NON_NEGATIVE,
        "c2": _NON_NEGATIVE,
        "num_memories": _Range(int, 1, 100),
        "epsilon": _NON_NEGATIVE,
        "period": _COUNT,
        "delta": _NON_NEGATIVE,
        "linesearch": _Choice({name.lower(): name for name in _LINE_SEARCHES}),
        "max_linesearch": _COUNT,
    },
    "l2sgd": {
        "c2": _POSITIVE,
        "period": _COUNT,
        "delta": _NON_NEGATIVE,
        "calibration.eta": _POSITIVE,
        "calibration.rate": _Range(float, 1.01, 1e3),
        "calibration.samples": _COUNT,
        "calibration.candidates": _COUNT,
        "calibration.max_trials": _COUNT,
    },
}
_ITERATIONS = {"pa": 30, "ap": 30, "arow": 30, "lbfgs": 200, "l2sgd": 50}
_DEFAULTS: dict[str, Value] = {
    # CRFsuite compares this with the sum of a feature's values, which for a vector can be negative.
    "feature.minfreq": -1e30,
    "feature.possible_states": True,
    "feature.possible_transitions": True,
}


def checked_parameters(algo: str, params: Mapping[str, Value] | None = None) -> dict[str, Value]:
    """The given parameters, typed, over crfseg's defaults."""
    if algo not in ALGORITHMS:
        raise CrfsegError(f"no algorithm {algo!r}; there are {', '.join(ALGORITHMS)}")
    allowed = _COMMON | ALGORITHMS[algo]
    checked = {"max_iterations": _ITERATIONS[algo], **_DEFAULTS}
    for name, given in (params or {}).items():
        if name not in allowed:
            raise CrfsegError(f"{algo} has no parameter {name!r}; it has {', '.join(allowed)}")
        value = allowed[name].parse(str(given))
        if value is None:
            raise CrfsegError(f"{name} must be {allowed[name]}, not {given!r}")
        checked[name] = value
    return checked
