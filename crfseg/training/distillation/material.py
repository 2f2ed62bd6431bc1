"""What the student learns from: the gold, the teacher's labels and augmented lines."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from crfseg.corpus.examples import Example
from crfseg.corpus.files import Text, read_texts
from crfseg.corpus.formats import corpus_texts, parse_records, training_records
from crfseg.corpus.parsers import Record
from crfseg.corpus.wordlists import WordLists, read_word_lists
from crfseg.errors import CrfsegError
from crfseg.segmenter import Segmenter
from crfseg.support.paths import files_or_content
from crfseg.training.augmentation.augment import Lists, augment
from crfseg.training.base_model import BaseModel
from crfseg.training.distillation.correction import Corrector
from crfseg.training.distillation.labelling import (
    Line,
    Teacher,
    at_random,
    in_pieces,
    least_sure,
    split_off,
)
from crfseg.training.distillation.settings import TeachSettings


@dataclass(frozen=True)
class Gold:
    """The lines of each gold corpus, and the commonest tag of each word that has any."""

    corpora: list[list[Line]]
    tags: dict[str, str]

    @classmethod
    def read(cls, settings: TeachSettings) -> "Gold":
        corpora: list[list[Line]] = []
        pairs = Counter[tuple[str, str]]()
        for text in corpus_texts(settings.gold, settings.encoding):
            corpora.append([])
            for record in training_records(text, settings.corpus_format):
                corpora[-1].append(_line(record))
                pairs.update(zip(record.words, record.tags or (), strict=False))
        return cls(corpora, dict(pair for pair, _ in reversed(pairs.most_common())))

    @cached_property
    def whole_lines(self) -> list[str]:
        return whole_lines(self.corpora)


def whole_lines(corpora: list[list[Line]]) -> list[str]:
    return [line for lines in corpora for line in lines if isinstance(line, str)]


def read_lists(settings: TeachSettings) -> Lists:
    def read(lists: WordLists | None) -> list[list[str]]:
        return _entries_of_each(lists, settings.encoding)

    surnames = {name for names in read(settings.surnames) for name in names}
    others = map(read, (settings.foreign_names, settings.places, settings.products))
    return Lists(read(settings.names), surnames, *others)


def labelled_lines(
    settings: TeachSettings, student: BaseModel, teacher: Teacher | None, gold: Gold
) -> tuple[list[list[Line]], list[str]]:
    """Each text's lines to learn from, and the held-out lines of them all."""
    texts = read_texts(settings.texts, settings.encoding, settings.encoding_errors)
    if not texts:
        raise CrfsegError("no text was given")
    corrector = None
    if settings.words is not None:
        words = read_word_lists(settings.words, settings.encoding).words
        corrector = Corrector(student.model, words, gold.whole_lines)
    domains: list[list[Line]] = []
    unseen: list[str] = []
    for text in texts + read_texts(settings.replay, settings.encoding, settings.encoding_errors):
        kept, held_out = split_off(_lines(text, settings), settings.hold_out)
        kept = _chosen(kept, text.name, settings, student, teacher)
        whole, partial = whole_lines([kept]), [line for line in kept if not isinstance(line, str)]
        if teacher:
            whole, held_out = list(teacher.label(whole)), list(teacher.label(held_out))
        if corrector and whole and len(domains) < len(texts):
            whole = corrector.correct(whole)
        domains.append([*whole, *partial])
        unseen += held_out
    return domains, unseen


def augmented_lines(
    settings: TeachSettings, lists: Lists, domains: list[list[Line]], gold: Gold
) -> list[str]:
    cut = Segmenter(settings.student, rules=False).cut
    lines = whole_lines(domains) + gold.whole_lines
    return augment(lines, gold.tags, lists, cut, settings.augment, settings.seed)


def _chosen(
    lines: list[Line],
    name: str,
    settings: TeachSettings,
    student: BaseModel,
    teacher: Teacher | None,
) -> list[Line]:
    if not lines:
        raise CrfsegError(f"{name}: the text is empty")
    if (limit := settings.per_file) is None:
        return lines
    pieces = [piece for line in lines for piece in in_pieces(line)]
    # A model that labels for itself is most often wrong where it is least sure.
    if teacher and teacher.file.digest() == student.file.digest():
        chosen = at_random(pieces, limit, settings.seed)
    else:
        chosen = least_sure(student.model, pieces, limit)
    if not chosen:
        raise CrfsegError(f"{name}: no line fits in the {limit} characters of `per_file`")
    return chosen


def _lines(text: Text, settings: TeachSettings) -> Iterator[Line]:
    """A text's lines: raw text as it stands, or labels in any format of a corpus."""
    if settings.teacher is not None:
        return map(_line, parse_records(text.lines, text.name, "words"))
    return map(_line, training_records(text, settings.corpus_format))


def _line(record: Record) -> Line:
    return Example.of(record.words, record.unknown) if record.unknown else " ".join(record.words)


def _entries_of_each(lists: WordLists | None, encoding: str | None) -> list[list[str]]:
    """The entries of each list, which may be a file or the words themselves."""
    result = []
    for source in files_or_content(lists):
        # A space in an entry is a cut.
        words = read_word_lists(source, encoding, parts=False).words
        entries = [" ".join(word.split()) for word in words]
        if not entries:
            raise CrfsegError(f"{source}: the list is empty")
        result.append(entries)
    return result
