"""Word F of crfseg and its peers, on news, three other domains and everyday sentences.

    python benchmarks/accuracy.py [-m MODEL]... [--pkuseg WHEEL] [--failures]

The gold sets are looked for in $CRFSEG_DATA. pkuseg needs `pip install spacy-pkuseg` for its code,
and its authors' last wheel, which holds the default model and serves on any platform:

    pip download pkuseg==0.0.25 --no-deps --python-version 3.8 --platform win_amd64
"""

import logging
import os
import re
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import click

import crfseg
from crfseg.corpus.files import read_lines
from crfseg.corpus.formats import read_corpus
from crfseg.evaluation.experiment.tables import markdown_table
from crfseg.scoring.scores import percent

Cut = Callable[[str], list[str]]

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("CRFSEG_DATA", "corpora"))
GOLD_SETS = {
    "News": "pku-whole-names/test.txt",
    "Dermatology": "domains/dermatology-test.txt",
    "Zhuxian": "domains/novel-zhuxian-test.txt",
    "Douluo": "domains/novel-douluo-test.txt",
}


@dataclass(frozen=True)
class Case:
    """A sentence, and the range of its words that is checked."""

    words: list[str]
    checked: slice

    def passes(self, cut: Cut) -> bool:
        found = set(spans(cut("".join(self.words))))
        return found.issuperset(spans(self.words)[self.checked])


def spans(words: list[str]) -> list[tuple[int, str]]:
    return list(zip(accumulate(map(len, words)), words, strict=True))


def read_cases(path: Path) -> dict[str, list[Case]]:
    """The sentences of data/everyday.txt, by kind."""
    kinds = defaultdict(list)
    kind = "other"
    for number, line in enumerate(read_lines(path), 1):
        if line.startswith("## "):
            kind = line[3:].strip()
        elif line.strip() and not line.startswith("#"):
            if not (match := re.fullmatch(r"([^][]*)\[([^][]+)\]([^][]*)", line)):
                raise click.ClickException(f"{path}, line {number}: expected one [checked span]")
            before, span, after = map(str.split, match.groups())
            checked = slice(len(before), len(before) + len(span))
            kinds[kind].append(Case(before + span + after, checked))
    return dict(kinds)


def peers(pkuseg_wheel: Path | None) -> Iterator[tuple[str, Cut]]:
    import jieba

    jieba.setLogLevel(logging.ERROR)
    yield "jieba", jieba.lcut
    if pkuseg_wheel is None:
        click.echo("pkuseg is left out: see --help", err=True)
        return
    import spacy_pkuseg

    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(pkuseg_wheel) as wheel:
            wheel.extractall(folder)
        pkuseg = spacy_pkuseg.pkuseg(str(Path(folder, "pkuseg/models/default")))
    yield "pkuseg", pkuseg.cut


def word_f(gold: list[list[str]], cut: Cut) -> str:
    return percent(crfseg.score(gold, (cut("".join(words)) for words in gold)).f1)


@click.command(help="\b\n" + __doc__.replace("\n\n", "\n\n\b\n"))
@click.option("--model", "-m", "models", multiple=True, help="In place of the default model.")
@click.option("--pkuseg", type=click.Path(exists=True, path_type=Path), help="pkuseg's wheel.")
@click.option("--peers/--no-peers", "with_peers", default=True)
@click.option("--failures", is_flag=True, help="List the everyday sentences that crfseg fails.")
def main(models: tuple[str, ...], pkuseg: Path | None, with_peers: bool, failures: bool) -> None:
    gold_sets = {}
    for name, path in GOLD_SETS.items():
        if (DATA / path).exists():
            gold_sets[name] = list(filter(None, read_corpus(DATA / path)))
        else:
            click.echo(f"{name} is left out: no {DATA / path}", err=True)
    kinds = read_cases(ROOT / "data/everyday.txt")
    everyday = [case for cases in kinds.values() for case in cases]
    gold_sets["Everyday"] = [case.words for case in everyday]
    ours = [
        (Path(model).name if model else "crfseg", crfseg.Segmenter(model).cut)
        for model in models or [None]
    ]
    rows = [
        [
            name,
            *(word_f(gold, cut) for gold in gold_sets.values()),
            *(
                f"{sum(case.passes(cut) for case in cases)}/{len(cases)}"
                for cases in kinds.values()
            ),
        ]
        for name, cut in [*ours, *(peers(pkuseg) if with_peers else ())]
    ]
    header = ["Segmenter", *(f"{name} F" for name in gold_sets), *map(str.capitalize, kinds)]
    click.echo(markdown_table(header, rows))
    for name, cut in ours if failures else ():
        for case in everyday:
            if not case.passes(cut):
                expected = " ".join(case.words[case.checked])
                click.echo(f"{name}: [{expected}] {' '.join(cut(''.join(case.words)))}", err=True)


if __name__ == "__main__":
    main()
