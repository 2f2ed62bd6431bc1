"""The reranker as a marker, which stands in the place of its CRF."""

import cython
import numpy as np
from cython.cimports.crfseg.lattice.chain import UNITS_PER_NAT
from cython.cimports.crfseg.lattice.markers import Grounds, LatticeMarker, ModelMarker
from cython.cimports.crfseg.reranking.features import (
    GOLD,
    MAX_PAIRS,
    MAX_WORDS,
    NEIGHBOURS,
    SLOTS,
    TIMES_A_NEW_WORD,
    Describer,
    Description,
    Pair,
)
from cython.cimports.crfseg.reranking.rivals import MAX_RIVALS, Region
from cython.cimports.crfseg.reranking.window import ONE, Window, read_window
from cython.cimports.crfseg.support.kernels import Chars, Size, prefetch
from cython.cimports.crfseg.text.marker import CUT, JOIN
from cython.cimports.libc.math import expf
from cython.cimports.libc.stdint import int8_t, int64_t
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy

from crfseg.crf.model import CrfModel
from crfseg.mlp import Mlp
from crfseg.reranking import documents, model

Shorts = cython.typedef(cython.pointer[cython.const[cython.short]])
# An `Mlp` in integers, which compilers vectorise. `weights` has a row for each hidden unit. The
# output is `scale` times a sum, in nats.
Network = cython.struct(
    inputs=Size,
    units=Size,
    weights=Shorts,
    biases=cython.int[16],
    outputs=int64_t[16],
    bias=cython.float,
    scale=cython.float,
)

_WINDOW = cython.declare(Size, documents.WINDOW)
# On text unlike that which it learnt from, a reranker is surer than it should be.
_TEMPERATURE = cython.declare(cython.float, 1.75)
_WEIGHT_STEP = cython.declare(cython.float, model.WEIGHT_STEP)


