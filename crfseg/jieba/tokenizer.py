"""jieba's `Tokenizer`. Arguments that mean nothing here, such as `HMM`, are taken and ignored."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from crfseg.corpus.wordlists import parse_word_list, read_word_lists
from crfseg.editable import EditableSegmenter
from crfseg.jieba._cutting import Cutting, Text, decoded
from crfseg.jieba.refusals import Refused
from crfseg.jieba.tables import Frequencies, UserTags
from crfseg.models import ModelSource
from crfseg.segmenting.settings import Granularity, checked_granularity
from crfseg.support.forks import NO_FORK
from crfseg.support.paths import StrPath


class Tokenizer(Cutting):
    """A segmenter with words of its own, which loads its model on first use.

    Args:
        dictionary: A general word list, whose words are favoured.
        model: As for `Segmenter`.
        granularity: "coarse" words are close to jieba's, and "fine" ones are the model's own.
        strict: True makes added words hold wherever they occur.
    """

    calc = Refused()
    get_DAG = Refused()
    get_dict_file = Refused()
    cache_file = tmp_dir = None
    # The first pickles have no options of their own.
    _options: Mapping[str, Any] = {"granularity": "fine", "strict": True}

    def __init__(
        self,
        dictionary: StrPath | None = None,
        *,
        model: ModelSource = None,
        granularity: Granularity = "coarse",
        strict: bool = False,
    ) -> None:
        self.dictionary = dictionary
        self._model = model
        self._options = {"granularity": checked_granularity(granularity), "strict": strict}
        self._segmenter: EditableSegmenter | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # A path would not load on another system, nor perhaps be there.
        segmenter = self._load() if self.dictionary or self._model else self._segmenter
        state = {**vars(self), "dictionary": self.dictionary and os.fspath(self.dictionary)}
        return Cutting.__new__, (type(self),), (state | {"_model": None}, {"_segmenter": segmenter})

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    @property
    def initialized(self) -> bool:
        return self._segmenter is not None

    @property
    def segmenter(self) -> EditableSegmenter:
        """The `Segmenter` behind it, which has its words."""
        return self._segmenter or self._load()

    @property
    def FREQ(self) -> Frequencies:
        """How often each word occurs in general text."""
        return Frequencies(self._load)

    @property
    def total(self) -> int:
        """The sum of `FREQ`'s counts."""
        return self.FREQ.total()

    @total.setter
    def total(self, _: int) -> None:
        """Programs that write to `FREQ` keep the sum in step. Here it follows by itself."""

    @property
    def user_word_tag_tab(self) -> UserTags:
        """The tags of the added words."""
        return UserTags(self._load)

    def configure(
        self,
        *,
        granularity: Granularity | None = None,
        strict: bool | None = None,
        rerank: bool | None = None,
    ) -> None:
        """Change any of `granularity`, `strict` and `rerank`. The words stay."""
        self.segmenter.configure(granularity=granularity, strict=strict, rerank=rerank)

    def initialize(self, dictionary: StrPath | None = None) -> None:
        """Load the model now, and with it any `dictionary`."""
        if dictionary:
            self.set_dictionary(dictionary)
        self._load()

    check_initialized = initialize

    def add_word(self, word: Text, freq: int | str | None = None, tag: str | None = None) -> None:
        """Make `word` a user word, with any `tag`. A `freq` of 0 deletes it."""
        if freq is not None and int(freq) == 0:
            self.del_word(word)
        else:
            text = decoded(word)
            counts = None if freq is None else {text: int(freq)}
            self._load().add([text], counts, {text: tag} if tag else None)

    def del_word(self, word: Text) -> None:
        """Remove `word` from the user words, and split it from now on."""
        self._load().forbid([decoded(word)])

    def suggest_freq(self, segment: Text | Sequence[Text], tune: bool = False) -> int:
        """The `freq` that keeps a string `segment` whole (1) or splits a tuple's word (0).

        With `tune`, a string becomes a user word, and a tuple a correction.
        """
        words = [decoded(segment)] if isinstance(segment, str | bytes) else [*map(decoded, segment)]
        if tune and len(words) == 1:
            self.add_word(words[0])
        elif tune:
            self._load().correct(words)
        return int(len(words) == 1)

    def load_userdict(self, f: StrPath | Iterable[Text]) -> None:
        """Add the words of `f`: a path, an open file or a list of lines."""
        if isinstance(f, str | os.PathLike):
            entries = read_word_lists(f)
        else:
            entries = parse_word_list(map(decoded, f), getattr(f, "name", "the dictionary"))
        segmenter = self._load()
        segmenter.add(entries.words, entries.counts, entries.tags)
        segmenter.forbid(entries.forbidden)

    def set_dictionary(self, dictionary_path: StrPath) -> None:
        """Favour the words of the file at `dictionary_path`, in place of any earlier one's."""
        entries = read_word_lists(dictionary_path)
        self.dictionary = None  # so that a first load does not read the file being replaced
        self._load().favour(entries)
        self.dictionary = dictionary_path

    def _load(self) -> EditableSegmenter:
        with NO_FORK:
            if self._segmenter is None:
                self._segmenter = EditableSegmenter(
                    self._model, soft_dict=self.dictionary, **self._options
                )
            return self._segmenter
