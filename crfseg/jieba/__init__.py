"""jieba's interface: `import crfseg.jieba as jieba`. docs/jieba.md lists the differences."""

import logging
from typing import TYPE_CHECKING, NoReturn

from crfseg.jieba.refusals import refuse
from crfseg.jieba.tokenizer import Tokenizer

DEFAULT_DICT = None

default_logger = logging.getLogger(__name__)

dt = Tokenizer()
add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize


def setLogLevel(log_level: int | str) -> None:
    """Nothing is logged at any level."""
    default_logger.setLevel(log_level)


def enable_parallel(processnum: int | None = None) -> None:
    """Changes nothing: sending words between processes costs more than finding them."""


def disable_parallel() -> None:
    """Changes nothing, like `enable_parallel`."""


if not TYPE_CHECKING:  # a type checker would otherwise accept any name

    def __getattr__(name: str) -> NoReturn:
        refuse(__name__, name)
