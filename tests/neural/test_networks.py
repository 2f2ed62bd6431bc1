from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn import functional

import crfseg
from crfseg.neural import convnet, quantisation
from crfseg.neural.encoder import windows
from crfseg.neural.heads import B, CrfHead, E, GreedyHead, I, S
from crfseg.neural.initialisation import folding_for, starting_point
from crfseg.neural.layers import FoldedConv, GatedConv, neighbours
from crfseg.neural.model import build
from crfseg.neural.optimiser import rate_factor
from crfseg.neural.pretrained import read_encoder
from crfseg.neural.settings import NetworkSettings
from crfseg.neural.stream import Stream, gold_cuts
from crfseg.neural.training import word_f1
from crfseg.text.folding import Folding

CPU = torch.device("cpu")
RUN = st.text("我们在北京大学习中文，。a1\x02😀", min_size=1, max_size=70)


def scores(model, runs):
    stream = Stream.of(runs, model.folding, model.device)
    return model.scores(stream).split(np.diff(stream.offsets).tolist())


@pytest.fixture(scope="module")
def models(densenet, encoder, train_tiny):
    trained = {"densenet": densenet[0], "encoder": encoder[0]}
    trained["resnet"] = train_tiny(arch="resnet")[0]
    trained |= {head: train_tiny(head=head)[0] for head in ("greedy", "crf")}
    return trained | {context: train_tiny(context=context)[0] for context in ("unigram", "bigram")}


NAMES = ["densenet", "encoder", "resnet", "greedy", "crf", "unigram", "bigram"]


@pytest.mark.parametrize("name", NAMES)
def test_a_tiny_network_learns(models, sentences, name):
    one_character_words = crfseg.score(sentences, [list("".join(words)) for words in sentences])
    assert word_f1(models[name], sentences) > one_character_words.f1 + 0.15


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=8)
@given(runs=st.lists(RUN, min_size=2, max_size=4))
def test_batch_mates_change_nothing(models, name, runs):
    for run, together in zip(runs, scores(models[name], runs), strict=True):
        torch.testing.assert_close(together, scores(models[name], [run])[0], atol=1e-4, rtol=0)


@pytest.mark.skipif(not quantisation.is_faster(CPU), reason="no integer kernels on this CPU")
@pytest.mark.parametrize("name", ["densenet", "crf", "unigram", "bigram"])
def test_integers_stay_close_to_floats(models, sentences, name, monkeypatch):
    texts = list(map("".join, sentences))
    rounded = torch.cat(scores(models[name], texts))
    monkeypatch.setattr(quantisation, "is_faster", lambda device: False)
    exact = torch.cat(scores(replace(models[name]), texts))
    assert 0 < (rounded - exact).std() < 0.03 * exact.std()


@pytest.mark.skipif(not quantisation.is_faster(CPU), reason="no integer kernels on this CPU")
def test_integer_products_do_not_overflow():
    linear = quantisation.IntegerLinear(torch.ones(16, 512), None, torch.ones(512))
    for extreme in (-127, 127):
        found = linear(torch.full((3, 512), extreme, dtype=torch.int8))
        torch.testing.assert_close(found, torch.full((3, 16), 512.0 * extreme))


@pytest.mark.parametrize("name", ["densenet", "resnet", "crf"])
def test_windows_change_nothing(models, sentences, name, monkeypatch):
    line = "".join(map("".join, sentences[:40]))
    whole = scores(models[name], [line])
    monkeypatch.setitem(convnet.WINDOW, "cpu", 23)
    torch.testing.assert_close(scores(models[name], [line]), whole, atol=1e-4, rtol=0)


