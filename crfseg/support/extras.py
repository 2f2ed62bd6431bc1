"""Optional dependencies."""

import sys
from importlib import import_module
from types import ModuleType

from crfseg.errors import MissingExtraError


def require(module: str, extra: str) -> ModuleType:
    """Import a module that needs `extra`, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        remedy = f"run pip install 'crfseg-zh[{extra}]'"
        if error.name == "gensim" and sys.version_info >= (3, 14):  # where the extra leaves it out
            remedy += " on Python 3.13 or earlier, which are all that gensim 4.4 supports"
        raise MissingExtraError(f"{error.name} is not installed: {remedy}") from error
