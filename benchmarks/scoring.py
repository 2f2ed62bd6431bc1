"""The speed of `score` on plain corpora, beside the same call with no check for markup.

python benchmarks/scoring.py CORPUS...
"""

import sys

from timing import Call, race

import crfseg

REPEATS = 7


def scoring(path: str, corpus_format: str | None) -> Call:
    return lambda _: crfseg.score(path, path, corpus_format=corpus_format)


def main() -> None:
    for path in sys.argv[1:]:
        calls, paths = [scoring(path, None), scoring(path, "words")], [path] * (REPEATS + 1)
        checked, unchecked = (len(path) / each for each in race(calls, paths, REPEATS))
        print(f"{path}: {checked:.3f} s, which is {checked / unchecked:.2f} times that unchecked")


if __name__ == "__main__":
    main()
