"""The shortest edit script in linear space (Myers, "An O(ND) Difference Algorithm", 1986)."""

from array import array

import cython


def common(old: cython.int[::1], new: cython.int[::1], max_edits: int) -> list[tuple[int, int]]:
    """The index pairs of a longest common subsequence; OverflowError past `max_edits` edits."""
    size: cython.Py_ssize_t = len(old) + len(new) + 3
    ahead: cython.int[::1] = array("i", [0]) * size
    behind: cython.int[::1] = array("i", [0]) * size
    left: cython.int
    right: cython.int
    top: cython.int
    bottom: cython.int
    matches = []
    boxes = [(0, len(old), 0, len(new))]
    while boxes:
        left, right, top, bottom = boxes.pop()
        while left < right and top < bottom and old[left] == new[top]:
            matches.append((left, top))
            left, top = left + 1, top + 1
        while left < right and top < bottom and old[right - 1] == new[bottom - 1]:
            right, bottom = right - 1, bottom - 1
            matches.append((right, bottom))
        if left < right and top < bottom:
            x, y = _midpoint(old[left:right], new[top:bottom], ahead, behind, max_edits // 2)
            boxes += [(left, left + x, top, top + y), (left + x, right, top + y, bottom)]
    return matches


@cython.cfunc
def _midpoint(
    old: cython.int[::1],
    new: cython.int[::1],
    ahead: cython.int[::1],
    behind: cython.int[::1],
    max_steps: cython.int,
) -> tuple[int, int]:
    """Where the searches from the two corners meet.

    `ahead` and `behind` hold the furthest x that each has reached on the diagonal x - y + origin.
    """
    width: cython.int = len(old)
    height: cython.int = len(new)
    origin: cython.int = height + 1
    goal: cython.int = width + 1
    last: cython.int = width + height + 1
    odd: cython.bint = (width + height) % 2
    step: cython.int
    diagonal: cython.int
    x: cython.int
    y: cython.int
    for diagonal in range(last + 2):
        ahead[diagonal], behind[diagonal] = -1, last
    ahead[origin], behind[goal] = 0, width
    for step in range(1, max_steps + 1):
        for diagonal in range(_highest(origin + step, last), max(origin - step, 1) - 1, -2):
            x = max(ahead[diagonal - 1] + 1, ahead[diagonal + 1])
            y = x - diagonal + origin
            while x < width and y < height and old[x] == new[y]:
                x, y = x + 1, y + 1
            ahead[diagonal] = x
            if odd and abs(diagonal - goal) < step and behind[diagonal] <= x:
                return x, y
        for diagonal in range(_highest(goal + step, last), max(goal - step, 1) - 1, -2):
            x = min(behind[diagonal - 1], behind[diagonal + 1] - 1)
            y = x - diagonal + origin
            while x > 0 and y > 0 and old[x - 1] == new[y - 1]:
                x, y = x - 1, y - 1
            behind[diagonal] = x
            if not odd and abs(diagonal - origin) <= step and x <= ahead[diagonal]:
                return x, y
    raise OverflowError


@cython.cfunc
def _highest(diagonal: cython.int, last: cython.int) -> cython.int:
    """The highest diagonal of the same parity that crosses the box."""
    return diagonal if diagonal <= last else last - (diagonal - last) % 2
