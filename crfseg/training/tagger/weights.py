"""From learnt weights to the rows that a tagger stores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.hashing import PerfectHash, fingerprints
from crfseg.tagging.model import DENSE, LANES, ROW_BYTES

# In nats. A smaller lead over the next tag is a close call.
MARGIN = 2.8
_PAIRS = 3
# With its pilots and the hash's spare slots.
BYTES_PER_ROW = ROW_BYTES + 0.8
# Of the largest weight's 127 steps. Smaller weights change next to no tag.
_SMALLEST = 2


class LearntWeights(NamedTuple):
    """Features in the order of their keys, each with a weight for every tag and its uses."""

    keys: NDArray[np.uint64]
    rows: NDArray[np.float32]
    uses: NDArray[np.intp]


def pack_weights(
    learnt: LearntWeights, room: float
) -> tuple[NDArray[np.uint16], NDArray[np.uint8], NDArray[np.int8], int, int]:
    """The fields of a `TaggerModel` from its pilots to its margin, in at most `room` bytes."""
    keys, weights, uses = learnt
    tag_count = weights.shape[1]
    padding = -tag_count % LANES
    largest = float(np.abs(weights).max(initial=1e-9))
    steps = np.rint(weights * np.float32(127 / largest)).astype(np.int8)
    steps[np.abs(steps) < _SMALLEST] = 0
    strongest = np.argsort(-np.abs(steps), axis=1, kind="stable")[:, :_PAIRS]
    pairs = np.take_along_axis(steps, strongest, axis=1)

    # A feature's pairs and the rest of its weights are each kept by their importance for each byte.
    usage = np.sqrt(uses)
    in_pairs = np.square(pairs, dtype=np.float32).sum(axis=1) * usage
    in_rest = np.square(steps, dtype=np.float32).sum(axis=1) * usage - in_pairs
    sizes = np.repeat([BYTES_PER_ROW, tag_count + padding], len(keys))
    importance = np.concatenate([in_pairs, in_rest]) / sizes
    order = np.argsort(-importance, kind="stable")
    kept = np.zeros(len(importance), bool)
    kept[order[sizes[order].cumsum() <= room]] = True
    has_row, is_dense = (kept & (importance > 0)).reshape(2, -1)
    is_dense &= has_row

    content = np.zeros((len(keys), ROW_BYTES), np.uint8)
    content[:, 2 : 2 + 2 * pairs.shape[1] : 2] = strongest
    content[:, 3 : 3 + 2 * pairs.shape[1] : 2] = pairs.view(np.uint8)
    content[is_dense, 2] = DENSE
    content.view("<u4")[is_dense, 1] = np.arange(is_dense.sum())
    content.view("<u2")[:, 0] = fingerprints(keys)

    pilots, rows, _ = PerfectHash.of(keys[has_row], content[has_row], blank=0)
    # The blank row adds its zeros to different tags, so that the sums do not wait for each other.
    rows[0, 2::2] = np.arange(DENSE - _PAIRS, DENSE)
    dense = np.pad(steps[is_dense], [(0, 1), (0, padding)])  # never empty
    return pilots, rows, dense, tag_count, min(round(MARGIN * 127 / largest), 1 << 14)
