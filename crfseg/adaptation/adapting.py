"""From unlabelled text, or a list of words, to a model file."""

import zlib
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from crfseg.adaptation.discovery import find_words
from crfseg.adaptation.instruction import teach_words
from crfseg.adaptation.judge import Judge
from crfseg.adaptation.passage import Passage
from crfseg.corpus.atomic import atomic_text, check_outputs, is_stream
from crfseg.corpus.files import StrPath, display_name, read_lines, readable_paths
from crfseg.crf.base import Base
from crfseg.crf.model import CrfModel
from crfseg.errors import CrfsegError
from crfseg.text.characters import Kind, kinds
from crfseg.text.dictionary_file import read_dictionary
from crfseg.text.folding import code_points

MIN_CHARACTERS = 5000
MAX_WORDS = 200_000
LIST_SUFFIX = ".words.txt"


@dataclass(frozen=True)
class Adaptation:
    """What came of adapting.

    `characters` counts the text's Chinese ones. `words` were learnt, and `unlearnt` could not be,
    as when a rule cuts through one. `word_list` is the list, if one was written.
    """

    characters: int
    words: list[str]
    unlearnt: list[str]
    word_list: Path | None


def adapt(
    raw: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    model: StrPath | None = None,
    words: StrPath | None = None,
    word_list: StrPath | None = None,
    encoding: str | None = None,
) -> Adaptation:
    """Find the new words of the files `raw`, and write a `model` that knows them to `output`.

    The words are listed in `word_list`, by default beside `output`. Given the file `words`, such as
    that list after editing, its words are taught instead, and `raw` may be empty.
    """
    paths = readable_paths(raw)
    if words is None and not paths:
        raise CrfsegError("give some text to find words in, or a list of words with --words")
    if words is not None and word_list is not None:
        raise CrfsegError("--list cannot be used with --words: no words are looked for")
    lists_by_default = words is None and word_list is None and not is_stream(output)
    if lists_by_default:
        word_list = f"{output}{LIST_SUFFIX}"
    base = Base.open(model)
    check_outputs([output, word_list], [*paths, words, base.path])

    text, characters = _read_text(paths, encoding)
    if words is not None:
        taught, listing = _read_words(words, encoding), None
    elif characters < MIN_CHARACTERS:
        raise CrfsegError(
            f"too little text to adapt to: {characters:,} Chinese characters, "
            f"where at least {MIN_CHARACTERS:,} are needed"
        )
    else:
        counts = find_words(text, base.model, Judge.default())
        taught = list(counts)[:MAX_WORDS]
        listing = [f"{word}\t{counts[word]}" for word in taught]
        if lists_by_default:
            _check_unedited(Path(str(word_list)), listing, output)

    teachable = list(filter(_is_teachable, taught))
    provenance = {
        "adapted_to": [Path(path).name for path in paths],
        "characters": characters,
        "new_words": len(teachable),
        "words_from": words and Path(words).name,
        "list_crc32": None if listing is None else _checksum(listing),
    }
    adapted = base.revised(teach_words(base, teachable, text), teachable, provenance)
    with ExitStack() as outputs:
        if listing is not None and word_list is not None:
            stream = outputs.enter_context(atomic_text(word_list))
            stream.writelines(f"{line}\n" for line in listing)
            stream.flush()  # a full disk should show before the model is replaced
        adapted.save(output)
    written = None if word_list is None else Path(word_list)
    learnt = dict.fromkeys(_kept_whole(adapted, teachable))
    return Adaptation(characters, [*learnt], [w for w in taught if w not in learnt], written)


def _read_text(paths: list[StrPath], encoding: str | None) -> tuple[str, int]:
    """The text, and its count of Chinese characters.

    A line that comes again is dropped: boilerplate would make every phrase in it look like a term.
    """
    lines, characters = dict[str, None](), 0
    for path in paths:
        for line in read_lines(path, encoding):
            lines[" ".join(line.split())] = None
            characters += _count_chinese(line)
    return "\n".join(filter(None, lines)), characters


def _count_chinese(text: str) -> int:
    return int(np.count_nonzero(kinds()[code_points(text)] == Kind.HAN))


def _is_teachable(word: str) -> bool:
    # Letters all fold alike, so a row for a word of letters alone would speak of every such word.
    return len(word) > 1 and word.split() == [word] and _count_chinese(word) > 0


def _read_words(path: StrPath, encoding: str | None) -> list[str]:
    words = list(dict.fromkeys(read_dictionary(path, encoding).words))
    if not any(map(_is_teachable, words)):
        raise CrfsegError(f"{display_name(path)}: the list has no Chinese word to teach")
    if len(words) > MAX_WORDS:
        raise CrfsegError(
            f"{display_name(path)}: more than the limit of {MAX_WORDS:,} words; "
            "use it as a dictionary, with `segment -u`"
        )
    return words


def _check_unedited(word_list: Path, listing: list[str], output: StrPath) -> None:
    """A file that the user did not name may be replaced only if it is as a run left it."""
    if not word_list.exists():
        return
    with suppress(CrfsegError):
        found = _checksum(read_lines(word_list))
        if found == _checksum(listing):
            return
        if found == Base.open(Path(output)).model.provenance.get("list_crc32"):
            return
    raise CrfsegError(
        f"{word_list} may hold your edits: pass it to --words to use it, or to --list to replace it"
    )


def _checksum(lines: Iterable[str]) -> str:
    codes = code_points("\n".join(lines))
    return f"{zlib.crc32(codes.data):08x}"


def _kept_whole(model: CrfModel, words: list[str]) -> list[str]:
    cuts = (Passage.read(model, "\n".join(words)).odds > 0).tolist()
    starts = np.cumsum([0, *(len(word) + 1 for word in words)]).tolist()
    return [w for w, at in zip(words, starts, strict=False) if not any(cuts[at + 1 : at + len(w)])]
