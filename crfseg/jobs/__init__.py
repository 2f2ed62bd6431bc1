"""A job is a long piece of work from files to files, such as training.

Its options are the fields of one class. The function, the command and the recipe kind all derive
from that, and so take the same options with the same defaults and checks.
"""

import inspect
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from io import IOBase
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from crfseg.bundled import model_path
from crfseg.jobs.options import Option, converted, options_of
from crfseg.support.atomic import check_outputs
from crfseg.support.locks import locked_file, locked_folder
from crfseg.support.paths import StrPath, files_in, listed

Arguments = ParamSpec("Arguments")
Settings = TypeVar("Settings", bound="JobSettings")
Result = TypeVar("Result")


@dataclass(frozen=True)
class JobSettings:
    """The options of a job, each annotated with `about`. They are checked as they are given."""

    def __post_init__(self) -> None:
        for option in options_of(type(self)):
            object.__setattr__(self, option.name, _checked(option, getattr(self, option.name)))
        self.check()

    def check(self) -> None:
        """Refuse options that do not go together. The files need not exist yet."""

    def files(self, *roles: str) -> list[StrPath]:
        """The paths in the options of these roles."""
        options = (option for option in options_of(type(self)) if option.role in roles)
        return [path for option in options for path in _paths(option, getattr(self, option.name))]

    def inputs(self) -> list[StrPath]:
        """Every file and folder that the job reads."""
        return self.files("input", "inputs", "model")

    def outputs(self) -> list[StrPath | None]:
        """Every file that the job may write, those inside its folders too."""
        return [*self.files("output")]

    def resumed(self) -> list[StrPath]:
        """The files from which the job goes on after a kill. Like a folder, each serves one run."""
        return []

    def changed(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        defaults = {option.name: option.default for option in options_of(type(self))}
        return {name: value for name, value in vars(self).items() if value != defaults[name]}

    def record(self) -> dict[str, Any]:
        """The options, for a model's provenance. That is shared, so files go by name alone."""
        record: dict[str, Any] = {}
        for option in options_of(type(self)):
            value = getattr(self, option.name)
            if value is not None and option.role == "value":
                record[option.name] = value
            elif value and option.role in ("input", "inputs"):
                record[option.name] = [Path(p).name for p in _paths(option, value)] or "in memory"
        return record


def job(
    settings: Callable[Arguments, Settings],
) -> Callable[[Callable[[Settings], Result]], Callable[Arguments, Result]]:
    """Turns a function of a settings class into one that takes its fields, and guards its files."""

    def decorate(work: Callable[[Settings], Result]) -> Callable[Arguments, Result]:
        def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            given = settings(*args, **kwargs)
            with ExitStack() as locks:
                for folder in given.files("folder"):
                    locks.enter_context(locked_folder(folder))
                check_outputs(given.outputs(), given.inputs() + _opened([*args, *kwargs.values()]))
                for path in given.resumed():
                    locks.enter_context(locked_file(path))
                return work(given)

        helps = (f"\n    {each.name}: {each.help}" for each in options_of(cast(type, settings)))
        run.__doc__ = f"{inspect.getdoc(work)}\n\nArgs:{''.join(helps)}"
        run.__name__ = run.__qualname__ = work.__name__
        run.__module__ = work.__module__
        parameters = inspect.signature(settings).parameters.values()
        vars(run)["__signature__"] = inspect.Signature(
            [each.replace(annotation=each.empty) for each in parameters]
        )
        return run

    return decorate


def _opened(arguments: list[Any]) -> list[StrPath]:
    """The paths of the open files among them, of which the settings keep only the lines."""
    names = (getattr(each, "name", None) for each in arguments if isinstance(each, IOBase))
    return [name for name in names if isinstance(name, str)]


def _checked(option: Option, value: Any) -> Any:
    if option.role == "value":
        return converted(f"`{option.name}`", value, option.hint)
    if option.takes_collections:
        if isinstance(value, str | os.PathLike | Mapping):
            return value
        # It is read more than once. An option that may be repeated is empty when it is not given.
        return listed(value) or (None if option.default is None else [])
    is_absent = value is None and option.default is None
    is_segmenter = option.role == "model" and hasattr(value, "stored_model")
    if option.role == "python" or is_absent or is_segmenter or isinstance(value, str | os.PathLike):
        return value
    raise TypeError(f"expected a path for `{option.name}`, not {type(value).__name__}")


def _paths(option: Option, value: Any) -> list[StrPath]:
    if option.role == "model":
        return list(value.sources) if hasattr(value, "sources") else [model_path(value)]
    return files_in(value)
