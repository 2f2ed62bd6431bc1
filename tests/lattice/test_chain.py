import numpy as np
import pytest

from crfseg import Segmenter
from crfseg.lattice import decoding
from crfseg.lattice.chain import CERTAIN_ODDS
from crfseg.lattice.labels import UNITS_PER_NAT
from crfseg.lattice.model import Lattice
from crfseg.text.gaps import CUT, FREE, JOIN
from crfseg.text.marker_chain import MarkerChain
from crfseg.text.rules import Rules

# Around the blocks of the best path, and the longest sentence that is worked on in the stack.
LENGTHS = [1, 2, 3, 8, 9, 30, 31, 32, 33, 61, 62, 200, 512, 513, 1500]


def random_case(length, spread):
    rng = np.random.default_rng([length, int(100 * spread)])
    lattice = Lattice.from_labels(rng.normal(0, spread, (length, 4)), rng.normal(0, spread, (4, 4)))
    return lattice, rng.choice(np.array([FREE] * 6 + [CUT, JOIN, 12, -20], np.int8), length + 1)


def plain_viterbi(lattice, gaps):
    """Of two paths with the same score, the one that joins last."""
    scores, steps = lattice.scores.tolist(), lattice.transitions.tolist()
    length = len(gaps) - 1

    def choices(gap):
        return {CUT: [1], JOIN: [0]}.get(gaps[gap], [0, 1]) if gap < length else [1]

    paths = [(-scores[1] * cut, [cut, 1]) for cut in choices(1)]  # the cost, and the cuts reversed
    for i in range(1, length):
        push = 0 if gaps[i] in (CUT, JOIN) else 8 * int(gaps[i])
        best = {}
        for cost, cuts in paths:
            for cut in choices(i + 1):
                gain = steps[4 * cuts[1] + 2 * cuts[0] + cut]
                gain += cuts[0] * (scores[2 * i] + push + cut * scores[2 * i + 1])
                path = (cost - gain, [cut, *cuts])
                best[cut, cuts[0]] = min(path, best.get((cut, cuts[0]), path))
        paths = best.values()
    return min(paths)[1][::-1]


@pytest.mark.parametrize("spread", [0.02, 2, 400])
@pytest.mark.parametrize("length", LENGTHS)
def test_the_best_path_is_that_of_a_plain_viterbi(length, spread):
    lattice, gaps = random_case(length, spread)
    assert lattice.best(gaps).tolist() == plain_viterbi(lattice, gaps)


@pytest.mark.parametrize("length", LENGTHS)
def test_the_odds_are_those_of_the_posteriors(length):
    lattice, gaps = random_case(length, 2)
    odds = lattice.odds(gaps)
    probabilities = 1 / (1 + np.exp(-odds[:-1] / UNITS_PER_NAT))
    assert probabilities == pytest.approx(lattice.cut_probabilities(gaps), abs=0.01)
    gaps[0] = gaps[-1] = CUT
    assert ((odds == CERTAIN_ODDS) == (gaps == CUT)).all()
    assert ((odds == -CERTAIN_ODDS) == (gaps == JOIN)).all()


@pytest.mark.parametrize("length", LENGTHS)
def test_extreme_scores_still_give_probabilities(length):
    lattice, gaps = random_case(length, 400)
    assert lattice.posteriors(gaps).sum(axis=1) == pytest.approx(1)


def test_a_text_has_odds_for_each_gap():
    model = Segmenter().stored_model.model
    (scored,) = decoding.read(model, ["我们喜欢 mp3，中国"], MarkerChain([Rules()]))
    assert ((scored.odds() > 0) == (scored.decide() == CUT)).all()
