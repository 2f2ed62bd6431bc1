"""What `adapt` and `train --base` gain in a domain, what they lose on news, and what they cost.

    python benchmarks/adaptation.py [-m MODEL] [--dev] [--millions N]...

The gold sets and the raw text are looked for in $CRFSEG_DATA. `adapt` reads a gold set's own text,
with the spaces removed: the text adapted to is the text scored.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
from processes import CRFSEG, DATA, measure

import crfseg
from crfseg.corpus.files import read_lines
from crfseg.corpus.formats import read_training_corpus
from crfseg.recipes.tables import markdown_table
from crfseg.scoring.scores import percent

CORRECTED = DATA / "domains/novel-zhuxian-dev.txt"
TESTS = {
    "Zhuxian": DATA / "domains/novel-zhuxian-test.txt",
    "Douluo": DATA / "domains/novel-douluo-test.txt",
    "Dermatology": DATA / "domains/dermatology-test.txt",
    "News": DATA / "pku-whole-names/test.txt",
}
DEV = {"Zhuxian": CORRECTED, "News": DATA / "pku-whole-names/dev.txt"}
LONG_TEXT = DATA / "raw/novels_classic.txt.xz"
FOLDS = 3

Sentences = list[list[str]]


def cut(model: Path | None, gold: Sentences) -> Sentences:
    return crfseg.Segmenter(model).cut_batch(map("".join, gold), threads=1)


def write(path: Path, sentences: Sentences, separator: str) -> Path:
    path.write_text("".join(separator.join(words) + "\n" for words in sentences), "utf-8")
    return path


def accuracy(base: Path | None, dev: bool, folder: Path) -> Iterator[list[str]]:
    golds = {name: read_training_corpus(path) for name, path in (DEV if dev else TESTS).items()}
    before = {name: crfseg.score(gold, cut(base, gold)).f1 for name, gold in golds.items()}
    model = folder / "new.model"

    def row(command: str, name: str, system: Sentences) -> list[str]:
        after = crfseg.score(golds[name], system).f1
        change = after - before[name]
        news = crfseg.score(golds["News"], cut(model, golds["News"])).f1 - before["News"]
        changes = [f"{100 * each:+.2f}" for each in (change, news)]
        return [command, name, percent(before[name]), percent(after), *changes]

    for name, gold in golds.items():
        raw = write(folder / "raw.txt", gold, "")
        crfseg.adapt(raw, model, model=base, word_list=folder / "words.txt")
        yield row("adapt", name, cut(model, gold))

    novel = golds["Zhuxian"]
    if dev:
        system = []
        for fold in range(FOLDS):
            start, end = len(novel) * fold // FOLDS, len(novel) * (fold + 1) // FOLDS
            others = write(folder / "others.txt", novel[:start] + novel[end:], " ")
            crfseg.train(others, model, base=base or "default")
            system += cut(model, novel[start:end])
    else:
        crfseg.train(CORRECTED, model, base=base or "default")
        system = cut(model, novel)
    yield row("train --base", "Zhuxian", system)


def cost(base: Path | None, millions: float, folder: Path) -> list[str]:
    raw, left = folder / "long.txt", millions * 1e6
    with raw.open("w", encoding="utf-8") as stream:
        for line in read_lines(LONG_TEXT):
            if left <= 0:
                break
            left -= stream.write(line + "\n")
    options = ["-m", base] if base else []
    spent = measure([*CRFSEG, "adapt", raw, *options, "-o", folder / "long.model"])
    return [f"{millions * 1e6 - left:,.0f}", *(f"{figure:.1f}" for figure in spent[:3])]


@click.command(help=__doc__)
@click.option("-m", "--model", type=Path, help="The base.  [default: bundled]")
@click.option("--dev", is_flag=True, help="Use the dev sets, and cross-validate `train --base`.")
@click.option("--millions", type=float, multiple=True, default=[1], help="Characters to time.")
def main(model: Path | None, dev: bool, millions: tuple[float, ...]) -> None:
    with tempfile.TemporaryDirectory() as name:
        header = ["Command", "Scored on", "F before", "F after", "Change", "Change on news"]
        click.echo(markdown_table(header, list(accuracy(model, dev, Path(name)))) + "\n")
        header = ["Characters adapted to", "Seconds", "CPU seconds", "Peak MB"]
        click.echo(markdown_table(header, [cost(model, each, Path(name)) for each in millions]))


if __name__ == "__main__":
    main()
