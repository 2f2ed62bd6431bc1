"""Every call that takes text, under random settings. With the sanitisers, it checks the kernels."""

import pickle
import random
from itertools import accumulate
from pathlib import Path

import pytest

import crfseg
from crfseg import Segmenter, jieba
from crfseg.integrations.whoosh import Analyzer
from crfseg.segmenting.stop_words import term_filter
from crfseg.text.variants import fold

FIXTURES = Path(__file__).parent / "fixtures"
MODEL, RERANKED = FIXTURES / "crf-format-1.model", FIXTURES / "stored-v3/reranked.model"
PIECES = [
    *"\0\ud800\udfff\U0010ffff\ufeff\u200d\u0301\u3000\x85 \t\n\r",
    *"𠀀👍🇨İßＡａ１é·《》“”，。.-@#%_/1aZ的壳王",
    *["招商", "银行", "中国科学院", "臺灣", "手机", "很高", "李明", "北京", "公司", "的的", "\r\n"],
    *["http://a.cn/", "a@b.cn", "iPhone15", "3.5%", "2024年", "👨‍👩‍👧", "Wi-Fi", "한글", "かな"],
]
CORRECTIONS = [
    "招 商银行",
    "的 的",
    "的的 的的的",
    "王",
    "a 1",
    "\0 \ud800",
    "𠀀 👍",
    "臺 灣",
    "北京公司",
]
# Around the sizes of the kernels' blocks and of their buffers on the stack.
REPEATS = [2, 15, 16, 17, 63, 64, 65, 127, 128, 129, 255, 256, 257, 600]
SEEDS = range(12)


class Text(str):
    __slots__ = ()


def any_text(rng, most=30):
    pieces = rng.choices(PIECES, k=rng.randrange(most + 1))
    return "".join(it * rng.choice(REPEATS) if rng.random() < 0.03 else it for it in pieces)


def any_words(rng):
    words = (any_text(rng, 3).strip() for _ in range(rng.choice([0, 3, 30])))
    return [word for word in words if len(word) < 200]


def any_segmenter(rng):
    model, rerank = rng.choice([(None, False), (MODEL, False), (None, True), (RERANKED, True)])
    return Segmenter(
        model,
        any_words(rng),
        soft_words=any_words(rng),
        forbidden=rng.choice([[], any_words(rng)]),
        patterns=rng.sample(["#.+?#", "a*", r"\d+.", r"\s.", "(?s).$"], rng.randrange(3)),
        strict=rng.random() < 0.5,
        rules=rng.random() < 0.7,
        granularity=rng.choice(["fine", "coarse", "jieba"]),
        rerank=rerank,
        corrections=rng.sample(CORRECTIONS, rng.choice([0, 4])),
        entity_model=rng.choice([None, None, FIXTURES / "stored-v3/entities.model"]),
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_segmenters_calls_agree(seed):
    rng = random.Random(seed)
    segmenter = any_segmenter(rng)
    texts = ["", " \n", Text("苹果"), *(rng.choice([str, Text])(any_text(rng)) for _ in range(15))]
    analyzer = crfseg.search.Analyzer(segmenter, bigrams=seed % 3 > 0)
    batch = pickle.loads(pickle.dumps(segmenter)).cut_batch(texts)
    for text, words in zip(texts, batch, strict=True):
        assert ("".join(words), segmenter.cut(text)) == (text, words)
        assert segmenter.explain(text[:60]).words == segmenter.cut(text[:60])
        assert segmenter.tag(text) == segmenter.tagger.tag(words)
        assert all(0 <= chance <= 1 for _, chance in segmenter.confidences(text))
        terms, bounds = segmenter.cut_for_search(text), [0, *accumulate(map(len, words))]
        assert all(text[start:end] == term != "" for term, start, end in terms)
        assert [term.start for term in terms] == sorted(term.start for term in terms)
        assert all(text[it.start : it.end] == it.text != "" for it in segmenter.entities(text))
        kept = term_filter().kept(str(text), segmenter.cuts(text))[bounds[:-1]]
        assert segmenter.terms(text) == [it for it, keep in zip(words, kept, strict=True) if keep]
        assert all(0 <= it[1] <= 1 for it in crfseg.extract_keywords(text, 99, segmenter))
        assert all(it.endchar <= len(text) for it in Analyzer(segmenter)(text, positions=True))
        assert crfseg.count([text], segmenter, stop_words=()).total() == len(
            segmenter.terms(text, ())
        )
        tokens, folded = analyzer.tokens(text), fold(str(text))
        assert analyzer(text) == [folded[start:end] for _, start, end in tokens]
        assert all(
            0 <= start < end <= len(text) for start, end in analyzer.highlight(text, text[:9])
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_jiebas_calls_agree_while_its_words_change(seed):
    rng = random.Random(seed)
    ranker, tokenizer = jieba.analyse.TFIDF(), jieba.Tokenizer(strict=seed % 2)
    ranker.tokenizer, ranker.postokenizer = tokenizer, jieba.posseg.POSTokenizer(tokenizer)
    for _ in range(8):
        for word in any_words(rng)[:3]:
            tokenizer.add_word(word, rng.choice([None, 0, 5]), rng.choice([None, "nr", "own"]))
        text = rng.choice([str, Text])(any_text(rng))
        words = tokenizer.lcut(text)
        assert "".join(words) == text
        assert [pair.word for pair in ranker.postokenizer.cut(text)] == words
        assert all(text[a:b] == it for it, a, b in tokenizer.tokenize(text, "search"))
        assert all(word in text for word in tokenizer.cut(text, cut_all=True))
        assert {*ranker.extract_tags(text), *ranker.extract_tags(text, allowPOS="n")} <= set(words)


@pytest.mark.parametrize("seed", range(2))
def test_training_takes_any_words(seed, tmp_path):
    rng = random.Random(seed)
    pieces = [it for it in PIECES if it.isalnum() or it in "👍，。"]
    rows = [rng.choices(pieces, k=rng.choice([1, 5, *REPEATS[:8]])) for _ in range(20)]
    tagged = [" ".join(f"{word}/{rng.choice('nvaw')}" for word in row) for row in rows]
    crfseg.train_tagger(tagged, tmp_path / "tagger", iterations=2)
    crfseg.train([" ".join(row) for row in rows], tmp_path / "model", algo="adagrad", iterations=2)
    texts = [any_text(rng) + "王" for _ in range(9)]
    marked = [
        {"text": it, "spans": [[rng.randrange(len(it)), len(it), rng.choice("ABCDE")]]}
        for it in texts
    ]
    crfseg.train_entities(marked, tmp_path / "entities", iterations=2)
    segmenter = Segmenter(
        tmp_path / "model",
        granularity="coarse",
        tagger=tmp_path / "tagger",
        entity_model=tmp_path / "entities",
    )
    for text in (any_text(rng) for _ in range(20)):
        assert "".join(word for word, _ in segmenter.tag(text)) == text
        assert all(text[it.start : it.end] == it.text for it in segmenter.entities(text))
