"""The window of classes in which Brown clustering picks its merges.

With f(x) = x log x, the mutual information of the classes is, up to constants,

    sum of f(pairs[a, b])  -  sum of ends[a] * log(size[a])

where `size` counts a class's occurrences and `ends` the ends of pairs that it holds. What a merge
adds to the first sum is kept in a table. Changing one count of pairs alters two rows of that
table, so a type costs time in proportion to the classes next to it, and most types have few.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, log

TABULATED = cython.declare(cython.longlong, 1 << 17)


@cython.final
@cython.cclass
class Window:
    """The classes that may be merged next, with the gain of each merge."""

    # The input. The pairs that enter with type t are those from starts[t] to starts[t + 1].
    type_counts: cython.const[cython.longlong][::1]
    starts: cython.longlong[::1]
    firsts: cython.int[::1]
    seconds: cython.int[::1]
    pair_counts: cython.longlong[::1]
    entered: cython.int
    joined: cython.int[::1]  # the type that each type has joined, or itself
    slot_of: cython.int[::1]  # of a type that has joined no other

    # The classes, one to a slot. A free slot has size 0.
    slots: cython.int
    head: cython.int[::1]
    size: cython.longlong[::1]
    ends: cython.double[::1]
    pairs: cython.longlong[:, :, ::1]  # [0, a, b] and [1, b, a] both count a followed by b
    gain: cython.double[:, ::1]  # this and the next are filled above the diagonal
    log_merged_size: cython.double[:, ::1]

    x_log_x: cython.double[::1]
    arriving: cython.longlong[:, ::1]
    own_term: cython.double[::1]

    def __init__(
        self,
        type_counts: object,
        starts: object,
        firsts: object,
        seconds: object,
        pair_counts: object,
        clusters: int,
    ) -> None:
        self.type_counts, self.starts = type_counts, starts
        self.firsts, self.seconds, self.pair_counts = firsts, seconds, pair_counts
        self.entered = 0
        self.joined = np.arange(len(self.type_counts), dtype=np.int32)
        self.slot_of = np.zeros(len(self.type_counts), np.int32)
        slots = self.slots = clusters + 1
        self.head = np.zeros(slots, np.int32)
        self.size = np.zeros(slots, np.int64)
        self.ends = np.zeros(slots)
        self.pairs = np.zeros((2, slots, slots), np.int64)
        self.gain = np.zeros((slots, slots))
        self.log_merged_size = np.zeros((slots, slots))
        self.x_log_x = np.arange(TABULATED) * np.log(np.arange(TABULATED).clip(1))
        self.arriving = np.zeros((2, slots), np.int64)
        self.own_term = np.zeros(slots)

    def merge_into(self, merges: cython.int[:, ::1]) -> None:
        """Make the next merges, and note for each the type that stays and the one that joins."""
        step: cython.Py_ssize_t
        slot: cython.int
        with cython.nogil:
            for step in range(merges.shape[0]):
                for slot in range(self.slots):
                    if not self.size[slot] and self.entered < self.type_counts.shape[0]:
                        self.enter(slot)
                best: cython.int = self.cheapest_merge()
                stays: cython.int = best // self.slots
                joins: cython.int = best % self.slots
                if self.size[stays] < self.size[joins]:  # the smaller has fewer counts to move
                    stays, joins = joins, stays
                merges[step, 0], merges[step, 1] = self.head[stays], self.head[joins]
                self.merge(stays, joins)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def enter(self, slot: cython.int) -> cython.void:
        """Make a class of the next type."""
        entering: cython.int = self.entered
        self.entered += 1
        self.head[slot], self.slot_of[entering] = entering, slot
        self.resize(slot, self.type_counts[entering])
        pair: cython.longlong
        for pair in range(self.starts[entering], self.starts[entering + 1]):
            if self.firsts[pair] == entering:
                self.arriving[0, self.find_slot(self.seconds[pair])] += self.pair_counts[pair]
            else:
                self.arriving[1, self.find_slot(self.firsts[pair])] += self.pair_counts[pair]
        other: cython.int
        for other in range(self.slots):
            self.add_pairs(slot, other, self.arriving[0, other])
            self.add_pairs(other, slot, self.arriving[1, other])
            self.arriving[0, other] = self.arriving[1, other] = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def cheapest_merge(self) -> cython.int:
        """The two slots whose merge loses least, as `a * slots + b`."""
        a: cython.int
        b: cython.int
        for a in range(self.slots):
            self.own_term[a] = self.ends[a] * log(self.size[a]) if self.size[a] else -INFINITY
        least: cython.double = INFINITY
        best: cython.int = 0
        for a in range(self.slots):
            for b in range(a + 1, self.slots):
                loss: cython.double = (
                    (self.ends[a] + self.ends[b]) * self.log_merged_size[a, b]
                    - (self.own_term[a] + self.own_term[b])
                    - self.gain[a, b]
                )
                if loss < least:
                    least, best = loss, a * self.slots + b
        return best

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def merge(self, stays: cython.int, joins: cython.int) -> cython.void:
        other: cython.int
        for other in range(self.slots):
            target: cython.int = stays if other == joins else other
            moved: cython.longlong = self.pairs[0, joins, other]
            self.add_pairs(joins, other, -moved)
            self.add_pairs(stays, target, moved)
            moved = self.pairs[0, other, joins]
            self.add_pairs(other, joins, -moved)
            self.add_pairs(target, stays, moved)
        for other in range(self.slots):  # only rounding errors are left here
            self.gain[min(joins, other), max(joins, other)] = 0
        self.joined[self.head[joins]] = self.head[stays]
        self.resize(stays, self.size[stays] + self.size[joins])
        self.size[joins] = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_pairs(self, a: cython.int, b: cython.int, added: cython.longlong) -> cython.void:
        """Change how often class `b` follows class `a`, and with it the gains."""
        if not added:
            return
        old: cython.longlong = self.pairs[0, a, b]
        self.update_gains(a, cython.address(self.pairs[1, b, 0]), old, old + added)
        self.update_gains(b, cython.address(self.pairs[0, a, 0]), old, old + added)
        self.count_inner_gains(a, b, -1)
        self.pairs[0, a, b] = self.pairs[1, b, a] = old + added
        self.count_inner_gains(a, b, 1)
        self.ends[a] += added
        self.ends[b] += added

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def update_gains(
        self, a: cython.int, parallel: cython.p_longlong, old: cython.longlong, new: cython.longlong
    ) -> cython.void:
        """Update the gains for a count of `a` that a merge with `b` would add to `parallel[b]`."""
        alone: cython.double = self.f(new) - self.f(old)
        b: cython.int
        for b in range(self.slots):
            if parallel[b] and b != a:
                together: cython.double = self.f(new + parallel[b]) - self.f(old + parallel[b])
                self.gain[min(a, b), max(a, b)] += together - alone

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_inner_gains(self, a: cython.int, b: cython.int, sign: cython.int) -> cython.void:
        """Add or take away the inner gain of every merge that would enclose the pair `a, b`."""
        other: cython.int
        for other in range(0 if a == b else b, self.slots if a == b else b + 1):
            if other != a:
                self.gain[min(a, other), max(a, other)] += sign * self.inner_gain(a, other)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def inner_gain(self, a: cython.int, b: cython.int) -> cython.double:
        """The gain of joining the four counts within `a` and `b`, which `update_gains` paired."""
        aa: cython.longlong = self.pairs[0, a, a]
        ab: cython.longlong = self.pairs[0, a, b]
        ba: cython.longlong = self.pairs[1, a, b]
        bb: cython.longlong = self.pairs[0, b, b]
        return (
            self.f(aa + ab + ba + bb)
            - (self.f(aa + ab) + self.f(ba + bb) + self.f(aa + ba) + self.f(ab + bb))
            + (self.f(aa) + self.f(ab) + self.f(ba) + self.f(bb))
        )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def resize(self, a: cython.int, size: cython.longlong) -> cython.void:
        self.size[a] = size
        b: cython.int
        for b in range(self.slots):
            self.log_merged_size[min(a, b), max(a, b)] = log(size + self.size[b])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find_slot(self, member: cython.int) -> cython.int:
        while self.joined[member] != member:
            self.joined[member] = self.joined[self.joined[member]]
            member = self.joined[member]
        return self.slot_of[member]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def f(self, x: cython.longlong) -> cython.double:
        return self.x_log_x[x] if x < TABULATED else x * log(x)
