"""jieba's `analyse`: single words ranked by TF-IDF or TextRank, and an analyser for Whoosh."""

from crfseg.jieba.analyse.analyzer import ChineseAnalyzer as ChineseAnalyzer
from crfseg.jieba.analyse.textrank import TextRank as TextRank
from crfseg.jieba.analyse.tfidf import TFIDF as TFIDF
from crfseg.support.paths import StrPath

default_tfidf = TFIDF()
default_textrank = TextRank()

# As in jieba, two of these hide the modules of the same names.
extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
textrank = default_textrank.textrank


def set_stop_words(stop_words_path: StrPath) -> None:
    """Add the words of the file at `stop_words_path` to those that both rankings leave out."""
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)
