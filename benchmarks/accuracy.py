"""The accuracy of crfseg and its peers: word F, whole names, crossings and product titles.

    python benchmarks/accuracy.py [-m MODEL]... [--dev] [--pkuseg WHEEL] [--failures]

The gold sets are looked for in $CRFSEG_DATA, and docs/reference/model-card.md defines the
measures. pkuseg needs `pip install spacy-pkuseg` for its code, and its authors' last wheel, which
holds the default model and serves on any platform:

    pip download pkuseg==0.0.25 --no-deps --python-version 3.8 --platform win_amd64
"""

import json
import logging
import os
import re
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import click

import crfseg
from crfseg.corpus.files import read_lines
from crfseg.corpus.formats import read_corpus
from crfseg.recipes.tables import markdown_table
from crfseg.scoring.scores import percent

Cut = Callable[[str], list[str]]

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("CRFSEG_DATA", "corpora"))
NEWS, ZHUXIAN = "pku-whole-names/test.txt", "domains/novel-zhuxian-test.txt"
DEV_TWINS = {NEWS: "pku-whole-names/dev.txt", ZHUXIAN: "domains/novel-zhuxian-dev.txt"}

NAME = re.compile("[一-鿿]{2,3}")
# The persons marked in the novels include nicknames and titles, such as 林师兄 and 老爷.
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏"
    "吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱"
    "严覃武戴莫孔向汤萧楚柳慕洛凌温傅乔宁"
)
TITLES = "师爷哥姐弟妹兄叔伯婶姨嫂爸妈父母娘公婆王总老少氏家某先夫小大董导队局府"
PERSONAL_NAME = re.compile(f"[{SURNAMES}][^{TITLES}]{{1,2}}")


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


def bounds(words: Sequence[str]) -> list[int]:
    return [0, *accumulate(map(len, words))]


def word_f(gold: list[list[str]], cut: Cut) -> str:
    return percent(crfseg.score(gold, (cut("".join(words)) for words in gold)).f1)


def f_score(pairs: Iterable[tuple[Iterable[Hashable], Iterable[Hashable]]]) -> float:
    """In percent, over the gold's and a system's spans of each sentence."""
    sets = [(set(gold), set(system)) for gold, system in pairs]
    correct = sum(len(gold & system) for gold, system in sets)
    return 200 * correct / sum(len(gold) + len(system) for gold, system in sets)


def count_crossing(found: Iterable[tuple[int, int]], gold: Sequence[str]) -> int:
    """The spans with a gold boundary inside them, and an edge that is none."""
    cuts = set(bounds(gold))
    return sum(
        not (start in cuts and end in cuts) and not cuts.isdisjoint(range(start + 1, end))
        for start, end in found
    )


def crossings(gold: list[list[str]], cut: Cut) -> str:
    """Words that cross the gold's, per 1,000 gold words."""
    count = sum(count_crossing(pairwise(bounds(cut("".join(words)))), words) for words in gold)
    return f"{1000 * count / sum(map(len, gold)):.2f}"


def names_whole(pattern: re.Pattern[str], records: list[dict[str, Any]], cut: Cut) -> str:
    whole = []
    for record in records:
        found = set(pairwise(bounds(cut(record["text"]))))
        whole += [
            (each["start"], each["end"]) in found
            for each in record["entities"]
            if each["type"] == "PER"
            and NAME.fullmatch(each["text"])
            and pattern.fullmatch(each["text"])
        ]
    return percent(sum(whole) / len(whole))


def queries_cut_badly(records: list[dict[str, Any]], cut: Cut) -> str:
    """The share of queries with an edge that is not a cut, where they first stand in their text."""
    bad = []
    for record in records:
        cuts = set(bounds(cut(record["text"])))
        for query in record["queries"]:
            start = record["text"].index(query)
            bad.append(not cuts >= {start, start + len(query)})
    return percent(sum(bad) / len(bad))