@given(st.lists(st.integers(2, 200), min_size=1, max_size=5), st.integers(16, 64))
def test_an_encoders_windows_answer_for_each_row_once(sizes, tokens):
    offsets = np.cumsum([0, *sizes])
    start, stop, keep_from, keep_to = windows(offsets, tokens).T
    assert [*keep_from, offsets[-1]] == [0, *keep_to]
    assert (stop - start < tokens).all()
    assert (offsets.searchsorted(start, "right") == offsets.searchsorted(stop)).all()
    assert (np.isin(start, offsets) | (keep_from - start == tokens // 8)).all()


def test_neighbours_are_a_convolution_of_each_sentence_alone():
    x, weight = torch.randn(7, 4), torch.randn(5, 4, 3)
    reach = torch.ones(7, 3, 1)
    reach[2, 2] = reach[3, 0] = 0
    expected = [functional.conv1d(part.T, weight, padding=1).T for part in x.split([3, 4])]
    found = functional.linear(neighbours(x, reach), weight.mT.flatten(1))
    torch.testing.assert_close(found, torch.cat(expected))


def test_folding_the_normalisation_is_exact():
    conv, x = GatedConv(6, 4), torch.randn(50, 6) * 3 + 1
    torch.nn.init.normal_(conv.norm.weight)
    torch.nn.init.normal_(conv.norm.bias)
    conv(x)
    torch.testing.assert_close(FoldedConv(conv)(x), conv.eval()(x))


@pytest.mark.parametrize("length", [2, 3, 6])
def test_crf_loss_is_the_log_likelihood(length):
    head, emissions, labels = CrfHead(), torch.randn(length, 4), torch.randint(4, (length,))
    torch.nn.init.normal_(head.transitions)
    paths = torch.tensor([labels.tolist(), *product(range(4), repeat=length)])
    totals = emissions[range(length), paths].sum(1)
    totals += head.transitions[paths[:, :-1], paths[:, 1:]].sum(1)
    expected = (totals[1:].logsumexp(0) - totals[0]) / length
    torch.testing.assert_close(head.loss(emissions, labels, 0), expected)


def test_labels():
    cuts = gold_cuts([["北京市", "的"], ["天气"]], CPU)
    assert cuts.tolist() == [1, 0, 0, 1, 1, 1, 0, 1]
    assert GreedyHead().labels(cuts).tolist() == [B, I, E, S, S, B, E, S]


def test_the_default_network_is_the_papers(sentences):
    stream = Stream.of(list(map("".join, sentences)), Folding.default(), CPU)
    chosen = NetworkSettings(masking=0).completed(len(stream))
    start = starting_point(chosen, stream.codes, Folding.default(), None)
    network = build(start.shape, start.vocabulary)
    bottlenecks = sum(256 * (512 + 128 * layer) for layer in range(12))
    expected = 150 * 1024 + bottlenecks + 12 * 384 * 256 + 2048 * 2
    assert (
        sum(p.numel() for n, p in network.named_parameters() if p.ndim == 2 and "." in n)
        == expected
    )

    # Batches hold real gaps only, so no padding can enter their statistics.
    batches = network.batches(stream, gold_cuts(sentences, CPU), chosen, np.random.default_rng(0))
    assert {len(batch) for batch in batches} == {chosen.batch_size}
    rows = torch.cat(batches)[: len(stream), :-1]
    assert sorted(rows.tolist()) == sorted(network.rows(stream.codes).tolist())


def test_the_papers_placeholders_and_schedule():
    assert folding_for(NetworkSettings(fold_punctuation=True)).fold("《Ｂ２》。学") == ",a0,,学"
    assert [rate_factor("paper", step, 0.5) for step in (0, 7999, 8000)] == [1, 1, 0.1]


def test_an_ensemble_averages_its_members(densenet):
    model, run = densenet[0], ["我们在北京大学学习"]
    first, second = (scores(replace(model, members=[m]), run)[0] for m in model.members)
    assert not torch.allclose(first, second)
    torch.testing.assert_close(scores(model, run)[0], (first + second) / 2)


@pytest.mark.parametrize("family", ["bert", "xlm-roberta"])
def test_an_encoder_computes_what_transformers_does(make_encoder, family):
    from transformers import AutoModel, AutoTokenizer

    folder, text = make_encoder(family), "我们的学生"
    codes = Stream.of([text], Folding.default(), CPU).codes
    shape, vocabulary, weights = read_encoder(folder, None, codes, Folding.default())
    ours = build(shape, vocabulary).eval()
    assert ours.load_state_dict(weights, strict=False).missing_keys == ["exit.weight", "exit.bias"]
    tokens, _ = next(ours.padded(Stream.of([text], Folding.default(), CPU), 64))
    ids = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt").input_ids
    theirs = AutoModel.from_pretrained(folder)(ids).last_hidden_state
    torch.testing.assert_close(ours.encode(tokens)[:, : len(text) + 2], theirs, atol=1e-4, rtol=0)
