"""The teacher's part: segmenting the lines that the student is least sure of."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from crfseg.corpus.atomic import atomic_text
from crfseg.lattice.model import Model
from crfseg.models import ModelSource
from crfseg.segmenter import Segmenter
from crfseg.support.progress import progress

# A killed run loses at most this many lines of the teacher's work.
_LINES_PER_PART = 2000


def split_off(sentences: Iterable[list[str]], hold_out: int | None) -> tuple[list[str], list[str]]:
    """The lines to learn from, and every `hold_out`-th, which nothing learns from."""
    kept: list[str] = []
    held_out: list[str] = []
    for number, words in enumerate(sentences, 1):
        if line := " ".join(words):
            (held_out if hold_out and number % hold_out == 0 else kept).append(line)
    return kept, held_out


def count_characters(line: str) -> int:
    return len(line) - line.count(" ")


def least_sure(student: Model, lines: Sequence[str], characters: int) -> list[str]:
    """The lines with the most errors to be expected for their length, up to so many characters."""
    lengths = np.array(list(map(count_characters, lines)))
    if lengths.sum() <= characters:
        return list(lines)
    doubts = np.zeros(len(lines))
    for number, line in enumerate(progress(lines, desc="choosing", unit=" lines")):
        (lattice,) = student.lattices([line.replace(" ", "")])
        cut = lattice.cut_probabilities()
        doubts[number] = np.minimum(cut, 1 - cut).mean()
    order = np.argsort(-doubts, kind="stable")
    return [lines[number] for number in np.sort(order[lengths[order].cumsum() <= characters])]


class Teacher:
    """A model that labels lines. It keeps them in a folder, by a hash of itself and the lines."""

    def __init__(self, model: ModelSource, folder: Path) -> None:
        # A segmenter brings its dictionaries.
        self._segmenter = model if isinstance(model, Segmenter) else Segmenter(model, rules=False)
        self._folder, self.file = folder, self._segmenter.stored_model.file
        options = self._segmenter.__getstate__() | {"model": self.file.digest()}
        self._identity = ascii(options).encode()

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
                        stream.write(" ".join(word for word in words if word != " ") + "\n")
            yield from path.read_text("utf-8").split("\n")[:-1]

    def forget(self) -> None:
        """Remove its work, and the folder too unless something else is kept there."""
        for path in self._folder.glob(f"{'[0-9a-f]' * 32}.txt"):
            path.unlink()
        with suppress(OSError):
            self._folder.rmdir()