@cython.final
@cython.cclass
class RerankingMarker(ModelMarker):
    """A marker that lets a CRF decide a window of lines, and then revises its doubtful gaps."""

    owners: list[object]
    crf: ModelMarker
    transitions: cython.int[8]
    describer: Describer
    word_network: Network
    pair_network: Network
    lexical_weights: cython.const[int8_t][::1]
    doubt: cython.int
    crf_weight: cython.float
    margin: cython.float

    def __init__(self, crf: CrfModel, reranker: model.Reranker) -> None:
        self.owners = [reranker.checked()]
        self.crf, self.transitions = crf.decoder, crf.transitions.tolist()
        self.describer = Describer(reranker.lexicon, crf.folding)
        self.owners.append(_round(reranker.word_network, cython.address(self.word_network)))
        self.owners.append(_round(reranker.pair_network, cython.address(self.pair_network)))
        self.lexical_weights = reranker.lexical_weights
        self.doubt = round(reranker.doubt * UNITS_PER_NAT)
        self.crf_weight, self.margin = reranker.crf_weight, reranker.margin

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def decide(
        self,
        chars: Chars,
        length: Size,
        gaps: cython.p_schar,
        marker: LatticeMarker,
        odds: cython.p_short,
        confidences: cython.p_float,
        grounds: cython.pointer[Grounds],
    ) -> cython.int:
        window = cython.declare(Window)
        window.transitions, window.doubt = self.transitions, self.doubt
        failed: cython.int = 0
        start: Size = 0
        while start < length and not failed:
            end: Size = min(start + _WINDOW, length)
            while end < length and chars[end - 1] != "\n":
                end += 1
            window.chars, window.length = chars + start, end - start
            factors: cython.p_float = confidences + start if confidences else cython.NULL
            failed = read_window(cython.address(window), self.crf, marker, gaps + start, factors)
            if not failed:
                self.revise(cython.address(window), gaps + start, factors)
                if odds:
                    memcpy(odds + start, window.odds, 2 * (window.length + 1))
            free(window.latest)
            start = end
        return failed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def revise(
        self, window: cython.pointer[Window], gaps: cython.p_schar, factors: cython.p_float
    ) -> cython.void:
        """Write the best rival of each region, while the next one's rows are on their way."""
        both = cython.declare(Description[2])
        found: cython.pointer[Description] = both
        following: cython.pointer[Description] = both + 1
        k: cython.int
        has_more: cython.bint = self.describer.find(window, found)
        while has_more:
            self.describer.fetch_rows(found)
            has_more = self.describer.find(window, following)
            self.describer.describe(window, found)
            region: cython.pointer[Region] = cython.address(found.region)
            best: cython.int = self.rescore(region, found)
            for k in range(1, region.size - 1):
                gaps[region.bounds[k]] = CUT if region.cuts[best] >> k & 1 else JOIN
            if factors:
                _set_factors(window, region, best, factors)
            found, following = following, found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rescore(
        self, region: cython.pointer[Region], found: cython.pointer[Description]
    ) -> cython.int:
        """Replace the rivals' scores, and return the best one's number."""
        words = cython.declare(cython.float[MAX_WORDS])
        pairs = cython.declare(cython.float[MAX_PAIRS])
        k: cython.int
        slot: cython.int
        for k in range(found.pair_count):
            for slot in range(SLOTS):
                prefetch(cython.address(self.lexical_weights[found.pairs[k].slots[slot]]))
        words[1] = 0
        has_unknown: cython.bint = False
        has_evidence: cython.bint = False
        for k in range(NEIGHBOURS, found.word_count):
            has_unknown |= not found.words[k].row[GOLD]
            has_evidence |= found.words[k].features[TIMES_A_NEW_WORD]
            words[k] = _output(cython.address(self.word_network), found.words[k].features)
        for k in range(found.pair_count):
            pair: cython.pointer[Pair] = found.pairs + k
            steps: cython.int = 0
            for slot in range(SLOTS):
                steps += self.lexical_weights[pair.slots[slot]]
            pairs[k] = _output(cython.address(self.pair_network), pair.features)
            pairs[k] += words[pair.right] + steps * _WEIGHT_STEP
        margin: cython.float = self.margin if has_unknown and not has_evidence else 0
        best: cython.int = 0
        rival: cython.int
        for rival in range(region.rivals):
            score: cython.float = self.crf_weight * region.scores[rival]
            for k in range(found.sizes[rival]):
                score += pairs[found.paths[rival][k]]
            # A rival that only joins or only splits has all of the CRF's cuts, or no others.
            shared: cython.int = region.cuts[rival] & region.cuts[0]
            is_nested: cython.bint = (shared == region.cuts[rival]) != (shared == region.cuts[0])
            score -= is_nested * margin
            region.scores[rival] = score
            best = rival if score > region.scores[best] else best
        return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _set_factors(
    window: cython.pointer[Window],
    region: cython.pointer[Region],
    best: cython.int,
    factors: cython.p_float,
) -> cython.void:
    """A word's probability is the share of the rivals with it, times that of its other gaps."""
    shares = cython.declare(cython.float[MAX_RIVALS])
    total: cython.float = 0
    rival: cython.int
    for rival in range(region.rivals):
        shares[rival] = expf((region.scores[rival] - region.scores[best]) / _TEMPERATURE)
        total += shares[rival]
    at: Size
    first: cython.int = 0
    last: cython.int
    for last in range(1, region.size):
        if region.cuts[best] >> last & 1:
            bounds: cython.int = (2 << last) - (1 << first)
            chance: cython.float = 0
            for rival in range(region.rivals):
                chance += 0 if (region.cuts[rival] ^ region.cuts[best]) & bounds else shares[rival]
            for at in range(region.bounds[first], region.bounds[last] + 1):
                odds: cython.float = abs(cython.cast(cython.int, window.odds[at]))
                chance /= 1 + expf(-odds / UNITS_PER_NAT) if odds >= window.doubt else 1
            for at in range(region.bounds[first], region.bounds[last]):
                factors[at] = 1
            factors[region.bounds[first]], first = chance / total, last


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _output(network: cython.pointer[Network], features: Shorts) -> cython.float:
    total: int64_t = 0
    unit: Size
    k: Size
    for unit in range(network.units):
        weights: Shorts = network.weights + unit * network.inputs
        hidden: cython.int = network.biases[unit]
        for k in range(network.inputs & -8):  # a multiple of 8, which a constant would unroll
            hidden += weights[k] * features[k]
        total += (hidden & ~(hidden >> 31)) * network.outputs[unit]  # rectified, with no branch
    return total * network.scale + network.bias


@cython.cfunc
def _round(mlp: Mlp, network: cython.pointer[Network]) -> object:
    """Fill in a network, and return the array that it points into."""
    steps = 32000 / max(np.abs(mlp.hidden_weights).max(), np.abs(mlp.hidden_biases).max() / 256, 1)
    rows: cython.short[:, ::1] = (mlp.hidden_weights.T * steps).round().astype(np.int16, order="C")
    network.units, network.inputs = rows.shape[0], rows.shape[1]
    network.weights = cython.address(rows[0, 0])
    network.bias, network.scale = mlp.output_bias[0], 1 / (steps * ONE * 4096)
    for unit in range(network.units):
        network.biases[unit] = round(float(mlp.hidden_biases[unit]) * steps * ONE)
        network.outputs[unit] = round(float(mlp.output_weights[unit]) * 4096)
    return rows
