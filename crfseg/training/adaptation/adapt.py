"""From unlabelled text, or a list of words, to a model file."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from crfseg.corpus.delimited import tsv_row
from crfseg.corpus.files import Texts, lines_in_memory, read_lines, read_texts
from crfseg.corpus.table_kinds import refuse_tables
from crfseg.corpus.tables import read_column
from crfseg.corpus.wordlists import WordLists, read_word_lists
from crfseg.crf.model import CrfModel
from crfseg.errors import CrfsegError
from crfseg.jobs import JobSettings, job
from crfseg.jobs.options import Encoding, ModelOutput, StrayBytes, about
from crfseg.modelfile.provenance import provenance
from crfseg.models import ModelSource
from crfseg.support.atomic import atomic_text, is_stream
from crfseg.support.paths import StrPath, files_in, names_files
from crfseg.text.characters import Category, categories
from crfseg.text.folding import code_points
from crfseg.text.wrapping import unwrap_lines
from crfseg.training.adaptation.add_words import add_words
from crfseg.training.adaptation.discovery import find_words
from crfseg.training.adaptation.passage import Passage
from crfseg.training.base_model import BaseModel

MIN_CHARACTERS = 5000
MAX_WORDS = 200_000
LIST_SUFFIX = ".words.txt"


@dataclass(frozen=True)
class AdaptSettings(JobSettings):
    """The options of `adapt`."""

    raw: Annotated[Texts, about("Unlabelled text. With `words` there may be none.", "inputs")]
    output: ModelOutput
    _: KW_ONLY
    model: Annotated[
        ModelSource, about("The CRF to start from, if not the default.", "model", "-m --model")
    ] = None
    words: Annotated[WordLists | None, about("Learn these, and look for none.", "inputs")] = None
    word_list: Annotated[
        StrPath | None,
        about(f"Where to list the new words, if not in OUTPUT{LIST_SUFFIX}.", "output", "--list"),
    ] = None
    column: Annotated[
        str | None, about("The files are tables, and this column is their text.", metavar="NAME")
    ] = None
    encoding: Encoding = None
    encoding_errors: StrayBytes = "strict"

    @property
    def listing(self) -> Path | None:
        """Where the new words are listed, if anywhere."""
        if self.word_list is not None:
            return Path(self.word_list)
        return None if self.words or is_stream(self.output) else Path(f"{self.output}{LIST_SUFFIX}")

    def check(self) -> None:
        if self.words is None and not self.raw:
            raise CrfsegError("give some text to find words in, or a list of `words`")
        if self.column is not None and not names_files(self.raw):
            raise CrfsegError("`column` is for files: of a table in memory, give the column itself")
        if self.words is not None and self.word_list is not None:
            raise CrfsegError("`word_list` cannot be used with `words`: no words are looked for")

    def outputs(self) -> list[StrPath | None]:
        return [self.output, self.listing]


@dataclass(frozen=True)
class Adaptation:
    """The result of `adapt`.

    `characters` counts the text's Chinese ones. `words` were learnt, and `unlearnt` could not be,
    as when a rule cuts through one. `word_list` is the list, if one was written. `phrases` were
    found and left out, since the base always splits them: the list gives each a count of 0.
    """

    characters: int
    words: list[str]
    unlearnt: list[str]
    word_list: Path | None
    phrases: list[str]


@job(AdaptSettings)
def adapt(settings: AdaptSettings) -> Adaptation:
    """Find the new words of unlabelled text, and write a model that knows them.

    To correct the model, edit the list of words that this writes, and give that as `words`.
    """
    base, word_list = BaseModel.open(settings.model), settings.listing
    text = _read_text(_lines(settings))
    characters, listing, phrases = _count_chinese(text), [], []
    if settings.words is not None:
        wanted = _read_words(settings.words, settings.encoding)
    elif characters < MIN_CHARACTERS:
        raise CrfsegError(
            f"too little text to adapt to: {characters:,} Chinese characters in distinct lines, "
            f"where at least {MIN_CHARACTERS:,} are needed"
        )
    else:
        found = list(find_words(text, base.model).items())[:MAX_WORDS]
        wanted = [word for word, new in found if new.is_ever_whole]
        phrases = [word for word, new in found if not new.is_ever_whole]
        listing = [tsv_row([word, str(new.occurrences * new.is_ever_whole)]) for word, new in found]
    # A file that the user did not name is never changed.
    is_unnamed = word_list and settings.word_list is None and word_list.exists()
    if word_list and is_unnamed and list(read_lines(word_list)) != listing:
        raise CrfsegError(
            f"{word_list} may hold your edits: give it as `words` to use it, "
            "or as `word_list` to replace it"
        )

    words = list(filter(_is_learnable, wanted))
    facts = settings.record() | {"characters": characters, "new_words": len(words)}
    record = provenance("adapt", **facts, base=base.file)
    adapted = base.revised(add_words(base, words, text), words, record)
    with ExitStack() as outputs:
        if word_list:
            stream = outputs.enter_context(atomic_text(word_list))
            stream.writelines(f"{line}\n" for line in listing)
            stream.flush()  # a full disk should show before the model is replaced
        adapted.save(settings.output)
    learnt = dict.fromkeys(_kept_whole(adapted, words))
    unlearnt = [word for word in wanted if word not in learnt]
    return Adaptation(characters, [*learnt], unlearnt, word_list, phrases)


def _lines(settings: AdaptSettings) -> Iterator[str]:
    files, reading = files_in(settings.raw), (settings.encoding, settings.encoding_errors)
    if settings.column is None:
        refuse_tables(files)
        return (line for text in read_texts(settings.raw, *reading) for line in text.lines)
    cells = read_column(files, settings.column, *reading)
    # A blank line keeps two cells from being rejoined as wrapped lines.
    return lines_in_memory(part for cell in cells for part in (cell, ""))


def _read_text(raw: Iterator[str]) -> str:
    """The distinct lines, unwrapped. Boilerplate would make its phrases look like terms."""
    lines = (" ".join(line.split()) for line in unwrap_lines(raw))
    return "\n".join(filter(None, dict.fromkeys(lines)))


def _count_chinese(text: str) -> int:
    return int(np.count_nonzero(categories()[code_points(text)] == Category.HAN))


def _is_learnable(word: str) -> bool:
    # Letters all fold alike, so a row for a word of letters alone would speak of every such word.
    return len(word) > 1 and word.split() == [word] and _count_chinese(word) > 0


def _read_words(lists: WordLists, encoding: str | None) -> list[str]:
    entries = read_word_lists(lists, encoding)
    words = [word for word in dict.fromkeys(entries.words) if entries.counts.get(word) != 0]
    if not any(map(_is_learnable, words)):
        raise CrfsegError("the list has no Chinese word to learn")
    if len(words) > MAX_WORDS:
        raise CrfsegError(
            f"the list has more than the limit of {MAX_WORDS:,} words: use it as a user dictionary"
        )
    return words


def _kept_whole(model: CrfModel, words: list[str]) -> list[str]:
    cuts = (Passage.read(model, "\n".join(words)).odds > 0).tolist()
    starts = np.cumsum([0, *(len(word) + 1 for word in words)]).tolist()
    return [w for w, at in zip(words, starts, strict=False) if not any(cuts[at + 1 : at + len(w)])]
