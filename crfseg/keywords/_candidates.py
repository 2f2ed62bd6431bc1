"""The phrases that could be keywords: their features, and the choice among them once scored."""

import cython
import numpy as np
from cython.cimports.crfseg.keywords._candidates import Measures
from cython.cimports.crfseg.keywords._phrases import Phrase, Phrases, Word
from cython.cimports.crfseg.keywords._statistics import HAS_PAGE, Entry, idf_of, repeats_of
from cython.cimports.crfseg.segmenting.terms import TermFilter
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.crfseg.text.variants import fold
from cython.cimports.libc.math import expf, logf

from crfseg.keywords.word_classes import WordClass

Float = cython.typedef(cython.float)
Row = cython.typedef(cython.pointer[cython.float])

# A first line of up to so many characters is a title.
TITLE = cython.declare(Size, 60)
# In a text of more words than this, an unlisted phrase must recur, or be quoted or in the title.
LONG_TEXT = cython.declare(Size, 300)
# A text of more words, such as a book, is scaled down to the articles that the ranker knows.
LONGEST_FITTED = cython.declare(Float, 10_000)
# A word is common if its IDF, in tens, is below this.
COMMON = cython.declare(Float, 0.8)
# Below this, a noun of one character is no topic: 人, 事.
TOO_COMMON = cython.declare(Float, 0.5)
# A keyword is checked against this many better ones, so that a long list takes linear time.
COMPARED = cython.declare(Size, 100)
# With one of these at its end, a term is still the same term.
ENDINGS = cython.declare(
    frozenset,
    frozenset(
        [*"市省县区州们性化的者式型等队", "公司", "集团", "股份", "有限公司", "股份有限公司"]
    ),
)

CLASSES = cython.declare(Size, len(WordClass))
NOUN = cython.declare(cython.int, WordClass.NOUN)
VERB = cython.declare(cython.int, WordClass.VERB)
_BLANK = cython.declare(Measures)
FEATURES: tuple[str, ...] = (
    *cython.cast(dict, cython.cast(object, _BLANK)),
    *(f"{end}_is_{kind.name.lower()}" for end in ("first", "last") for kind in WordClass),
)


