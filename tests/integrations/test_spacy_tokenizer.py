import pickle
import shutil
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

from crfseg import CrfsegError, Segmenter

spacy = pytest.importorskip("spacy")
from crfseg.integrations.spacy import NAME, blank, create_tokenizer  # noqa: E402

TEXT = " 我们在青禾农场  用Visual Studio写 code \n\t程序 "


def words(nlp):
    return [token.text for token in nlp(TEXT)]


@pytest.fixture(scope="module")
def nlp(tiny_model):
    return blank(Segmenter(tiny_model, ["在青禾", "Visual Studio"], forbidden=["我们"]))


def test_a_doc_keeps_the_text_and_treats_spaces_as_spacy_does(nlp):
    doc = nlp(TEXT)
    assert doc.text == TEXT
    assert {"我", "在青禾", "Visual Studio", "code"} <= set(words(nlp))
    assert [token.text for token in doc if token.is_space] == [" ", " ", "\n\t"]
    assert len(nlp("")) == 0


def test_a_saved_pipeline_needs_none_of_the_files_it_was_made_from(tiny_model, tmp_path):
    sources = tmp_path / "sources"
    sources.mkdir()
    (sources / "words.txt").write_text("们在青 3 n\n", encoding="utf-8")
    model = shutil.copy(tiny_model, sources)
    settings = {"@tokenizers": NAME, "model": model, "user_dict": str(sources / "words.txt")}
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": settings}})
    nlp.add_pipe("sentencizer")
    nlp.initialize()
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(sources)
    assert "们在青" in words(nlp)
    assert words(spacy.load(tmp_path / "pipeline")) == words(nlp)

    (tmp_path / "pipeline/tokenizer/settings.json").write_text("[]")
    with pytest.raises(CrfsegError, match="not a saved crfseg tokenizer"):
        spacy.load(tmp_path / "pipeline")


def test_bytes_and_pickles_keep_the_words(nlp):
    assert words(blank().from_bytes(nlp.to_bytes())) == words(nlp)
    assert words(pickle.loads(pickle.dumps(nlp))) == words(nlp)


def test_the_entry_point_names_the_factory():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    target = project["project"]["entry-points"]["spacy_tokenizers"][NAME]
    assert EntryPoint(NAME, target, "spacy_tokenizers").load() is create_tokenizer
