"""Users' rerankers: training, storing and keeping them."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import crfseg
from crfseg import CrfsegError, Segmenter
from crfseg.corpus.formats import read_training_corpus
from crfseg.modelfile import read_model, write_model
from crfseg.models import describe_model, load_model
from crfseg.reranking.lexicon import CLUSTERS
from crfseg.text.folding import Folding
from crfseg.training.reranking.counts import CorpusCounts, block_of, cluster, keys_of_words


def test_the_first_stage_is_the_same_and_the_second_gains(
    reranked_model, tiny_model, sample_corpus
):
    gold = sample_corpus.with_name("test.txt")
    alone = crfseg.evaluate(gold, reranked_model)
    assert alone == crfseg.evaluate(gold, tiny_model)
    assert crfseg.evaluate(gold, Segmenter(reranked_model, rerank=True)).f1 > alone.f1


def test_a_seed_gives_one_file(reranked_model, sample_corpus, tmp_path):
    crfseg.train([sample_corpus], tmp_path / "again", rerank=True)
    assert (tmp_path / "again").read_bytes() == reranked_model.read_bytes()


def test_crfsuite_and_raw_text(cli, sample_corpus, lines, tmp_path):
    raw, model = tmp_path / "raw.txt", tmp_path / "pa.model"
    raw.write_text("\n".join(lines), encoding="gbk")
    options = "--algo", "pa", "--iterations", 5, "--rerank", "--raw", raw
    assert cli("train", sample_corpus, "-o", model, *options).exit_code == 0
    assert "".join(Segmenter(model, rerank=True).cut(lines[0])) == lines[0]
    assert load_model(model).reranker.arrays["pair_rows"][:, 3].any()
    assert "The reranker of pa.model" in cli("info", model).stdout


def test_refusals(tiny_model, sample_corpus, tmp_path):
    with pytest.raises(CrfsegError, match="no reranker; to get one, train a CRF with"):
        Segmenter(tiny_model, rerank=True)
    with pytest.raises(CrfsegError, match="`raw` needs `rerank`"):
        crfseg.train(sample_corpus, tmp_path / "m", raw=sample_corpus)
    for size in (2, 8):
        with pytest.raises(CrfsegError, match="too small to train a reranker"):
            crfseg.train(read_training_corpus(sample_corpus)[:size], tmp_path / "m", rerank=True)
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize(
    ("job", "is_default"), [("adapt", False), ("teach", False), ("train", False), ("adapt", True)]
)
def test_a_base_keeps_its_reranker(job, is_default, reranked_model, sample_corpus, lines, tmp_path):
    base, output = "default" if is_default else reranked_model, tmp_path / "new.model"
    if job == "adapt":
        (tmp_path / "words.txt").write_text("云岚宗\n", encoding="utf-8")
        crfseg.adapt(None, output, model=base, words=tmp_path / "words.txt")
    elif job == "teach":
        crfseg.teach(lines, output, student=base, teacher="default", epochs=1)
    else:
        crfseg.train(sample_corpus, output, base=base, iterations=1)
    assert describe_model(output)["reranker"] | {"file": ""} == describe_model(base)["reranker"] | {
        "file": ""
    }
    assert pickle.loads(pickle.dumps(Segmenter(output, rerank=True))).cut("你好")


def test_words_with_like_neighbours_share_a_cluster():
    rng, folding = np.random.default_rng(0), Folding.default()
    kinds = [[chr(0x3400 + 300 * kind + k) for k in range(300)] for kind in range(2)]
    sentences = [
        ["吃", rng.choice(kinds[0]), "了", "去", rng.choice(kinds[1]), "吧"] for _ in range(4000)
    ]
    counts = CorpusCounts.of([block_of(sentences)], folding)
    clusters, affinities = cluster(counts)
    foods, places, [eat] = (
        set(clusters[np.searchsorted(counts.words.keys, keys_of_words(words, folding))])
        for words in (*kinds, ["吃"])
    )
    assert affinities.shape == (CLUSTERS, CLUSTERS)
    assert foods & places <= {0}
    assert min(affinities[eat, list(foods - {0})]) > max(affinities[eat, list(places - {0})])


@settings(max_examples=60)
@given(st.data())
def test_a_damaged_reranker_is_refused_or_harmless(reranked_model, tmp_path_factory, lines, data):
    file = read_model(reranked_model)
    header, arrays = file.header | {"reranker": dict(file.header["reranker"])}, dict(file.arrays)
    name = data.draw(st.sampled_from([it for it in sorted(arrays) if it.startswith("reranker.")]))
    array = arrays[name]
    noise = np.frombuffer(np.random.default_rng(0).bytes(array.nbytes), array.dtype)
    changes = [array[:0], array[:1], array[..., :-1], array.ravel(), noise.reshape(array.shape)]
    if data.draw(st.booleans()):
        arrays[name] = data.draw(st.sampled_from([*changes, array.astype(np.int64)]))
    else:
        key = data.draw(st.sampled_from(sorted(header["reranker"])))
        header["reranker"][key] = data.draw(
            st.sampled_from([None, "x", [], -5, 0, 99, 1e300, np.nan])
        )
    path = tmp_path_factory.mktemp("damaged") / "model"
    write_model(path, file.kind, header, arrays)
    try:
        segmenter = Segmenter(path, rerank=True)
    except CrfsegError as error:
        assert "damaged model file" in str(error)  # noqa: PT017
    else:
        text = "\n".join(lines[:40])
        assert "".join(token.text for token, _ in segmenter.confidences(text)) == text
