import numpy as np
import pytest

from crfseg.hashing import PerfectHash


@pytest.mark.parametrize("count", [0, 1, 5000])
@pytest.mark.parametrize("blank", [None, -1])
def test_each_key_finds_its_own_row(count, blank):
    keys = np.random.default_rng(count).integers(1 << 64, size=count, dtype=np.uint64)
    table = PerfectHash.of(keys, np.arange(1, count + 1), blank)
    assert table.look_up(keys).tolist() == list(range(1, count + 1))
    assert np.count_nonzero(table.rows != (blank or 0)) == count
    assert blank is None or table.rows[0] == blank
