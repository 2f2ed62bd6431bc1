"""The README's table and chart: crfseg beside jieba and rjieba at each job.

It rewrites the table in both READMEs, and docs/results/headline.svg. The measures are those of the
other benchmarks, on the halves of the gold sets in $CRFSEG_DATA that no setting was chosen on.
"""

import logging
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import accuracy
import entities
import jieba
import jieba.analyse
import jieba.posseg
import keywords
import retrieval
import rjieba
import tagging
from accuracy import f_score, second_half
from interfaces import take_turns, timer
from matplotlib import rc_context
from matplotlib.figure import Figure
from processes import DATA, parser
from timing import held_out_lines, race, thinned

from crfseg import Segmenter, extract_keywords
from crfseg.evaluation.entities import evaluate_entities
from crfseg.recipes.plots import STYLE
from crfseg.search import Analyzer

ROOT = Path(__file__).resolve().parents[1]
CHART = ROOT / "docs/results/headline.svg"
TABLE = re.compile(r"(?<=<!-- headline.py -->\n).*?(?=<!-- end -->)", re.DOTALL)
COLOURS = {"crfseg": "#1f6fb2", "jieba": "#b9bec4", "rjieba": "#858c94", "n-grams": "#5b6168"}
# jieba is slow enough to be timed on a part of the text.
JIEBA_SHARE = 0.03
ENTITY_TAGS = {"nr": "PER", "ns": "LOC", "nt": "ORG"}
# A row of calls.py, jieba's call for the same job, and the labels.
TIMED = [
    ("`cut`", jieba.lcut, "`cut`", "`cut`"),
    ("`cut`, reranked", jieba.lcut, "`cut`, reranked", "`cut`，重排序"),
    ("`tag`", jieba.posseg.lcut, "`tag`", "`tag`"),
    ("`jieba.lcut`", jieba.lcut, "a jieba program's `lcut`", "jieba 程序的 `lcut`"),
    (
        "`jieba.posseg.lcut`",
        jieba.posseg.lcut,
        "a jieba program's `posseg`",
        "jieba 程序的 `posseg`",
    ),
]
SPEED_PANELS = {
    "`cut`": "Speed of cut 分词速度",
    "`tag`": "Speed of tag 词性速度",
    "`jieba.lcut`": "A jieba program 迁移后速度",
}

Tagger = Callable[[str], tagging.Tagged]
PEER_TAGGERS: list[Tagger] = [tagging.jieba_tag, lambda text: tagging.as_pku(rjieba.tag(text))]


class Row(NamedTuple):
    """A measure, with a figure for each system of COLOURS that offers the job."""

    english: str
    chinese: str
    figures: Sequence[float]
    panel: str = ""  # its title in the chart, if it is drawn


def word_rows(plain: Segmenter, reranked: Segmenter) -> Iterator[Row]:
    cuts = plain.cut, reranked.cut, jieba.lcut, rjieba.cut
    for name, english, chinese in [
        (accuracy.NEWS, "news", "新闻"),
        (accuracy.ZHUXIAN, "a web novel", "网络小说"),
    ]:
        gold = accuracy.read_gold(name, dev=False)
        first, second, *peers = (float(accuracy.word_f(gold, cut)) for cut in cuts)
        panel = f"Words 分词\nF on {english}" if name == accuracy.ZHUXIAN else ""
        yield Row(f"Words: F on {english}", f"分词：{chinese} F 值", [first, *peers], panel)
        yield Row("The same, reranked", "同上，重排序", [second, *peers])


def tag_row(segmenter: Segmenter) -> Row:
    gold = second_half(tagging.tagged_news())
    scores = [
        f_score((tagging.spans(it), tagging.spans(tag(tagging.text_of(it)))) for it in gold)
        for tag in (segmenter.tag, *PEER_TAGGERS)
    ]
    labels = "Parts of speech: joint F on news", "词性标注：新闻联合 F 值"
    return Row(*labels, scores, "Tags 词性\njoint F on news")


