"""AdaGrad on the likelihood of all the paths that agree with a passage's labels.

Label 0 is outside, and each kind then has B, I, E and S. A label of -1 is unknown.
"""

import cython
import numpy as np
from cython.cimports.crfseg.entities.units import MAX_UNITS
from cython.cimports.crfseg.support.kernels import Size, prefetch
from cython.cimports.libc.math import expf, fabsf, sqrtf
from cython.cimports.libc.stdint import int16_t, int32_t, uint32_t, uint64_t

_NEGLIGIBLE = cython.declare(cython.float, 0.002)


def learn_pass(
    features: cython.const[int32_t][:, ::1],
    labels: cython.const[int16_t][::1],
    passages: cython.const[Size][:, ::1],
    rates: cython.const[cython.float][::1],
    table: cython.float[:, :, ::1],
    dropout: cython.double,
    miss: cython.double,
    seed: uint64_t,
) -> None:
    """Learn from each of `passages`, a first unit and a count, with its weight in `rates`.

    For each unit, `features` has rows of `table`, of which 0 is for no feature. A row is the
    weights, and the sums of their squared gradients. A path's odds are multiplied by `miss` for
    each unit of an entity that it leaves outside, which buys recall.
    """
    width: Size = table.shape[2]
    odds: cython.double[:, ::1] = np.empty((MAX_UNITS, width))
    paths: cython.double[:, ::1] = np.empty((MAX_UNITS + 1, 1 + width // 4))
    slopes: cython.float[:, ::1] = np.empty((MAX_UNITS, width), np.float32)
    kept: int32_t[:, ::1] = np.empty((MAX_UNITS, features.shape[1]), np.int32)
    threshold: uint32_t = cython.cast(uint32_t, dropout * 0xFFFFFFFF)
    row: cython.p_float
    number: Size
    i: Size
    j: Size
    k: Size
    for number in range(passages.shape[0]):
        first: Size = passages[number, 0]
        count: Size = passages[number, 1]
        for i in range(count):
            for j in range(features.shape[1]):
                seed = seed * cython.cast(uint64_t, 6364136223846793005) + 1
                kept[i, j] = features[first + i, j] * (seed >> 32 >= threshold)
                prefetch(cython.address(table[kept[i, j], 0, 0]))
        for i in range(count):
            slope: cython.p_float = cython.address(slopes[i, 0])
            for k in range(width):
                slope[k] = 0
            for j in range(features.shape[1]):
                row = cython.address(table[kept[i, j], 0, 0])
                for k in range(width):
                    slope[k] += row[k]
            for k in range(width):
                odds[i, k] = expf(min(max(slope[k] - slope[0], -40), 40))
            for k in range(width):
                slope[k] = 0
            if labels[first + i] > 0:
                odds[i, 0] *= miss
        _add_marginals(odds, count, paths, slopes, -1)
        for i in range(count):
            label: Size = labels[first + i]
            for k in range(width if label >= 0 else 0):
                odds[i, k] *= k == label
        _add_marginals(odds, count, paths, slopes, 1)
        for i in range(count):
            for k in range(width):
                gradient: cython.float = slopes[i, k]
                for j in range(features.shape[1] if fabsf(gradient) > _NEGLIGIBLE else 0):
                    if kept[i, j]:
                        row = cython.address(table[kept[i, j], 0, k])
                        row[width] += gradient * gradient
                        row[0] += rates[number] * gradient / sqrtf(row[width])


@cython.cfunc
@cython.exceptval(check=False)
def _add_marginals(
    odds: cython.double[:, ::1],
    count: Size,
    paths: cython.double[:, ::1],
    slopes: cython.float[:, ::1],
    sign: cython.double,
) -> cython.void:
    """Forward-backward. At each gap, `paths` has the share outside, and that inside each kind."""
    kinds: Size = paths.shape[1] - 1
    own: cython.p_double
    i: Size
    k: Size
    for k in range(kinds + 1):
        paths[0, k] = k == 0
    for i in range(count):
        paths[i + 1, 0] = paths[i, 0] * odds[i, 0]
        total: cython.double = 0
        for k in range(1, kinds + 1):
            own = cython.address(odds[i, 4 * k - 3])
            paths[i + 1, 0] += paths[i, 0] * own[3] + paths[i, k] * own[2]
            paths[i + 1, k] = paths[i, 0] * own[0] + paths[i, k] * own[1]
            total += paths[i + 1, k]
        total += paths[i + 1, 0]
        for k in range(kinds + 1):
            paths[i + 1, k] /= total
    # Going back, the last row holds the weight of what is left from each state.
    after: cython.p_double = cython.address(paths[count, 0])
    for k in range(kinds + 1):
        after[k] = k == 0
    for i in range(count - 1, -1, -1):
        outside: cython.double = odds[i, 0] * after[0]
        total = 0
        for k in range(1, kinds + 1):
            own = cython.address(odds[i, 4 * k - 3])
            outside += own[0] * after[k] + own[3] * after[0]
            total += paths[i, k] * (own[1] * after[k] + own[2] * after[0])
        total += paths[i, 0] * outside
        out: cython.double = after[0] / total
        slopes[i, 0] += sign * paths[i, 0] * odds[i, 0] * out
        for k in range(1, kinds + 1):
            own = cython.address(odds[i, 4 * k - 3])
            within: cython.double = after[k] / total
            slopes[i, 4 * k - 3] += sign * paths[i, 0] * own[0] * within
            slopes[i, 4 * k - 2] += sign * paths[i, k] * own[1] * within
            slopes[i, 4 * k - 1] += sign * paths[i, k] * own[2] * out
            slopes[i, 4 * k] += sign * paths[i, 0] * own[3] * out
            after[k] = own[1] * within + own[2] * out
        after[0] = outside / total
