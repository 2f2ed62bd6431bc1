"""A job's options as those of a command."""

from collections.abc import Callable
from dataclasses import MISSING
from typing import Any

import click
from msgspec import inspect

from crfseg.cli.options import PATH, Command, as_paths, together
from crfseg.jobs import JobSettings
from crfseg.jobs.options import Option, options_of

_SCALARS = {inspect.IntType: int, inspect.FloatType: float, inspect.StrType: str}
_METAVARS = {"input": "FILE", "inputs": "FILE", "output": "FILE", "model": "MODEL"}


def job_options(settings: type[JobSettings]) -> Callable[[Command], Command]:
    return together(*(_parameter(each) for each in options_of(settings) if each.role != "python"))


def _parameter(option: Option) -> Callable[[Any], Any]:
    several = option.role == "inputs"
    if option.positional and option.role in ("input", "inputs"):
        name = option.metavar or option.name.upper()
        name, nargs = (f"{name}...", -1) if several else (name, 1)
        return click.argument(option.name, nargs=nargs, metavar=name, **_paths(several))
    details = _value(option) if option.role == "value" else {"multiple": several, **_paths(several)}
    details |= {"required": True} if option.default is MISSING else {}
    if metavar := option.metavar or _METAVARS.get(option.role):
        details["metavar"] = metavar
    flags = option.flags.split() or [f"--{option.name.replace('_', '-')}"]
    help = option.help + " Repeatable." * details.get("multiple", False)
    return click.option(*flags, option.name, help=help, **details)


def _paths(several: bool) -> dict[str, Any]:
    return {"type": PATH, "callback": as_paths if several else None}


def _value(option: Option) -> dict[str, Any]:
    kind = inspect.type_info(option.hint)
    while isinstance(kind, inspect.Metadata | inspect.UnionType):
        kind = kind.type if isinstance(kind, inspect.Metadata) else kind.types[0]
    match kind:
        case inspect.BoolType():
            return {"is_flag": True}
        case inspect.DictType():
            return {"multiple": True, "metavar": "NAME=VALUE", "callback": _pairs}
        case inspect.VarTupleType():
            default = ",".join(map(str, option.default))
            return {"default": default, "show_default": True, "callback": _items}
        case inspect.LiteralType():
            parse: Any = click.Choice(kind.values)
        case _:
            parse = _SCALARS[type(kind)]
    return {"type": parse, "default": option.default, "show_default": True}


def _pairs(context: click.Context, parameter: click.Parameter, texts: list[str]) -> Any:
    return {name: value for name, _, value in (text.partition("=") for text in texts)} or None


def _items(context: click.Context, parameter: click.Parameter, text: str) -> Any:
    return [int(item) if item.isdecimal() else item for item in text.replace(",", " ").split()]
