"""The kernel's rivals, against every path scored by hand."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg.lattice.labels import UNITS_PER_NAT
from crfseg.models import load_model, open_model
from crfseg.reranking.features import WORD_FEATURES, Describer, span_keys
from crfseg.reranking.lexicon import STEPS
from crfseg.reranking.model import Reranker
from crfseg.text.gaps import CUT
from crfseg.text.marker_chain import MarkerChain
from crfseg.text.rules import Whitespace
from crfseg.training.reranking._regions import described_regions

DOUBT = 5


@pytest.fixture(scope="module")
def crf():
    return load_model()


@pytest.fixture(scope="module")
def regions(crf):
    describer = Describer(Reranker.from_file(open_model().reranker_file).lexicon, crf.folding)
    spaces = MarkerChain([Whitespace()])
    return lambda text: described_regions(crf, describer, DOUBT, text, spaces.gaps(text))


def path_score(lattice, cuts):
    cuts = cuts.astype(int)
    own = lattice.scores[::2] @ cuts[:-1] + lattice.scores[1::2] @ (cuts[:-1] * cuts[1:])
    steps = lattice.transitions[4 * cuts[:-2] + 2 * cuts[1:-1] + cuts[2:]]
    return (own + steps.sum()) / UNITS_PER_NAT


@given(st.text("他从小学画的将来马上把手才能个人", min_size=2, max_size=14))
def test_the_rivals_are_the_best_paths_with_their_scores(crf, regions, sentence):
    [lattice] = crf.lattices([sentence])
    best = lattice.best()
    for bounds, rivals, _, _ in regions(f"好的 {sentence}\n好的"):
        bounds = [bound - 3 for bound in bounds]
        if not 0 <= bounds[0] < len(sentence):
            continue
        expected = {}
        for inner in product([False, True], repeat=len(bounds) - 2):
            cuts = best.copy()
            cuts[bounds[1:-1]] = inner
            bits = sum(int(cut) << bit for bit, cut in enumerate(cuts[bounds]))
            expected[bits] = path_score(lattice, cuts) - path_score(lattice, best)
        close = sorted(score for score in expected.values() if score > -2 * DOUBT)
        assert rivals[0][1] == 0
        assert sorted(score for _, score, _ in rivals) == close[-8:]
        assert all(expected[cuts] == score for cuts, score, _ in rivals)
        assert all(len(pairs) == cuts.bit_count() for cuts, _, pairs in rivals)


def test_regions_follow_one_another(regions, lines):
    found = [bounds for bounds, *_ in regions("\n".join(lines))]
    assert len(found) > 100
    assert all(first[-1] <= second[0] for first, second in pairwise(found))


def test_a_word_counts_its_other_places(regions):
    def most(text):
        rows = [
            np.frombuffer(word, np.int16) / STEPS
            for _, _, words, _ in regions(text)
            for word in words
        ]
        return max(row[WORD_FEATURES.index("times a word")] for row in rows)

    assert most("他从小学画画") == 0
    assert most("这是小学。" * 3 + "他从小学画画") == pytest.approx(np.log1p(3), abs=0.05)


@pytest.mark.parametrize(("start", "end"), [(-1, 1), (1, 1), (0, 3)])
def test_a_span_must_lie_in_its_text(start, end):
    with pytest.raises(ValueError, match="outside"):
        span_keys(np.zeros(2, np.uint32), np.array([start]), np.array([end]))


def test_constraints_must_fit_the_text(crf):
    describer = Describer(Reranker.from_file(open_model().reranker_file).lexicon, crf.folding)
    with pytest.raises(ValueError, match="one gap more"):
        described_regions(crf, describer, DOUBT, "你好", np.full(2, CUT, np.int8))
