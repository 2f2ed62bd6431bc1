"""The regions of a text with their features, as the reranker will see them, for Python."""

from typing import Any

import cython
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.lattice.chain import UNITS_PER_NAT
from cython.cimports.crfseg.reranking.features import NEIGHBOURS, Describer, Description
from cython.cimports.crfseg.reranking.rivals import Region
from cython.cimports.crfseg.reranking.window import Window, read_window
from cython.cimports.crfseg.support.kernels import check_gaps
from cython.cimports.libc.stdlib import free

from crfseg.crf.model import CrfModel


def described_regions(
    crf: CrfModel, describer: Describer, doubt: float, text: str, gaps: cython.schar[::1]
) -> list[tuple[Any, ...]]:
    """Each region's bounds, rivals, words and pairs. `gaps` are the text's constraints.

    A rival is its cuts, its score and the numbers of its pairs. A word is its features, as bytes.
    A pair is its features, its slots and the number of its right word. The word after the region
    adds the same to every rival, so the first word stands in for it.
    """
    check_gaps(gaps.shape[0], len(text))
    window = cython.declare(Window)
    found = cython.declare(Description)
    transitions = cython.declare(cython.int[8], crf.transitions.tolist())
    window.transitions, window.doubt = transitions, round(doubt * UNITS_PER_NAT)
    window.chars, window.length, window.latest = PyUnicode_AsUCS4Copy(text), len(text), cython.NULL
    regions = []
    try:
        if read_window(
            cython.address(window), crf.decoder, None, cython.address(gaps[0]), cython.NULL
        ):
            raise MemoryError
        while describer.find(cython.address(window), cython.address(found)):
            describer.fetch_rows(cython.address(found))
            describer.describe(cython.address(window), cython.address(found))
            region: Region = found.region
            rivals = [
                (region.cuts[r], region.scores[r], [it for it in found.paths[r][: found.sizes[r]]])  # noqa: C416
                for r in range(region.rivals)
            ]
            words = [
                _bytes(found.words[k].features, cython.sizeof(found.words[k].features))
                for k in range(NEIGHBOURS, found.word_count)
            ]
            pairs = [
                (
                    _bytes(found.pairs[k].features, cython.sizeof(found.pairs[k].features)),
                    _bytes(found.pairs[k].slots, cython.sizeof(found.pairs[k].slots)),
                    max(found.pairs[k].right - NEIGHBOURS, 0),
                )
                for k in range(found.pair_count)
            ]
            regions.append(([region.bounds[k] for k in range(region.size)], rivals, words, pairs))
    finally:
        free(window.latest)
        PyMem_Free(cython.cast(cython.p_void, window.chars))
    return regions


@cython.cfunc
def _bytes(start: cython.p_void, size: cython.size_t) -> bytes:
    return cython.cast(cython.p_char, start)[:size]
