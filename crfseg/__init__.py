"""Chinese word segmentation: `cut` for the default model, `Segmenter` for everything else."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from crfseg.errors import CrfsegError as CrfsegError
from crfseg.version import __version__ as __version__

# A process that only segments should not pay for importing the trainer.
_HOMES = {
    "CrfsegError": "errors",
    "Entity": "tagging.entities",
    "Score": "scoring.scores",
    "Segmenter": "segmenter",
    "Token": "text.tokens",
    "adapt": "training.adaptation.adapt",
    "compare": "evaluation.comparison",
    "count": "counting",
    "cut": "segmenter",
    "evaluate": "evaluation.evaluate",
    "experiment": "recipes.experiment",
    "extract_features": "features.export",
    "extract_keywords": "keywords",
    "learn": "learning",
    "score": "scoring.scores",
    "segment_files": "pipeline",
    "tag": "segmenter",
    "teach": "training.distillation.teach",
    "train": "training.train",
    "train_entities": "training.entities.train",
    "train_neural": "neural.train",
    "train_tagger": "training.tagger.train",
    "unwrap": "text.wrapping",
}

if TYPE_CHECKING:
    from crfseg import search as search
    from crfseg.counting import count as count
    from crfseg.evaluation.comparison import compare as compare
    from crfseg.evaluation.evaluate import evaluate as evaluate
    from crfseg.features.export import extract_features as extract_features
    from crfseg.keywords import extract_keywords as extract_keywords
    from crfseg.learning import learn as learn
    from crfseg.neural.train import train_neural as train_neural
    from crfseg.pipeline import segment_files as segment_files
    from crfseg.recipes.experiment import experiment as experiment
    from crfseg.scoring.scores import Score as Score
    from crfseg.scoring.scores import score as score
    from crfseg.segmenter import Segmenter as Segmenter
    from crfseg.segmenter import cut as cut
    from crfseg.segmenter import tag as tag
    from crfseg.tagging.entities import Entity as Entity
    from crfseg.text.tokens import Token as Token
    from crfseg.text.wrapping import unwrap as unwrap
    from crfseg.training.adaptation.adapt import adapt as adapt
    from crfseg.training.distillation.teach import teach as teach
    from crfseg.training.entities.train import train_entities as train_entities
    from crfseg.training.tagger.train import train_tagger as train_tagger
    from crfseg.training.train import train as train
else:  # hidden from a type checker, which would otherwise accept any name
    __all__ = [*_HOMES, "search"]

    def __getattr__(name: str) -> Any:
        if name == "search":
            return import_module("crfseg.search")
        if name not in _HOMES:
            raise AttributeError(f"module 'crfseg' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"crfseg.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
