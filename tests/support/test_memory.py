import pytest

from crfseg import bundled
from crfseg.modelfile import read_model
from crfseg.support.memory import CACHE_LINE, aligned_zeros


@pytest.mark.parametrize(("size", "unit"), [(1, 64), (1000, 64), (3_000_001, 1 << 21)])
def test_memory_is_aligned_and_clear(size, unit):
    memory = aligned_zeros(size)
    assert (len(memory), memory.ctypes.data % unit, memory.any()) == (size, 0, False)


def test_each_array_of_a_model_starts_a_cache_line():
    arrays = read_model(bundled.COMPOUNDS).arrays.values()
    assert {array.ctypes.data % CACHE_LINE for array in arrays} == {0}