def queries_missed(
    records: Iterable[dict[str, Any]], cut: Cut, search: Callable[[str], Iterable[str]]
) -> float:
    """The percentage of queries with a word that is not among the search terms of their text."""
    missed = []
    for record in records:
        terms = set(search(record["text"]))
        missed += [not terms.issuperset(cut(query)) for query in record["queries"]]
    return 100 * sum(missed) / len(missed)


def cases_passed(cases: list[Case], cut: Cut) -> str:
    return f"{sum(case.passes(cut) for case in cases)}/{len(cases)}"


MEASURES: dict[str, tuple[Callable[[Any, Cut], str], str]] = {
    "F, news": (word_f, NEWS),
    "F, Zhuxian": (word_f, ZHUXIAN),
    "F, Douluo": (word_f, "domains/novel-douluo-test.txt"),
    "F, dermatology": (word_f, "domains/dermatology-test.txt"),
    "Names whole, web novels": (partial(names_whole, PERSONAL_NAME), "entities/webnovel-dev.jsonl"),
    "Names whole, MSRA": (partial(names_whole, NAME), "entities/msra-test.jsonl"),
    "Crossings, news": (crossings, NEWS),
    "Crossings, CityU": (crossings, "icwb2-data/gold/cityu_test_gold.utf8"),
    "Crossings, AS": (crossings, "icwb2-data/gold/as_testing_gold.utf8"),
    "Product queries cut badly": (queries_cut_badly, "search/products.jsonl"),
}


def read_gold(name: str, dev: bool) -> list[Any]:
    """A set's second half. With `dev`, its dev file, or its first half if it has none."""
    twin = DEV_TWINS.get(name) if dev else None
    path = DATA / (twin or name)
    rows = map(json.loads, read_lines(path)) if path.suffix == ".jsonl" else read_corpus(path)
    gold = list(filter(None, rows))
    if twin:
        return gold
    return gold[: len(gold) // 2] if dev else second_half(gold)


def second_half(gold: list[Any]) -> list[Any]:
    return gold[len(gold) // 2 :]


def measures(dev: bool, kinds: dict[str, list[Case]]) -> Iterator[tuple[str, Callable[[Cut], str]]]:
    """Without `dev`, the measures take the second half of each set, which nothing is tuned on."""
    for label, (measure, name) in MEASURES.items():
        if (DATA / name).exists():
            yield label, partial(measure, read_gold(name, dev))
        else:
            click.echo(f"{label} is left out: no {DATA / name}", err=True)
    if not dev:
        everyday = [case.words for cases in kinds.values() for case in cases]
        yield "F, everyday", partial(word_f, everyday)
        for kind, cases in kinds.items():
            yield f"Everyday, {kind}", partial(cases_passed, cases)


@click.command(help="\b\n" + __doc__.replace("\n\n", "\n\n\b\n"))
@click.option("--model", "-m", "models", multiple=True, help="In place of the default model.")
@click.option("--dev", is_flag=True, help="Use dev sets and first halves, not second halves.")
@click.option("--pkuseg", type=click.Path(exists=True, path_type=Path), help="pkuseg's wheel.")
@click.option("--peers/--no-peers", "with_peers", default=True)
@click.option("--failures", is_flag=True, help="List the everyday sentences that crfseg fails.")
def main(
    models: tuple[str, ...], dev: bool, pkuseg: Path | None, with_peers: bool, failures: bool
) -> None:
    kinds = read_cases(ROOT / "data/everyday.txt")
    ours = [
        (Path(model).name if model else "crfseg", crfseg.Segmenter(model).cut)
        for model in models or [None]
    ]
    names, cuts = zip(*ours, *(peers(pkuseg) if with_peers else ()), strict=True)
    rows = [[label, *map(measure, cuts)] for label, measure in measures(dev, kinds)]
    click.echo(markdown_table(["Measure", *names], rows))
    for name, cut in ours if failures else ():
        for case in (case for cases in kinds.values() for case in cases):
            if not case.passes(cut):
                expected = " ".join(case.words[case.checked])
                click.echo(f"{name}: [{expected}] {' '.join(cut(''.join(case.words)))}", err=True)


if __name__ == "__main__":
    main()
