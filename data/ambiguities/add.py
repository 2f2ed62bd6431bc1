"""Adds the spaced sentences of the named files to the contexts in this folder.

A sentence is dropped if it is here already, or shares five characters in a row with a test case.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from crfseg.corpus.files import read_lines

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
FIRST_STAGE, HELD_OUT = HERE / "first-stage.txt", HERE / "held-out.txt"
HOLD_OUT_EVERY = 5
SHARED_CHARACTERS = 5


def runs(lines: Iterable[str]) -> set[str]:
    """Every run of five characters, without the spaces and the brackets of a checked span."""
    texts = (line.translate(str.maketrans("", "", " []")) for line in lines)
    size = SHARED_CHARACTERS
    return {text[at : at + size] for text in texts for at in range(len(text) - size + 1)}


def runs_of_the_tests() -> set[str]:
    files = ROOT.glob("tests/cases/*.json")
    cases = [case["text"] for file in files for case in json.loads(file.read_text("utf-8"))]
    return runs([*cases, *read_lines(ROOT / "data/everyday.txt")])


def main(paths: list[str]) -> None:
    tested = runs_of_the_tests()
    contexts = {path: list(read_lines(path)) for path in (FIRST_STAGE, HELD_OUT)}
    seen = {line.replace(" ", "") for lines in contexts.values() for line in lines}
    for line in (" ".join(line.split()) for path in paths for line in read_lines(path)):
        if (text := line.replace(" ", "")) and text not in seen and tested.isdisjoint(runs([text])):
            seen.add(text)
            contexts[FIRST_STAGE if len(seen) % HOLD_OUT_EVERY else HELD_OUT].append(line)
    for path, lines in contexts.items():
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
