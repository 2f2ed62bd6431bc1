"""The teacher's part: choosing lines of raw text, and segmenting them."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np

from crfseg.corpus.examples import Example
from crfseg.lattice.model import Model
from crfseg.models import ModelSource
from crfseg.segmenter import Segmenter
from crfseg.support.atomic import atomic_text
from crfseg.support.progress import progress
from crfseg.version import __version__

# Words with single spaces between them, which is compact; or an example, if it has unknown gaps.
Line = str | Example
AnyLine = TypeVar("AnyLine", bound=Line)

# A killed run loses at most this many lines of the teacher's work.
_LINES_PER_PART = 2000
# A longer line, such as a whole chapter, is chosen from piece by piece.
_MAX_LINE = 500
_PIECE = re.compile(rf".{{1,{_MAX_LINE}}}$|.{{1,{_MAX_LINE}}}[。！？ ]|.{{{_MAX_LINE}}}")


def text_of(line: Line) -> str:
    return line.replace(" ", "") if isinstance(line, str) else line.text


def words_of(line: Line) -> list[str]:
    """The words that are wholly labelled."""
    return line.split(" ") if isinstance(line, str) else line.words()


def example_of(line: Line) -> Example:
    return Example.of(line.split(" ")) if isinstance(line, str) else line


def split_off(lines: Iterable[AnyLine], hold_out: int | None) -> tuple[list[AnyLine], list[str]]:
    """The lines to learn from, and every `hold_out`-th, unless it is only partly labelled."""
    kept: list[AnyLine] = []
    held_out: list[str] = []
    for number, line in enumerate(lines, 1):
        if line and hold_out and number % hold_out == 0 and isinstance(line, str):
            held_out.append(line)
        elif line:
            kept.append(line)
    return kept, held_out


def in_pieces(line: AnyLine) -> list[AnyLine | str]:
    """A long line cut after sentences or words, where it has any."""
    if not isinstance(line, str) or len(line) <= _MAX_LINE:
        return [line]
    return [piece.strip() for piece in _PIECE.findall(line)]


def least_sure(student: Model, lines: Sequence[AnyLine], characters: int) -> list[AnyLine]:
    """The lines with the most errors to be expected for their length, up to so many characters."""
    if sum(len(text_of(line)) for line in lines) <= characters:
        return list(lines)
    doubts = np.zeros(len(lines))
    for number, line in enumerate(progress(lines, desc="choosing", unit=" lines")):
        (lattice,) = student.lattices([text_of(line)])
        cut = lattice.cut_probabilities()
        doubts[number] = np.minimum(cut, 1 - cut).mean()
    return _first_that_fit(lines, np.argsort(-doubts, kind="stable").tolist(), characters)


def at_random(lines: Sequence[AnyLine], characters: int, seed: int) -> list[AnyLine]:
    """Lines of up to so many characters in all, in their order."""
    order = np.random.default_rng(seed).permutation(len(lines)).tolist()
    return _first_that_fit(lines, order, characters)


def _first_that_fit(lines: Sequence[AnyLine], order: list[int], characters: int) -> list[AnyLine]:
    chosen = []
    for number in order:
        if (length := len(text_of(lines[number]))) <= characters:
            chosen.append(number)
            characters -= length
    return [lines[number] for number in sorted(chosen)]


class Teacher:
    """A model that labels lines. It keeps them in a folder, by a hash of all that made them."""

    def __init__(self, model: ModelSource, folder: Path) -> None:
        # A segmenter brings its dictionaries.
        self._segmenter = model if isinstance(model, Segmenter) else Segmenter(model, rules=False)
        self._folder, self.file = folder, self._segmenter.stored_model.file
        options = self._segmenter.__getstate__() | {"model": self.file.digest()}
        self._identity = ascii([__version__, options]).encode()

    def label(self, lines: Sequence[str]) -> Iterator[str]:
        """Each line with single spaces between its words."""
        for first in progress(range(0, len(lines), _LINES_PER_PART), desc="labelling"):
            part = lines[first : first + _LINES_PER_PART]
            name = hashlib.sha256(self._identity + "\n".join(part).encode()).hexdigest()[:32]
            path = self._folder / f"{name}.txt"
            if not path.exists():
                self._folder.mkdir(exist_ok=True)
                with atomic_text(path) as stream:
                    for words in self._segmenter.cut_batch(part):
                        stream.write(" ".join(" ".join(words).split()) + "\n")
            yield from path.read_text("utf-8").split("\n")[:-1]

    def forget(self) -> None:
        """Remove its work, and the folder too unless something else is kept there."""
        for path in self._folder.glob(f"{'[0-9a-f]' * 32}.txt"):
            path.unlink()
        with suppress(OSError):
            self._folder.rmdir()
