"""Scores a text's phrases with a small network. data/keywords/make.py fits it."""

from functools import cache, lru_cache

import numpy as np

from crfseg.hashing import PerfectHash
from crfseg.keywords._candidates import FEATURES, KeywordCandidates
from crfseg.keywords._phrases import Phrases
from crfseg.keywords._statistics import WordStatistics
from crfseg.keywords.frequencies import shipped_file
from crfseg.keywords.word_classes import word_classes
from crfseg.mlp import Mlp
from crfseg.segmenter import Segmenter
from crfseg.segmenting.compound_list import compounds
from crfseg.segmenting.stop_words import StopWords, term_filter
from crfseg.segmenting.terms import TermFilter
from crfseg.tagging.tagger import open_tagger

# What reports and papers say, whatever they are about, and the negations that `terms` keeps.
_NEVER = """记者 記者 通讯员 当地时间 當地時間 北京时间 责任编辑 責任編輯 微信公众号 本文 笔者
    原创文章 视频截图 相关负责人 同比 环比 有限公司 有限责任公司 股份有限公司 一般
    no nor not never cannot can't don't doesn't didn't isn't won't but however very too more most"""

_compounds = lru_cache(4)(compounds)


class CandidateFinder:
    """What finds a text's candidates, by one table of words."""

    def __init__(self, table: PerfectHash) -> None:
        self._statistics = WordStatistics(table)
        # The weights are for PKU's tags, so a segmenter's own tagger is not used.
        self._tagger = open_tagger()
        self._classes = word_classes(self._tagger.names)

    def find(
        self, text: str, segmenter: Segmenter, stop_words: StopWords = None
    ) -> KeywordCandidates:
        """The candidates of one document."""
        terms = _with_shipped(term_filter(stop_words))
        # Blank lines and indents would count as words, and move the places of the rest.
        text = "\n".join(filter(None, map(str.strip, str.splitlines(text))))
        cuts = segmenter.cuts(text)
        kinds = self._classes.take(self._tagger.tag_ids(text, cuts))
        kept, decider = terms.kept(text, cuts), segmenter.decider
        listed = _compounds(segmenter.forbidden)
        arrays = cuts.view(np.uint8), kinds, kept.view(np.uint8)
        phrases = Phrases(text, *arrays, decider, listed, self._statistics)
        return KeywordCandidates(phrases, terms, segmenter.forbidden)


@cache
def shipped_ranker() -> tuple[CandidateFinder, Mlp]:
    """The finder, and the network that gives each candidate's log-odds of being a keyword."""
    file = shipped_file()
    table = PerfectHash(file.array("pilots", np.uint16, 1), file.array("rows", np.uint16, 2), 1)
    return CandidateFinder(table), Mlp.from_file(file, "ranker", FEATURES)


@lru_cache(16)
def _with_shipped(terms: TermFilter) -> TermFilter:
    """The filter, with the shipped words too: phrases would run across 是 and 进行 without them."""
    return TermFilter(terms.stop_words | term_filter().stop_words | {*_NEVER.split()})