def tagged_names(tag: Tagger, text: str) -> list[tagging.Span]:
    spans = tagging.spans(tag(text))
    return [(start, end, ENTITY_TAGS[name]) for start, end, name in spans if name in ENTITY_TAGS]


def entity_row(segmenter: Segmenter) -> Row:
    gold = second_half(entities.gold("msra-test.jsonl"))
    scores = [100 * evaluate_entities(gold, segmenter).f1]
    for tag in PEER_TAGGERS:
        scores.append(f_score((spans, tagged_names(tag, text)) for _, text, spans in gold))
    return Row("Entities: F on news", "命名实体：新闻 F 值", scores, "Entities 实体\nF on news")


def keyword_row(segmenter: Segmenter) -> Row:
    gold = second_half(keywords.read_gold(keywords.GOLD / "tnews-test.jsonl"))
    extractors = (
        partial(extract_keywords, top=keywords.TOP, segmenter=segmenter),
        partial(jieba.analyse.extract_tags, topK=keywords.TOP, withWeight=True),
    )
    scores = [mean(keywords.f_scores(each, gold)) for each in extractors]
    labels = "Keywords: F at 5 on headlines", "关键词：新闻标题 F@5"
    return Row(*labels, scores, "Keywords 关键词\nF at 5 on headlines")


def search_row(segmenter: Segmenter) -> Row:
    analyzer = Analyzer(segmenter)
    systems = [
        (analyzer, analyzer.query),
        *((retrieval.folded(peer.cut_for_search), None) for peer in (jieba, rjieba)),
        (retrieval.ngrams, retrieval.ngram_query),
    ]
    scores = [retrieval.mean_ndcg(*terms, part="even") for terms in systems]
    labels = "Search: nDCG@10 of BM25", "搜索：BM25 的 nDCG@10"
    return Row(*labels, scores, "Search 搜索\nnDCG@10")


def speed_rows(model: str | None, lines: list[str], repeats: int) -> Iterator[Row]:
    few = thinned(lines, JIEBA_SHARE * sum(map(len, lines)))
    for name, jiebas_call, english, chinese in TIMED:
        with timer(sys.executable, name, model) as process:
            ours, rjiebas = map(median, take_turns([process], lines, repeats))
        [jiebas] = race([jiebas_call], few, 1)
        speeds = [each / 1e6 for each in (ours, jiebas, rjiebas)]
        panel = f"{SPEED_PANELS[name]}\nmillion characters/s" if name in SPEED_PANELS else ""
        yield Row(f"Speed: {english}", f"速度：{chinese}", speeds, panel)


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
        figure = Figure(figsize=(10, 4.8), layout="constrained")
        panels = figure.subplots(2, len(rows) // 2, gridspec_kw={"wspace": 0.1, "hspace": 0.1}).flat
        for axes, row in zip(panels, rows, strict=True):
            names = list(COLOURS)[: len(row.figures)]
            bars = axes.bar(names, row.figures, color=[COLOURS[name] for name in names])
            axes.bar_label(bars, list(map(spell, row.figures)), padding=2)
            axes.set_title(row.panel, fontsize=10)
            axes.set(yticks=[], ylim=(0, 1.18 * max(row.figures)), xlim=(-0.6, len(names) - 0.4))
            axes.tick_params(length=0, labelsize=9)
        figure.savefig(CHART, metadata={"Date": None})


def main() -> None:
    options = parser(__doc__, repeats=7)
    options.add_argument("--characters", type=float, default=4e6, help="to time, at most")
    args = options.parse_args()
    if not DATA.is_dir():
        sys.exit("no corpora: set CRFSEG_DATA")
    jieba.setLogLevel(logging.ERROR)
    segmenter = Segmenter(args.model)
    lines = thinned(held_out_lines(args.text), args.characters)
    rows = [
        *word_rows(segmenter, Segmenter(args.model, rerank=True)),
        *(row(segmenter) for row in (tag_row, entity_row, keyword_row, search_row)),
        *speed_rows(args.model, lines, args.repeats),
    ]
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
