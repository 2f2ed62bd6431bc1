import pickle
import shutil
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

from crfseg import CrfsegError, Segmenter
from crfseg.training.tagger.train import train_tagger

spacy = pytest.importorskip("spacy")
from crfseg.integrations.spacy import FIRST_NAME, NAME, blank  # noqa: E402

TEXT = " 我们在青禾农场  用Visual Studio写 code \n\t程序 "


def words(nlp):
    return [token.text for token in nlp(TEXT)]


@pytest.fixture(scope="module")
def nlp(tiny_model):
    return blank(
        Segmenter(tiny_model, ["在青禾", "Visual Studio"], strict=True, forbidden=["我们"])
    )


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
    settings = {"@tokenizers": FIRST_NAME, "model": model, "user_dict": str(sources / "words.txt")}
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


def test_an_unused_pipeline_pickles_with_what_its_files_held(tmp_path):
    (path := tmp_path / "fixes").write_text("中 将", "utf-8")
    config = {"nlp": {"tokenizer": {"@tokenizers": NAME, "corrections": str(path)}}}
    pickled = pickle.dumps(spacy.blank("zh", config=config))
    path.unlink()
    assert [token.text for token in pickle.loads(pickled)("他是中将")] == ["他", "是", "中", "将"]


@pytest.mark.parametrize("name", [FIRST_NAME, NAME])
def test_the_entry_point_names_the_factory(name):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    target = project["project"]["entry-points"]["spacy_tokenizers"][name]
    assert EntryPoint(name, target, "spacy_tokenizers").load() is spacy.registry.tokenizers.get(
        name
    )


def configured(name=NAME, **settings):
    return spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": name, **settings}}})


def test_tokens_have_tags_and_classes(nlp):
    doc = blank()("我们 喜欢  北京。")
    assert [token.tag_ for token in doc] == ["r", "v", "_SP", "ns", "w"]
    assert [token.pos_ for token in doc] == ["PRON", "VERB", "SPACE", "PROPN", "PUNCT"]
    expected = [pair for pair in nlp.tokenizer.segmenter.tag(TEXT) if pair[0].strip()]
    assert [(token.text, token.tag_) for token in nlp(TEXT) if not token.is_space] == expected
    assert not blank(tags=False)("我们").has_annotation("TAG")


def test_a_pipelines_own_tagger_has_the_last_word():
    nlp = blank()
    nlp.add_pipe("tagger").add_label("OWN")
    nlp.initialize()
    assert {token.tag_ for token in nlp("我们喜欢北京")} == {"OWN"}


def test_pipe_and_score_work_as_for_spacys_tokenizers():
    nlp = blank()
    assert [len(doc) for doc in nlp.tokenizer.pipe(iter(["我们喜欢", ""]))] == [2, 0]
    gold = spacy.tokens.Doc(nlp.vocab, ["我们", "喜", "欢"], [False] * 3)
    scores = nlp.evaluate([spacy.training.Example(nlp.make_doc(gold.text), gold)])
    assert (scores["token_p"], scores["token_r"]) == pytest.approx((1 / 2, 1 / 3))


def test_user_words_stay_strict_in_what_the_first_release_wrote():
    assert configured(FIRST_NAME).tokenizer.segmenter.strict
    assert not configured(FIRST_NAME, strict=False).tokenizer.segmenter.strict
    assert not configured().tokenizer.segmenter.strict
    stored = spacy.load(Path(__file__).parents[1] / "fixtures/stored-v1/spacy")
    assert stored.tokenizer.segmenter.strict
    assert not stored("我们").has_annotation("TAG")


def test_a_saved_pipeline_carries_every_setting(tmp_path):
    sources = tmp_path / "sources"
    sources.mkdir()
    train_tagger(["我们/PN 喜欢/VV 学习/VV 。/PU"] * 20, sources / "own.model")
    (sources / "a.txt").write_text("云栖书屋 3 shop\n", encoding="utf-8")
    (sources / "b.txt").write_text("们喜\n", encoding="utf-8")
    nlp = configured(
        user_dict=[str(sources / "a.txt"), str(sources / "b.txt")],
        tagger=str(sources / "own.model"),
        patterns=["#[^#]+#"],
        granularity="coarse",
        strict=True,
    )
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(sources)

    def tagged(nlp):
        doc = nlp("我们喜欢#今天的话题#，云栖书屋在中国科学院。")
        return {token.text: token.tag_ for token in doc}

    expected = tagged(nlp)
    assert {"们喜", "#今天的话题#", "中国科学院"} <= expected.keys()
    assert (expected["云栖书屋"], expected["。"]) == ("shop", "PU")
    assert tagged(spacy.load(tmp_path / "pipeline")) == expected
    assert tagged(blank().from_bytes(nlp.to_bytes())) == expected
    assert tagged(pickle.loads(pickle.dumps(nlp))) == expected