@cython.final
@cython.cclass
class KeywordCandidates:
    """The phrases that are no fragments. `features` has a row for each."""

    features = cython.declare(object, visibility="readonly")
    source: Phrases
    numbers: Size[::1]
    terms: TermFilter
    forbidden: frozenset  # type: ignore[type-arg]
    title_end: Size

    def __init__(self, source: Phrases, terms: TermFilter, forbidden: frozenset[str]) -> None:
        self.source, self.terms, self.forbidden = source, terms, forbidden
        text = source.text
        line_end: Size = text.find("\n")
        self.title_end = len(text) if line_end < 0 else line_end
        self.title_end *= self.title_end <= TITLE
        self.numbers = np.empty(source.count, np.intp)
        count: Size = 0
        index: Size
        for index in range(source.count):
            self.numbers[count] = index
            count += self.is_candidate(source.phrases + index)
        self.features = np.zeros((count, len(FEATURES)), np.float32)
        features: Float[:, ::1] = self.features
        for index in range(count):
            self.describe(source.phrases + self.numbers[index], cython.address(features[index, 0]))

    def strings(self) -> list[str]:
        return [self.string(index) for index in range(len(self.features))]

    def best(self, scores: np.ndarray, top: Size) -> list[tuple[str, float]]:
        """The candidates of the highest log-odds, with probabilities, but no mere variants."""
        if len(scores) != len(self.features):
            raise ValueError("each candidate has one score")
        order: Size[::1] = scores.argsort()
        chosen: list[tuple[str, float]] = []
        forms: list[tuple[str, int]] = []
        rank: Size
        for rank in range(order.shape[0] - 1, -1, -1):
            if len(chosen) >= top:
                break
            keyword: str = self.string(order[rank])
            form: str = fold(keyword)
            phrase: cython.pointer[Phrase] = self.source.phrases + self.numbers[order[rank]]
            is_barred: cython.bint = keyword in self.forbidden or self.terms.is_stop_word(keyword)
            if not is_barred and is_new(form, phrase, forms):
                chosen.append((keyword, 1 / (1 + expf(-scores.item(order[rank])))))
                if len(forms) < COMPARED:
                    forms.append((form, phrase.count))
        return chosen

    @cython.cfunc
    def string(self, index: Size) -> str:
        return self.source.string(self.source.phrases + self.numbers[index])

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_candidate(self, phrase: cython.pointer[Phrase]) -> cython.bint:
        source: Phrases = self.source
        if not phrase.well_formed:
            return False
        if phrase.count < 3 * (source.word_count / LONGEST_FITTED - 2):
            return False  # too rare to be what a book is about
        if source.size(phrase.first, phrase.end) == 1:
            return self.is_one_character_topic(phrase)
        if phrase.quoted or phrase.listed:
            return True
        if phrase.end == phrase.first + 1:
            return phrase.inside < phrase.count  # 招商 must occur without 银行
        is_long: cython.bint = source.word_count > LONG_TEXT
        is_verbal: cython.bint = phrase.verbal == phrase.count
        # A phrase needs more uses if it has a verb, or starts with a word of one character.
        needs_more: cython.bint = is_verbal or source.size(phrase.first, phrase.first + 1) == 1
        if needs_more and phrase.count <= 1 + is_long:
            return False
        if phrase.count > 1:
            is_clause = self.is_common_verb(phrase.first) or self.is_common_verb(phrase.end - 1)
            return not (phrase.left or phrase.right or (is_verbal and is_clause))
        is_title: cython.bint = source.words[phrase.first].start < self.title_end
        return is_title or not (is_long or source.size(phrase.end - 1, phrase.end) == 1)

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_one_character_topic(self, phrase: cython.pointer[Phrase]) -> cython.bint:
        """Whether it is a noun, such as 猫, that the text often has outside any compound."""
        word: cython.pointer[Word] = self.source.words + phrase.first
        is_noun: cython.bint = word.kind == NOUN and idf_of(word.entry) > TOO_COMMON
        if self.title_end and word.start > self.title_end:
            return False  # a text's topic is in its title
        return is_noun and phrase.count - phrase.inside >= 3 + self.source.word_count // LONG_TEXT

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_common_verb(self, at: Size) -> cython.bint:
        """Whether a word is a common verb, which makes a phrase a piece of a sentence: 宣布关闭."""
        word: cython.pointer[Word] = self.source.words + at
        is_common = self.source.size(at, at + 1) == 1 or idf_of(word.entry) < COMMON
        return word.kind == VERB and is_common

    @cython.cfunc
    @cython.exceptval(-1)
    def describe(self, phrase: cython.pointer[Phrase], row: Row) -> cython.int:
        source: Phrases = self.source
        first: cython.pointer[Word] = source.words + phrase.first
        last: cython.pointer[Word] = source.words + phrase.end - 1
        words: Size = phrase.end - phrase.first
        size: Size = source.size(phrase.first, phrase.end)
        count: Float = phrase.count
        total: Float = source.word_count
        own: cython.pointer[cython.const[Entry]] = source.statistics.find(phrase.key)

        it = cython.cast(cython.pointer[Measures], row)
        shrink: Float = min(LONGEST_FITTED / total, 1)
        it.log_count, it.is_once = logf(max(count * shrink, 1)), phrase.count == 1
        it.log_text_words = logf(total * shrink) / 4
        it.log_first_use, it.first_use = logf(1 + phrase.first * shrink) / 4, phrase.first / total
        it.is_in_title, it.has_title = first.start < self.title_end, self.title_end > 0
        it.spread, it.opens_text = (phrase.last_use - phrase.first) / total, phrase.first == 0

        it.open_left, it.open_right = phrase.open_left / count, phrase.open_right / count
        it.same_left, it.same_right = phrase.left != 0, phrase.right != 0
        it.inside, it.quoted = phrase.inside / count, phrase.quoted / count
        it.well_formed, it.is_listed = phrase.well_formed / count, phrase.listed
        it.share_of_first_word = self.share(phrase, first)
        it.share_of_last_word = self.share(phrase, last)

        it.one_word, it.two_words, it.many_words = words == 1, words == 2, words > 3
        it.two_characters, it.three_characters, it.four_characters = size == 2, size == 3, size == 4
        it.log_size = logf(size)
        it.short_first_word = words > 1 and source.size(phrase.first, phrase.first + 1) == 1
        it.short_last_word = words > 1 and source.size(phrase.end - 1, phrase.end) == 1

        it.is_known, it.idf, it.repeats = own.fingerprint != 0, idf_of(own), repeats_of(own)
        it.has_page = own.repeats >= HAS_PAGE
        it.first_idf, it.last_idf = idf_of(first.entry), idf_of(last.entry)
        index: Size
        for index in range(words):
            it.mean_repeats += repeats_of(first[index].entry) / words
            it.verbs += words > 1 and first[index].kind == VERB
        it.tf_idf = it.log_count * it.idf

        classes: Row = cython.cast(Row, it + 1)
        classes[first.kind % CLASSES] = classes[CLASSES + last.kind % CLASSES] = 1
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def share(self, phrase: cython.pointer[Phrase], word: cython.pointer[Word]) -> Float:
        """The share of the word's uses that are in this phrase."""
        uses: Float = self.source.phrases[word.alone].count if word.alone >= 0 else 1
        return min(phrase.count / uses, 1)


@cython.cfunc
def is_new(form: str, phrase: cython.pointer[Phrase], chosen: list[tuple[str, int]]) -> cython.bint:
    """Whether a phrase says more than the chosen ones, which come with their counts."""
    relatives: Size = 0
    other: str
    count: cython.int
    for other, count in chosen:
        is_shorter: cython.bint = len(form) < len(other)
        short: str = form if is_shorter else other
        long: str = other if is_shorter else form
        shared: Size = count_shared(short, long)
        if shared < 2:
            continue
        if short in long:
            relatives += 1
            if long.removeprefix(short) in ENDINGS or (relatives > 1 and not phrase.listed):
                return False
            if is_shorter and 1 < phrase.count <= count:
                return False  # the text only has it as a part of the other
        elif not short.isascii() and 4 * shared >= (4 if phrase.listed else 3) * len(short):
            return False  # an abbreviation, another order, or a shifted window
    return True


@cython.cfunc
@cython.inline
def count_shared(short: str, long: str) -> Size:
    shared: Size = 0
    character: cython.Py_UCS4
    other: cython.Py_UCS4
    for character in short:
        found: cython.bint = False
        for other in long:
            found |= character == other
        shared += found
    return shared
