"""jieba's interface: `import crfseg.jieba as jieba`. docs/guides/jieba.md lists the differences."""

import logging
import re
import sys
import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

from crfseg.jieba._cutting import decoded
from crfseg.jieba.refusals import refuse
from crfseg.jieba.tokenizer import Tokenizer as Tokenizer

# The version of the jieba whose interface this is. crfseg's own is `crfseg.__version__`.
__version__ = "0.42.1"

DEFAULT_DICT = None
DEFAULT_DICT_NAME = "dict.txt"
# Programs read these, and replace them to let a word hold a space, which here it always may.
re_han_default = re.compile(r"([\u4e00-\u9fd5a-zA-Z0-9+#&._%-]+)")
re_skip_default = re.compile(r"(\r\n|\s)")
re_eng = re.compile("[a-zA-Z0-9]")
re_userdict = re.compile("^(.+?)( [0-9]+)?( [a-z]+)?$")
pool = None
paddle_tags = False

default_logger = logging.getLogger(__name__)
strdecode = decoded

dt = Tokenizer()
add_word = dt.add_word
configure = dt.configure
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_FREQ = dt.FREQ.get
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize
user_word_tag_tab = dt.user_word_tag_tab

_SUBMODULES = ("posseg", "analyse")


def install() -> None:
    """Make `jieba` and `jieba_fast`, with their submodules, mean this package in the process.

    Call it before importing the libraries that use jieba.
    """
    for name in _SUBMODULES:
        import_module(f"{__name__}.{name}")
    ours = [name for name in list(sys.modules) if f"{name}.".startswith(f"{__name__}.")]
    for alias in "jieba", "jieba_fast":
        if sys.modules.get(alias) not in (None, sys.modules[__name__]):
            message = f"{alias} is already imported, and what imported it keeps it"
            warnings.warn(message, stacklevel=2)
        for name in [name for name in sys.modules if name.startswith(f"{alias}.")]:
            del sys.modules[name]
        sys.modules.update({name.replace(__name__, alias): sys.modules[name] for name in ours})


def setLogLevel(log_level: int | str) -> None:
    """Nothing is logged at any `log_level`."""
    default_logger.setLevel(log_level)


def enable_parallel(processnum: int | None = None) -> None:
    """This does nothing: sending words between processes costs more than finding them."""


def disable_parallel() -> None:
    """This does nothing, like `enable_parallel`."""


def enable_paddle() -> None:
    """From now on `posseg`'s `use_paddle` gives that mode's tags. The model stays the same."""
    global paddle_tags
    paddle_tags = True


if TYPE_CHECKING:
    from crfseg.jieba import analyse as analyse
    from crfseg.jieba import posseg as posseg

else:  # hidden from a type checker, which would otherwise accept any name

    def __getattr__(name: str) -> Any:
        if name in _SUBMODULES:
            return import_module(f"{__name__}.{name}")
        return refuse(__name__, name)
