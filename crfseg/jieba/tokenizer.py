"""jieba's `Tokenizer`. Arguments that mean nothing here, such as `HMM`, are taken and ignored."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from crfseg.corpus.wordlists import parse_word_list, read_word_lists
from crfseg.editable import EditableSegmenter
from crfseg.jieba._cutting import Cutting, Text, decoded
from crfseg.jieba.refusals import Refused
from crfseg.models import ModelSource
from crfseg.support.forks import NO_FORK
from crfseg.support.paths import StrPath


class Tokenizer(Cutting):
    """Has user words of its own. `dictionary` is soft. The model is loaded on first use."""

    FREQ = Refused()
    calc = Refused()
    get_DAG = Refused()
    get_dict_file = Refused()
    user_word_tag_tab = Refused()

    def __init__(self, dictionary: StrPath | None = None, *, model: ModelSource = None) -> None:
        self.dictionary = dictionary
        self._model = model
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

    def initialize(self, dictionary: StrPath | None = None) -> None:
        if dictionary:
            self.set_dictionary(dictionary)
        self._load()

    check_initialized = initialize

    def add_word(self, word: Text, freq: int | str | None = None, tag: str | None = None) -> None:
        """The word always holds, unless `freq` is 0, which deletes it."""
        if freq is not None and int(freq) == 0:
            self.del_word(word)
        else:
            text = decoded(word)
            counts = None if freq is None else {text: int(freq)}
            self._load().add([text], counts, {text: tag} if tag else None)

    def del_word(self, word: Text) -> None:
        self._load().forbid([decoded(word)])

    def suggest_freq(self, segment: Text | Sequence[Text], tune: bool = False) -> int:
        """The `freq` for `add_word` that keeps a string whole (1) or splits a tuple's word (0)."""
        if isinstance(segment, str | bytes):
            word, freq = decoded(segment), 1
        else:
            word, freq = "".join(map(decoded, segment)), int(len(segment) == 1)
        if tune:
            self.add_word(word, freq)
        return freq

    def load_userdict(self, f: StrPath | Iterable[Text]) -> None:
        """From a path, an open file or a list of lines."""
        if isinstance(f, str | os.PathLike):
            entries = read_word_lists(f)
        else:
            entries = parse_word_list(map(decoded, f), getattr(f, "name", "the dictionary"))
        segmenter = self._load()
        segmenter.add(entries.words, entries.counts, entries.tags)
        segmenter.forbid(entries.forbidden)

    def set_dictionary(self, dictionary_path: StrPath) -> None:
        """Make this file the soft dictionary."""
        entries = read_word_lists(dictionary_path)
        self.dictionary = None  # so that a first load does not read the file being replaced
        self._load().favour(entries)
        self.dictionary = dictionary_path

    def _load(self) -> EditableSegmenter:
        with NO_FORK:
            if self._segmenter is None:
                self._segmenter = EditableSegmenter(self._model, soft_dict=self.dictionary)
            return self._segmenter
