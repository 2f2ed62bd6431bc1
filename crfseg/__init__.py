"""Chinese word segmentation: `cut` for the default model, `Segmenter` for everything else."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from crfseg.errors import CrfsegError

if TYPE_CHECKING:
    from crfseg.adaptation.adapting import adapt
    from crfseg.crf.training import train
    from crfseg.evaluation.models import evaluate
    from crfseg.evaluation.scores import Score, score
    from crfseg.features.export import extract_features
    from crfseg.learning import learn
    from crfseg.neural.training import train_neural
    from crfseg.segmenter import Segmenter, Token, cut
    from crfseg.teaching.teach import teach

__version__ = "0.1.0"
__all__ = [
    "CrfsegError",
    "Score",
    "Segmenter",
    "Token",
    "adapt",
    "cut",
    "evaluate",
    "extract_features",
    "learn",
    "score",
    "teach",
    "train",
    "train_neural",
]

# A process that only segments should not pay for importing the trainer.
_HOMES = {
    "Score": "evaluation.scores",
    "Segmenter": "segmenter",
    "Token": "segmenter",
    "adapt": "adaptation.adapting",
    "cut": "segmenter",
    "evaluate": "evaluation.models",
    "extract_features": "features.export",
    "learn": "learning",
    "score": "evaluation.scores",
    "teach": "teaching.teach",
    "train": "crf.training",
    "train_neural": "neural.training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'crfseg' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"crfseg.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
