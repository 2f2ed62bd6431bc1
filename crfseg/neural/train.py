"""`train_neural`, which can be imported without PyTorch."""

from typing import TYPE_CHECKING

from crfseg.jobs import job
from crfseg.neural.train_settings import TrainNeuralSettings as TrainNeuralSettings
from crfseg.support.extras import require

if TYPE_CHECKING:
    from crfseg.neural.model import NeuralModel


@job(TrainNeuralSettings)
def train_neural(settings: TrainNeuralSettings) -> "NeuralModel":
    """Train a network or an ensemble, write it, and return it.

    After a kill, the same call resumes from OUTPUT.checkpoint.
    """
    require("torch", "neural")
    from crfseg.neural.training import fit

    return fit(settings)
