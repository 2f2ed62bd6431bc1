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

# The best matches up to a gap: their total gain, and the size of one that ends there, or 0.
Choice = cython.struct(gain=cython.longlong, size=cython.int)
# `odds` are filled for the clauses with a match, of which the last ends at `known`; that is -1
# once memory has run out. `choices` can no longer change up to `final`.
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
        longest = cython.declare(cython.int[BLOCK])
        first: Size = 0
        while not self.words.longest(
            chars + first, min(BLOCK, length - first), length - first, longest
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
            length, scores, transitions, gaps, joined, odds, -1, choices, 0
        )
        if memory and joined:
            sentence.known = 0
            self.choose(cython.address(sentence), chars, first, longest)
        if joined != gaps:
            free(joined)
        if not is_small:
            free(memory)
        return -1 if sentence.known < 0 else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self, sentence: SentencePointer, chars: Chars, first: Size, longest: cython.p_int
    ) -> cython.void:
        """Mark the best matches from `first` on, whose block `longest` holds."""
        starts = cython.declare(cython.int[BLOCK])
        sizes = cython.declare(cython.int[8])
        length: Size = sentence.length
        index: cython.int
        k: cython.int
        while True:
            count: cython.int = 0
            for index in range(min(BLOCK, length - first)):
                starts[count] = index
                count += longest[index] > 0
            for index in range(count):
                start: Size = first + starts[index]
                carry(sentence, start)
                sizes[0] = longest[starts[index]]
                matches: cython.int = 1
                if sizes[0] > 2 - self.words.has_singles:
                    size: Size = min(sizes[0], MAX_IN_CONTEXT)
                    matches = self.words.matches(chars + start, size, sizes)
                for k in range(matches):
                    offer(sentence, start, sizes[k])
            first += BLOCK
            if first >= length:
                break
            self.words.longest(chars + first, min(BLOCK, length - first), length - first, longest)
        mark_best(sentence)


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
def offer(sentence: SentencePointer, start: Size, size: cython.int) -> cython.void:
    """Make a match the choice at its end, if it may hold and gains the most."""
    end: Size = start + size
    if sentence.joined[start] == JOIN or sentence.joined[end] == JOIN:
        return
    start_odds: cython.int = odds_at(sentence, start)
    inner: cython.int = 0
    at: Size
    for at in range(start + 1, end):
        inner = max(inner, odds_at(sentence, at))
    cost: cython.int = edge_cost(start_odds, odds_at(sentence, end))
    if cost < MAX_COSTS[size]:
        # Between matches whose edges are equally good, the model's cuts inside them decide.
        cost += min(inner, 8 * UNITS_PER_NAT) // 16
        gain: cython.longlong = max(GAIN_PER_GAP * (size - 1) - cost, 1)
        gain += sentence.choices[start].gain
        if gain > sentence.choices[end].gain:
            sentence.choices[end] = Choice(gain, size)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def carry(sentence: SentencePointer, gap: Size) -> cython.void:
    """Make the choices final up to a gap, where leaving a character out is a choice too."""
    choices: cython.pointer[Choice] = sentence.choices
    best: cython.longlong = choices[sentence.final].gain
    at: Size
    for at in range(sentence.final + 1, gap + 1):
        choices[at].size *= choices[at].gain > best
        best = choices[at].gain = max(best, choices[at].gain)
    sentence.final = gap


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mark_best(sentence: SentencePointer) -> cython.void:
    end: Size = sentence.length
    carry(sentence, end)
    at: Size
    while sentence.choices[end].gain:
        start: Size = end - sentence.choices[end].size
        if start == end:
            end -= 1
            continue
        for at in range(start + 1, end):
            sentence.gaps[at] = JOIN
        sentence.gaps[start] = sentence.gaps[end] = CUT
        end = start


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def odds_at(sentence: SentencePointer, gap: Size) -> cython.int:
    """The log-odds of a cut. They are computed clause by clause, and never for an earlier one."""
    if not JOIN < sentence.gaps[gap] < CUT:
        return CERTAIN if sentence.gaps[gap] == CUT else -CERTAIN
    if 0 <= sentence.known <= gap:
        sentence.known = clause_odds(
            sentence.scores,
            sentence.transitions,
            sentence.length,
            sentence.gaps,
            gap,
            sentence.odds,
        )
    return sentence.odds[gap]
