"""The decoder's shortcuts, and the pushes read from its tables, against the full scores."""

import random

import numpy as np
import pytest

import crfseg
from crfseg.crf.pushes import pushes
from crfseg.lattice import decoding
from crfseg.lattice.labels import UNITS_PER_NAT
from crfseg.text.gaps import CUT

TEMPLATES = {
    "window": "char(0) at -2..2\nchar(0,1) at -2..1\nchar(0,1,2) at -2..0\nchar(0,1,2,3) at -3..0",
    "wide": "char(0) at -8..8\nchar(0,1,2) at -3..1\nchar(-8,8)",
    "holes": "char(0)\nchar(-1,1)\nclass(0,1,2) at -1\nsame(0,3)\nsame(0,1)",
    "long": "char(0)\nchar(0,1,2)\nchar(0,1,2,3) at -7..4\nchar(0,1,2,3,4,5,6,7) at -8..0",
}
LATIN = ["a", "7", "abcdefghijkl", "1234567890123", "3.14", "x-1", "，", "。"]


@pytest.fixture(scope="module")
def sentences(sample_corpus):
    """Words of the sample, with long stretches that the rules decide around and among them."""
    rng = random.Random(0)
    lines = [line.split() for line in sample_corpus.read_text("utf-8").splitlines()[:120]]
    return [
        [*rng.choices(LATIN, k=2), *words[:3], rng.choice(LATIN), *words[3:5], rng.choice(LATIN)]
        for words in lines
    ]


@pytest.fixture(scope="module", params=[*TEMPLATES, "default"])
def segmenter(request, sentences, tmp_path_factory):
    if request.param == "default":
        return crfseg.Segmenter()
    folder = tmp_path_factory.mktemp("decoder")
    (folder / "templates").write_text(TEMPLATES[request.param])
    (folder / "corpus").write_text("\n".join(map(" ".join, sentences)), "utf-8")
    crfseg.train([folder / "corpus"], folder / "model", templates=folder / "templates")
    return crfseg.Segmenter(folder / "model")


def test_the_decoder_decides_and_weighs_as_the_whole_lattice_does(segmenter, sentences):
    rng = random.Random(1)
    lines = ["".join(words) for words in sentences]
    texts = [line[rng.randrange(8) : len(line) - rng.randrange(8)] for line in lines]
    texts += [" ".join(lines), "".join(lines), "".join(lines).replace("，", "").replace("。", "")]
    model, decider = segmenter.stored_model.model, segmenter.decider
    for scored in decoding.read(model, texts, decider.stages.constrainer):
        gaps, factors = decider.gaps_and_factors(scored.text)
        assert gaps.tolist() == scored.decide().tolist()
        assert factors == pytest.approx(scored.word_factors(gaps), rel=1e-5)


def test_a_gaps_pushes_add_up_to_what_a_cut_there_gains(segmenter, sentences):
    model = segmenter.stored_model.model
    for text in map("".join, sentences[:15]):
        scores = model.lattices([text])[0].scores.astype(int)
        cuts = segmenter.decider.gaps(text) == CUT
        gains = scores[2::2] + scores[1:-2:2] * cuts[:-2] + scores[3::2] * cuts[2:]
        found = pushes(model, text, cuts.tolist(), 0)[1:-1]
        sums = np.array([sum(push.nats for push in each) for each in found])
        assert (sums * UNITS_PER_NAT).tolist() == gains.tolist()
