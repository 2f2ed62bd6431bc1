import numpy as np
import pytest

from crfseg import CrfsegError
from crfseg.mlp import Mlp
from crfseg.modelfile import read_model, write_model
from crfseg.training.mlp import MlpFitter, fit_classifier


def test_it_learns_what_no_line_divides_and_is_stored_with_its_features(tmp_path):
    rng = np.random.default_rng(0)
    inputs = rng.normal([50, -3], [10, 1], (2000, 2)).astype(np.float32)
    labels = (inputs[:, 0] > 50) ^ (inputs[:, 1] > -3)
    fitter = MlpFitter(["length", "odds"], inputs, 8, rng, rate=0.03)
    fitted = fit_classifier(fitter, labels.astype(np.float32), rng.integers(2000, size=100_000))
    write_model(tmp_path / "file", "test", *fitted.stored_as("network"))
    file = read_model(tmp_path / "file")
    scores = Mlp.from_file(file, "network", ["length", "odds"]).score(inputs)
    assert np.mean((scores > 0) == labels) > 0.95
    with pytest.raises(CrfsegError, match="other features"):
        Mlp.from_file(file, "network", ["odds", "length"])
