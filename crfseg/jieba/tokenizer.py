"""jieba's `Tokenizer`. Arguments that mean nothing here, such as `HMM`, are taken and ignored."""

import copyreg
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from crfseg.corpus.wordlists import parse_word_list, read_word_lists
from crfseg.editable import EditableSegmenter
from crfseg.jieba._cutting import BaseTokenizer, Text, decoded
from crfseg.jieba.refusals import Refused
from crfseg.jieba.tables import Frequencies, UserTags
from crfseg.models import ModelSource
from crfseg.segmenting.settings import Granularity, checked_granularity
from crfseg.support.forks import NO_FORK
from crfseg.support.paths import StrPath
from crfseg.text.offsets import add_offsets
from crfseg.text.values import is_missing

Triple = tuple[str, int, int]


class Tokenizer(BaseTokenizer):
    """A segmenter with words of its own, which loads its model on first use.

    Args:
        dictionary: A general word list, whose words are favoured.
        model: As for `Segmenter`.
        granularity: As for `Segmenter`, but by default the words are jieba's.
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
        granularity: Granularity = "jieba",
        strict: bool = False,
    ) -> None:
        self.dictionary = dictionary
        self._model = model
        self._options = {"granularity": checked_granularity(granularity), "strict": strict}
        self._segmenter: EditableSegmenter | None = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        follow_generators(cls, Tokenizer, "cut", "cut_for_search")

    def __reduce__(self) -> tuple[Any, ...]:
        # A path would not load on another system, nor perhaps be there.
        segmenter = self._load() if self.dictionary or self._model else self._segmenter
        state = {**vars(self), "dictionary": self.dictionary and os.fspath(self.dictionary)}
        states = state | {"_model": None}, {"_segmenter": segmenter}
        return copyreg.__newobj__, (type(self),), states  # type: ignore[attr-defined]

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    @property
    def initialized(self) -> bool:
        return self._segmenter is not None

    @property
    def segmenter(self) -> EditableSegmenter:
        """The `Segmenter` that holds this tokenizer's words."""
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

    # Only Python makes real generators, and so these three are not compiled.
    def cut(
        self,
        sentence: Text,
        cut_all: object = False,
        HMM: object = True,
        use_paddle: object = False,
    ) -> Iterator[str]:
        """The words of `sentence`; or with `cut_all`, every known word, overlapping or not."""
        yield from BaseTokenizer.lcut(self, sentence, cut_all)

    def cut_for_search(self, sentence: Text, HMM: object = True) -> Iterator[str]:
        """The terms of `sentence` for a search index."""
        if type(self).cut is Tokenizer.cut:
            yield from BaseTokenizer.lcut_for_search(self, sentence)
        else:
            yield from (term for term, _, _ in self._terms_of_own_words(decoded(sentence)))

    def tokenize(
        self, unicode_sentence: Text, mode: object = "default", HMM: object = True
    ) -> Iterator[Triple]:
        """Each word with its start and end; or in the `mode` "search", each search term."""
        if not isinstance(unicode_sentence, str):
            raise ValueError("tokenize takes a str, since its offsets count characters")
        if type(self).cut is not Tokenizer.cut:
            yield from self._terms_of_own_words(unicode_sentence, inner=mode != "default")
        elif mode == "default":
            yield from add_offsets(BaseTokenizer.lcut(self, unicode_sentence), tuple)
        else:
            yield from self.segmenter.search_terms(unicode_sentence, True)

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
        text = decoded(word)
        counts = {} if freq is None or is_missing(freq) else {text: int(freq)}
        if counts.get(text) == 0:
            self.del_word(text)
        else:
            self._load().add([text], counts, {text: tag})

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

    def _terms_of_own_words(self, text: str, inner: bool = True) -> Iterator[Triple]:
        """Each word of a subclass's `cut`, and with `inner`, the search terms within it."""
        start = 0
        for word in self.cut(text):
            yield word, start, start + len(word)
            for term, first, end in self.segmenter.search_terms(word, True) if inner else ():
                if 1 < len(term) < len(word):
                    yield term, start + first, start + end
            start += len(word)

    def _load(self) -> EditableSegmenter:
        with NO_FORK:
            if self._segmenter is None:
                self._segmenter = EditableSegmenter(
                    self._model, soft_dict=self.dictionary, **self._options
                )
            return self._segmenter


def follow_generators(subclass: type, base: type, *names: str) -> None:
    """Make `lcut` list a subclass's own `cut`, as in jieba. Otherwise it skips the generator."""

    def listing(name: str) -> Callable[..., list[Any]]:
        def listed(self: object, *args: Any, **options: Any) -> list[Any]:
            return list(getattr(self, name)(*args, **options))

        listed.__name__ = f"l{name}"  # by which a bound method is pickled
        return listed

    for name in names:
        if getattr(subclass, f"l{name}") is getattr(base, f"l{name}"):
            setattr(subclass, f"l{name}", listing(name))
