"""Errors for the parts of jieba that crfseg does not offer."""

from typing import NoReturn

from crfseg.errors import CrfsegError

_NOT_OFFERED = {
    "finalseg": "the hidden Markov model",
    "get_dict_file": "a dictionary file",
    "calc": "the word graph",
    "get_DAG": "the word graph",
}


class MissingAttributeError(CrfsegError, AttributeError):
    """A function or table of jieba that is not offered."""


class Refused:
    """An attribute that says it is not offered. A `__getattr__` would slow all the others down."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> NoReturn:
        refuse(owner.__name__, self.name)


def refuse(owner: str, name: str) -> NoReturn:
    if name in _NOT_OFFERED:
        raise MissingAttributeError(
            f"crfseg does not offer {_NOT_OFFERED[name]} (jieba.{name}); keep jieba itself for that"
        )
    raise AttributeError(f"{owner!r} has no attribute {name!r}")
