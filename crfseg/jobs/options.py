"""Describing a job's options, in the annotations of its settings class."""

import os
from collections.abc import Callable, Iterable
from dataclasses import MISSING, dataclass, fields
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from msgspec import Meta, ValidationError, convert

from crfseg.corpus import FormatName
from crfseg.corpus.files import EncodingErrors
from crfseg.errors import CrfsegError
from crfseg.support.paths import StrPath

# A value is checked by its type. An input is a path or its content, and "inputs" may be several.
# A folder is an output, and is locked. "python" is what only callers in Python can give.
Role = Literal["value", "input", "inputs", "model", "output", "folder", "python"]


def about(help: str, role: Role = "value", flags: str = "", metavar: str | None = None) -> Meta:
    """An option's description. `flags` are the command's, if more than the option's name."""
    return Meta(description=help, extra={"role": role, "flags": flags, "metavar": metavar})


Count = Annotated[int, Meta(ge=1)]
Megabytes = Annotated[float, Meta(ge=1)]
Seed = Annotated[int, Meta(ge=0, lt=1 << 31), about("The random seed.")]
Encoding = Annotated[str | None, about("The files' encoding, detected by default.")]
StrayBytes = Annotated[EncodingErrors, about("replace reads past stray bytes in the text.")]
CorpusFormat = Annotated[FormatName | None, about("The corpora's format, detected by default.")]
ModelOutput = Annotated[StrPath, about("The model file to write.", "output", "-o --output")]
OnProgress = Annotated[
    Callable[[Any], object] | None, about("Called with the report of each pass.", "python")
]


@dataclass(frozen=True)
class Option:
    """One field of a settings class. `default` is MISSING if it is required."""

    name: str
    hint: Any
    default: Any
    positional: bool
    help: str
    role: Role = "value"
    flags: str = ""
    metavar: str | None = None

    @property
    def takes_collections(self) -> bool:
        """Whether it is an input that may be several files, or content in memory."""
        return any(get_origin(each) is Iterable for each in get_args(get_args(self.hint)[0]))


def options_of(settings: type[Any]) -> list[Option]:
    hints = get_type_hints(settings, include_extras=True)
    options = []
    for field in sorted(fields(settings), key=lambda field: bool(field.kw_only)):
        hint, described = hints[field.name], hints[field.name].__metadata__[-1]
        default = field.default if field.default_factory is MISSING else field.default_factory()
        details = described.extra or {}
        options.append(
            Option(field.name, hint, default, not field.kw_only, described.description, **details)
        )
    return options


def converted(name: str, value: Any, hint: Any, *, from_text: bool = False) -> Any:
    """The value as the type `hint` has it, within that type's bounds."""
    try:
        return convert(_plain(value), hint, strict=not from_text)
    except ValidationError as error:
        raise CrfsegError(f"{name} cannot be {value!r}: {str(error).replace('`', '')}") from error


def _plain(value: Any) -> Any:
    """numpy's numbers and arrays, ranges and paths, as the built-in types that msgspec knows."""
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(each) for each in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value
