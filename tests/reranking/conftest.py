import pytest

import crfseg
from crfseg import Segmenter


@pytest.fixture(scope="session")
def reranked_model(sample_corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "reranked.model"
    crfseg.train([sample_corpus], path, rerank=True)
    return path


@pytest.fixture(scope="session")
def plain():
    return Segmenter()


@pytest.fixture(scope="session")
def reranked():
    return Segmenter(rerank=True)


@pytest.fixture(scope="session")
def lines(sample_corpus):
    """Among them are some that the bundled reranker changes."""
    everyday = (sample_corpus.parents[1] / "everyday.txt").read_text(encoding="utf-8")
    spaced = [line for line in everyday.splitlines() if line and not line.startswith("#")]
    return ["".join(line.split()).replace("[", "").replace("]", "") for line in spaced]


@pytest.fixture(scope="session")
def changed(lines, plain, reranked):
    found = [line for line in lines if plain.cut(line) != reranked.cut(line)]
    assert found
    return found
