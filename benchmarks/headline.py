"""The README's table and chart: crfseg beside jieba and rjieba at each job.

It rewrites the table in both READMEs, and docs/results/headline.svg. The measures are those of the
other benchmarks, and the gold sets are looked for in $CRFSEG_DATA.
"""

import logging
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import accuracy
import jieba
import jieba.analyse
import jieba.posseg
import keywords
import retrieval
import rjieba
import tagging
from matplotlib import rc_context
from matplotlib.figure import Figure
from processes import DATA, parser
from timing import Call, held_out_lines, race, thinned

from crfseg import Segmenter, extract_keywords
from crfseg.recipes.plots import STYLE
from data.keywords.fitting import read_gold

ROOT = Path(__file__).resolve().parents[1]
CHART = ROOT / "docs/results/headline.svg"
TABLE = re.compile(r"(?<=<!-- headline.py -->\n).*?(?=<!-- end -->)", re.DOTALL)
COLOURS = {"crfseg": "#1f6fb2", "jieba": "#b9bec4", "rjieba": "#858c94", "n-grams": "#5b6168"}
# jieba is slow enough to be timed once, on a part of the text.
JIEBA_SHARE = 0.05


class Row(NamedTuple):
    """A measure, with a figure for each system of COLOURS that offers the job."""

    english: str
    chinese: str
    figures: Sequence[float]
    panel: str = ""  # its title in the chart, if it is drawn


def joint_f(tag: Callable[[str], tagging.Tagged]) -> float:
    return tagging.f_score(
        (tagging.spans(gold), tagging.spans(tag(tagging.text_of(gold))))
        for gold in tagging.tagged_news()
    )


def accuracy_rows(segmenter: Segmenter) -> Iterator[Row]:
    cuts = segmenter.cut, jieba.lcut, rjieba.cut
    news, novel = (
        [float(accuracy.word_f(accuracy.read_gold(name, dev=False), cut)) for cut in cuts]
        for name in (accuracy.NEWS, accuracy.ZHUXIAN)
    )
    yield Row("Words: F on news", "分词：新闻 F 值", news)
    panel = "Words 分词\nF on a web novel"
    yield Row("Words: F on a web novel", "分词：网络小说 F 值", novel, panel)

    labels = "Search: nDCG@10 of BM25", "搜索：BM25 的 nDCG@10"
    yield Row(*labels, retrieval.headline(segmenter), "Search 搜索\nnDCG@10")

    taggers = segmenter.tag, tagging.jieba_tag, lambda text: tagging.as_pku(rjieba.tag(text))
    labels = "Parts of speech: joint F on news", "词性标注：新闻联合 F 值"
    yield Row(*labels, list(map(joint_f, taggers)), "Tags 词性\njoint F on news")

    headlines = read_gold(keywords.GOLD / "tnews-test.jsonl")
    extractors = (
        partial(extract_keywords, top=keywords.TOP, segmenter=segmenter),
        partial(jieba.analyse.extract_tags, topK=keywords.TOP, withWeight=True),
    )
    scores = [sum(keywords.f_scores(each, headlines)) / len(headlines) for each in extractors]
    labels = "Keywords: F at 5 on headlines", "关键词：新闻标题 F@5"
    yield Row(*labels, scores, "Keywords 关键词\nF at 5 on headlines")


def speeds(ours: Call, slow: Call, fast: Call, lines: list[str], repeats: int) -> list[float]:
    """Million characters a second."""
    size = sum(map(len, lines))
    first, last = (size / seconds / 1e6 for seconds in race([ours, fast], lines, repeats))
    few = thinned(lines, JIEBA_SHARE * size)
    return [first, sum(map(len, few)) / race([slow], few, 1)[0] / 1e6, last]


def speed_rows(segmenter: Segmenter, lines: list[str], repeats: int) -> Iterator[Row]:
    cutting = speeds(segmenter.cut, jieba.lcut, rjieba.cut, lines, repeats)
    labels = "Segmenting: million characters a second", "分词速度（百万字/秒）"
    yield Row(*labels, cutting, "Speed 速度\nmillion characters/s")
    tags = speeds(segmenter.tag, jieba.posseg.lcut, rjieba.tag, lines, repeats)
    yield Row("Tagging: million characters a second", "词性标注速度（百万字/秒）", tags)


def spell(figure: float) -> str:
    return f"{figure:.2f}" if figure < 1 else f"{figure:.1f}"


def table(labels: Iterable[str], rows: list[Row]) -> str:
    lines = [f"| | {' | '.join(COLOURS)} |", "|---|" + "--:|" * len(COLOURS)]
    for label, row in zip(labels, rows, strict=True):
        best = max(row.figures)
        cells = [f"**{spell(each)}**" if each == best else spell(each) for each in row.figures]
        cells += ["–"] * (len(COLOURS) - len(cells))
        lines.append(f"| {label} | {' | '.join(cells)} |")
    return "".join(f"{line}\n" for line in lines)


def draw(rows: list[Row]) -> None:
    with rc_context(STYLE | {"axes.spines.left": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no glyph is embedded
        figure = Figure(figsize=(11, 2.7), layout="constrained")
        widths = [len(row.figures) for row in rows]
        panels = figure.subplots(1, len(rows), gridspec_kw={"wspace": 0.12, "width_ratios": widths})
        for axes, row in zip(panels, rows, strict=True):
            names = list(COLOURS)[: len(row.figures)]
            bars = axes.bar(names, row.figures, color=[COLOURS[name] for name in names])
            axes.bar_label(bars, list(map(spell, row.figures)), padding=2)
            axes.set_title(row.panel, fontsize=10)
            axes.set(yticks=[], ylim=(0, 1.18 * max(row.figures)), xlim=(-0.6, len(names) - 0.4))
            axes.tick_params(length=0)
        figure.savefig(CHART, metadata={"Date": None})


def main() -> None:
    options = parser(__doc__, repeats=5)
    options.add_argument("--characters", type=float, default=4e6, help="to time, at most")
    args = options.parse_args()
    if not DATA.is_dir():
        sys.exit("no corpora: set CRFSEG_DATA")
    jieba.setLogLevel(logging.ERROR)
    segmenter = Segmenter(args.model)
    lines = thinned(held_out_lines(args.text), args.characters)
    rows = [*accuracy_rows(segmenter), *speed_rows(segmenter, lines, args.repeats)]
    tables = {
        "README.md": table((row.english for row in rows), rows),
        "README.zh.md": table((row.chinese for row in rows), rows),
    }
    for name, text in tables.items():
        page = ROOT / name
        page.write_text(TABLE.sub(text, page.read_text("utf-8")), "utf-8")
    draw([row for row in rows if row.panel])
    print(tables["README.md"], end="")


if __name__ == "__main__":
    main()
