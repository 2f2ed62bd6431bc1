"""Short user words, which hold only where the model's odds allow.

See docs/guides/dictionaries.md.
"""

import cython
from cython.cimports.crfseg.lattice.chain import CERTAIN, UNITS_PER_NAT, clause_odds
from cython.cimports.crfseg.lattice.markers import LatticeMarker
from cython.cimports.crfseg.support.kernels import Chars, Size
from cython.cimports.crfseg.text.marker import CUT, JOIN, Marker, guarded
from cython.cimports.crfseg.text.trie import BLOCK, MAX_IN_CONTEXT, Trie
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memset

Scores = cython.typedef(cython.pointer[cython.const[cython.short]])
Transitions = cython.typedef(cython.pointer[cython.const[cython.int]])

# A match's cost is the sum of the log-odds against a cut at its two edges. It may hold if that is
# under the limit for its size, since longer matches are seldom chance.
MAX_COSTS = cython.declare(cython.int[5], [int(n * UNITS_PER_NAT) for n in (0, 3.5, 3.5, 5, 7)])
# What a match gains for each gap that it joins. So a word beats those inside it, unless its cost is
# much higher.
GAIN_PER_GAP = cython.declare(cython.int, 3 * UNITS_PER_NAT)

# The best matches up to a gap are one number: their total gain, above three bits for the size of
# the one that ends there, or NO_MATCH. So of equal gains, `max` takes no match, or the longest.
Choice = cython.typedef(cython.longlong)
NO_MATCH = cython.declare(Choice, 7)
# `odds` are filled for the clauses with a match, up to `known`. `choices` can no longer change up
# to `final`.
Sentence = cython.struct(
    length=Size,
    scores=Scores,
    transitions=Transitions,
    gaps=cython.p_schar,
    joined=cython.p_schar,
    odds=cython.p_short,
    known=Size,
    choices=cython.pointer[Choice],
    final=Size,
)
SentencePointer = cython.typedef(cython.pointer[Sentence])


@cython.final
@cython.cclass
class WordsInContext(LatticeMarker):
    """A marker that keeps whole the matches with the highest total gain that do not overlap.

    They cut into no span of the markers before this one, nor of `guard`.
    """

    words: Trie
    guard: Marker

    def __init__(self, words: Trie, guard: Marker | None) -> None:
        self.words = words
        self.guard = guard

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(
        self,
        chars: Chars,
        length: Size,
        scores: Scores,
        transitions: Transitions,
        gaps: cython.p_schar,
    ) -> cython.int:
        sizes = cython.declare(cython.int[BLOCK])
        first: Size = 0
        while not self.words.short_words(
            chars + first, min(BLOCK, length - first), length - first, sizes
        ):
            first += BLOCK
            if first >= length:
                return 0
        small = cython.declare(Choice[BLOCK])
        size: Size = (length + 1) * (cython.sizeof(Choice) + cython.sizeof(cython.short))
        is_small: cython.bint = size <= BLOCK * cython.cast(Size, cython.sizeof(Choice))
        memory: cython.p_void = memset(small, 0, size) if is_small else calloc(size, 1)
        choices: cython.pointer[Choice] = cython.cast(cython.pointer[Choice], memory)
        odds: cython.p_short = cython.cast(cython.p_short, choices + length + 1)
        joined: cython.p_schar = guarded(self.guard, chars, length, gaps)
        sentence: Sentence = Sentence(
            length, scores, transitions, gaps, joined, odds, 0, choices, 0
        )
        failed: cython.int = -1
        if memory and joined:
            failed = self.choose(cython.address(sentence), chars, first, sizes)
        if joined != gaps:
            free(joined)
        if not is_small:
            free(memory)
        return failed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self, sentence: SentencePointer, chars: Chars, first: Size, sizes: cython.p_int
    ) -> cython.int:
        """Mark the best matches from `first` on, whose block `sizes` holds. -1 is a failure."""
        starts = cython.declare(cython.int[BLOCK])
        length: Size = sentence.length
        index: cython.int
        while True:
            count: cython.int = 0
            for index in range(min(BLOCK, length - first)):
                starts[count] = index
                count += (sizes[index] > 0) & (sentence.joined[first + index] != JOIN)
            for index in range(count):
                start: Size = first + starts[index]
                found: cython.int = sizes[starts[index]]
                end: Size = start + 1 + (found > 1) + (found > 3) + (found > 7)
                if end >= sentence.known and fill_odds(sentence, start, end):
                    return -1
                carry(sentence, start)
                # The commonest sizes are offered whether or not they match, which needs no branch.
                offer(sentence, start, 1, found)
                offer(sentence, start, 2, found)
                if found > 3:
                    offer(sentence, start, 3, found)
                    offer(sentence, start, 4, found)
            first += BLOCK
            if first >= length:
                break
            self.words.short_words(chars + first, min(BLOCK, length - first), length - first, sizes)
        mark_best(sentence)
        return 0


