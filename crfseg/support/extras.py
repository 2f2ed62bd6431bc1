"""Optional dependencies."""

from importlib import import_module
from types import ModuleType

from crfseg.errors import MissingExtraError


def require(module: str, extra: str) -> ModuleType:
    """Import a module that needs `extra`, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{error.name} is not installed: run pip install 'crfseg-zh[{extra}]'"
        ) from error
