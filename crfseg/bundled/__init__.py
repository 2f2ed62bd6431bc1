"""The models and lists that ship in the package, by name."""

from pathlib import Path

from crfseg.support.paths import StrPath

FOLDER = Path(__file__).parent
DEFAULT = "default"

CHARACTERS = FOLDER / "characters.model"
COMPOUNDS = FOLDER / "compounds.model"
ENTITIES = FOLDER / "entities.model"
FOLDING = FOLDER / "folding.model"
JIEBA_WORDS = FOLDER / "jieba-words.model"
KEYWORDS = FOLDER / "keywords.model"
RERANKER = FOLDER / "reranker.model"
STOP_WORDS = FOLDER / "stop-words.txt"
WORD_CLASSIFIER = FOLDER / "word-classifier.model"


def model_path(name: StrPath | None, shipped: str = "default.model") -> Path:
    """Where a model lies. None and the string "default" stand for the file `shipped`."""
    return FOLDER / shipped if name is None or name == DEFAULT else Path(name)


def is_bundled(path: Path) -> bool:
    """Whether every install has this file, so that its name can be stored in its place."""
    return path.parent == FOLDER