def edges_allow(size: int, start_odds: int, end_odds: int) -> bool:
    """Whether a short match may hold, given the odds of a cut at its edges in the chain's units."""
    return edge_cost(start_odds, end_odds) < MAX_COSTS[min(max(size, 0), MAX_IN_CONTEXT)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def edge_cost(start_odds: cython.int, end_odds: cython.int) -> cython.int:
    return max(-start_odds, 0) + max(-end_odds, 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer(
    sentence: SentencePointer, start: Size, size: cython.int, found: cython.int
) -> cython.void:
    """Make a match the choice at its end, if it is among those `found`, may hold and gains most."""
    is_found: Choice = found >> size - 1 & 1
    end: Size = start + size * is_found
    inner: cython.int = 0
    at: Size
    for at in range(1, size):
        inner = max(inner, sentence.odds[start + at * is_found])
    cost: cython.int = edge_cost(sentence.odds[start], sentence.odds[end])
    may_hold: Choice = is_found & (cost < MAX_COSTS[size]) & (sentence.joined[end] != JOIN)
    # Between matches whose edges are equally good, the model's cuts inside them decide.
    cost += min(inner, 8 * UNITS_PER_NAT) // 16
    gain: Choice = (sentence.choices[start] >> 3) + max(GAIN_PER_GAP * (size - 1) - cost, 1)
    end = min(start + size, sentence.length)
    sentence.choices[end] = max(sentence.choices[end], (gain << 3 | size) & -may_hold)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def carry(sentence: SentencePointer, gap: Size) -> cython.void:
    """Make the choices final up to a gap, where leaving a character out is a choice too."""
    choices: cython.pointer[Choice] = sentence.choices
    at: Size
    for at in range(sentence.final, gap):
        choices[at + 1] = max(choices[at + 1], choices[at] | NO_MATCH)
    sentence.final = gap


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mark_best(sentence: SentencePointer) -> cython.void:
    gaps: cython.p_schar = sentence.gaps
    end: Size = sentence.length
    carry(sentence, end)
    while sentence.choices[end] > NO_MATCH:
        size: Size = sentence.choices[end] & NO_MATCH
        if size == NO_MATCH:
            end -= 1
            continue
        start: Size = end - size
        gaps[end - 1] = gaps[max(end - 2, start)] = gaps[max(end - 3, start)] = JOIN
        gaps[start] = gaps[end] = CUT
        end = start


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def fill_odds(sentence: SentencePointer, start: Size, end: Size) -> cython.int:
    """Fill the log-odds of a cut from `start` to `end`, a clause at a time. -1 is a failure."""
    gap: Size = max(start, sentence.known)
    while 0 <= gap <= end:
        if JOIN < sentence.gaps[gap] < CUT:
            gap = clause_odds(
                sentence.scores,
                sentence.transitions,
                sentence.length,
                sentence.gaps,
                gap,
                sentence.odds,
            )
        else:
            sentence.odds[gap] = CERTAIN if sentence.gaps[gap] == CUT else -CERTAIN
            gap += 1
    sentence.known = gap
    return -(gap < 0)
