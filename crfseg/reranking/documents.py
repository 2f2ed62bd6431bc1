"""Long texts in windows: the lines that are evidence for one another."""

from collections.abc import Callable, Iterable, Iterator

from crfseg.support.batches import batches

# A window ends with the line that brings it to so many characters.
WINDOW = 50_000


def windows(blocks: Iterable[str]) -> Iterator[str]:
    """Blocks of whole lines, regrouped so that how they arrived makes no difference."""
    text = ""
    for block in blocks:
        text, start = text + block, 0
        while end := text.find("\n", start + WINDOW - 1) + 1:
            yield text[start:end]
            start = end
        text = text[start:]
    if text:
        yield text


def cut_as_document(cut: Callable[[str], list[str]], lines: Iterable[str]) -> Iterator[list[str]]:
    """The words of each line, with the others as evidence. The lines have no whitespace."""
    for batch in batches(lines, WINDOW):
        words = iter(cut("\n".join(filter(None, batch))))
        for line in batch:
            yield list(iter(words.__next__, "\n")) if line else []
