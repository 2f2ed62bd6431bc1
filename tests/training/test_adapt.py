import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

import crfseg
from crfseg.corpus.formats import read_training_corpus
from crfseg.models import load_model
from crfseg.text.grams import spell
from crfseg.training.adaptation import passage
from crfseg.training.adaptation.candidates import find_candidates
from crfseg.training.adaptation.discovery import find_words
from crfseg.training.adaptation.passage import Passage
from crfseg.training.adaptation.placement import Placer
from crfseg.training.float_model import FloatModel

NAMES = ["阚灵霄", "璇玑门", "玄魄石"]
UNSEEN = ["我们都喜欢{}的故事。", "{}不在公司。", "他昨天看见{}了。"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def story(sample_corpus, tmp_path_factory):
    """The sample's sentences, then each again with a name in the place of one of its words."""
    rng, sentences = random.Random(0), read_training_corpus(sample_corpus)
    lines = ["".join(words) for words in sentences]
    for words in sentences:
        words[rng.randrange(len(words) - 1)] = rng.choice(NAMES)
        lines.append("".join(words))
    path = tmp_path_factory.mktemp("raw") / "story.txt"
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.fixture(scope="module")
def adapted(story, tiny_model):
    path = story.with_name("story.model")
    return path, crfseg.adapt(story, path, model=tiny_model)


def knows(model, word):
    return all(word in crfseg.Segmenter(model).cut(text.format(word)) for text in UNSEEN)


def rows(path):
    return {
        (table.channel, table.shape, gram): row.tolist()
        for table in FloatModel.of(load_model(path)).tables
        for gram, row in zip(spell(table.grams), table.rows, strict=True)
        if row.any()
    }


def teach(tiny_model, *words, raw=()):
    Path("words.txt").write_text("\n".join(words), "utf-8")
    return crfseg.adapt(raw, "out.model", model=tiny_model, words="words.txt")


def test_new_names_hold_in_sentences_never_seen(adapted, tiny_model):
    path, result = adapted
    assert set(result.words[:3]) == set(NAMES)
    assert not any(knows(tiny_model, name) for name in NAMES)
    assert all(knows(path, name) for name in NAMES)


def test_a_tables_column_is_learnt_like_its_text(adapted, story, tiny_model):
    lines = story.read_text("utf-8").splitlines()
    rows = [json.dumps({"text": text, "by": "佚名氏"}) for text in [None, *lines]]
    Path("story.jsonl").write_text("\n".join(rows), "utf-8")
    result = crfseg.adapt("story.jsonl", "out.model", model=tiny_model, column="text")
    assert (result.characters, result.words) == (adapted[1].characters, adapted[1].words)
    with pytest.raises(crfseg.CrfsegError, match="is a table"):
        crfseg.adapt("story.jsonl", "out.model", model=tiny_model)
    with pytest.raises(crfseg.CrfsegError, match="give the column itself"):
        crfseg.adapt(lines, "out.model", model=tiny_model, column="text")


def test_pieces_of_a_name_are_not_listed(adapted):
    assert not {piece for name in NAMES for piece in (name[:2], name[1:])} & set(adapted[1].words)


def test_only_the_rows_of_new_words_change(adapted, tiny_model):
    path, result = adapted
    before, after = rows(tiny_model), rows(path)
    changed = {key[2] for key in before | after if before.get(key) != after.get(key)}
    assert set(NAMES) <= changed <= set(result.words)


def test_the_list_has_counts_and_is_a_dictionary(adapted, story, tiny_model):
    listed = adapted[1].word_list
    counts = dict(line.split("\t") for line in listed.read_text("utf-8").splitlines())
    for name in NAMES:
        assert 0.8 < int(counts[name]) / story.read_text("utf-8").count(name) <= 1
        assert name in crfseg.Segmenter(tiny_model, user_dict=listed).cut(f"是{name}的")


def test_an_unedited_list_gives_the_same_rows(adapted, story, tiny_model):
    path, result = adapted
    crfseg.adapt(story, "again.model", model=tiny_model, words=result.word_list)
    assert rows("again.model") == rows(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_edited_list_needs_no_text(encoding, cli, tiny_model):
    Path("edited.txt").write_text("阚灵霄\t40\r\n\r\n赤焰谷\r\n玄魄石\t0\r\n", encoding)
    assert cli("adapt", "--words", "edited.txt", "-m", tiny_model, "-o", "out").exit_code == 0
    assert [knows("out", word) for word in ("阚灵霄", "赤焰谷", "玄魄石")] == [True, True, False]


def test_a_word_longer_than_any_row_is_learnt(tiny_model):
    word = "九天玄元太清无极混沌真诀"
    assert not teach(tiny_model, word).unlearnt
    assert knows("out.model", word)


def test_words_that_cannot_hold_are_named(cli, tiny_model):
    Path("words.txt").write_text("阚灵霄\n你好，世界\nNew York\nTotal\n", "utf-8")
    result = cli("adapt", "--words", "words.txt", "-m", tiny_model, "-o", "out")
    assert result.stderr.startswith("out: 3 new words\n")  # each side of the comma is an entry too
    assert result.stderr.endswith("3 not learnt, so give them to -u: 你好，世界, New York, Total\n")


def test_new_words_are_found_by_search(tiny_model):
    teach(tiny_model, "玄魄")
    segmenter = crfseg.Segmenter("out.model", user_words=["千年玄魄石"])
    assert "玄魄" in [token.text for token in segmenter.cut_for_search("千年玄魄石")]


def test_traditional_text_is_listed_as_it_is_spelt(story, tiny_model):
    Path("raw.txt").write_text(story.read_text("utf-8").replace("阚灵霄", "闞靈霄"), "utf-8")
    assert "闞靈霄" in crfseg.adapt("raw.txt", "out.model", model=tiny_model).words
    assert knows("out.model", "闞靈霄")
    assert knows("out.model", "阚灵霄")


def test_a_repeated_line_adds_no_words(adapted, story, tiny_model):
    Path("footer.txt").write_text("本章未完请点击下一页继续阅读\n" * 300, "utf-8")
    assert not set("".join(crfseg.adapt([story, "footer.txt"], "out", model=tiny_model).words)) & {
        *"章页"
    }


def test_counts_add_up_over_passages(story, tiny_model, monkeypatch):
    monkeypatch.setattr(passage, "MAX_LENGTH", 3000)
    text = story.read_text("utf-8")
    counts = find_words(text, load_model(tiny_model))
    assert text[-3000:].count("阚灵霄") < counts["阚灵霄"].occurrences <= text.count("阚灵霄")


def test_provenance_names_the_base_and_the_text(adapted, cli):
    info = json.loads(cli("info", adapted[0], "--json").stdout)
    assert info["raw"] == ["story.txt"]
    assert (info["base"]["file"], info["base"]["corpora"]) == ("tiny.model", ["train.txt"])


def test_an_edited_list_is_not_replaced_unasked(cli, story, tiny_model):
    options = "-m", tiny_model, "-o", "out"
    assert cli("adapt", story, *options).exit_code == 0
    assert cli("adapt", story, *options).exit_code == 0
    Path("out.words.txt").write_text("赤焰谷\n", "utf-8")
    result = cli("adapt", story, *options)
    assert (result.exit_code, "may hold your edits" in result.stderr) == (1, True)
    assert Path("out.words.txt").read_text("utf-8") == "赤焰谷\n"
    assert cli("adapt", story, *options, "--list", "out.words.txt").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("short.txt", "too little text to adapt to: 4 Chinese characters"),
        ("english.txt", "too little text to adapt to: 0 Chinese characters"),
        ("empty.txt", "too little text"),
        ("", "give some text"),
        ("missing.txt", "no such file"),
        ("--words empty.txt", "the list has no Chinese word"),
        ("--words short.txt --list new.txt", "cannot be used with --words"),
        ("short.txt --list short.txt", "would replace another file"),
        ("short.txt -m neural.model", "only a CRF can be a base, and this is a neural model"),
    ],
)
def test_refusals_are_one_line_and_write_nothing(arguments, message, cli, tiny_model):
    Path("short.txt").write_text("天气很好\n" * 100, "utf-8")
    Path("english.txt").write_text("plain words " * 2000)
    Path("empty.txt").touch()
    shutil.copy(Path(__file__).parents[1] / "fixtures/densenet-format-1.model", "neural.model")
    before = set(Path().iterdir())
    result = cli("adapt", "-m", tiny_model, "-o", "out", *arguments.split())
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert message in result.stderr
    assert set(Path().iterdir()) == before


def test_the_longer_of_two_overlapping_words_wins(tiny_model):
    text = "灵霄和阚灵霄"
    placer = Placer(["灵霄", "阚灵霄"], load_model(tiny_model))
    assert placer.between(text, placer.cuts(text)) == [("灵霄", 0, 2), ("阚灵霄", 3, 6)]


def test_characters_that_meet_by_chance_are_matched_but_not_placed():
    text, placer = "他们的确实现了目标", Placer(["们的"], load_model())
    assert placer.matches(text) == [("们的", 1, 3)]
    assert not placer.between(text, placer.cuts(text))


def report(terms):
    pick = random.Random(0).choice
    who, does = ["公司", "集团", "本行", "管理层", "审计师"], ["按照", "采用", "复核了", "参考"]
    rest = ["进行核算", "并计入损益", "的变动情况", "作为依据", "以后再作说明", "及其影响"]
    parts = who, ["在年初", "在第二季度", "于去年"], does, terms, rest, "。"
    return "".join(pick(part) for _ in range(500) for part in parts)


@pytest.mark.parametrize("widths", [[40], [9, 14, 23, 31, 50]])
def test_no_fragment_is_learnt_from_broken_lines(widths):
    """Ragged lines have no margin by which to unwrap them."""
    terms, rng = ["公允价值", "金融资产", "递延收益", "商誉减值"], random.Random(0)
    text, lines = report(terms), []
    while text:
        lines.append(text[: rng.choice(widths)])
        text = text[len(lines[-1]) :]
    result = crfseg.adapt(lines, "out.model")
    assert not {*result.words, *result.phrases} & {it for t in terms for it in (t[:3], t[1:])}


def test_a_phrase_that_the_base_always_splits_is_listed_but_not_learnt():
    text = report(["苍松道人", "吸血老妖", "张小凡"])
    result = crfseg.adapt([text], "out.model")
    phrase = next(each for each in result.phrases if each in ("苍松道人", "吸血老妖"))
    assert phrase not in result.words
    assert not knows("out.model", phrase)
    listing = result.word_list.read_text("utf-8")
    result.word_list.write_text(listing.replace(f"{phrase}\t0", f"{phrase}\t1"), "utf-8")
    assert phrase in crfseg.adapt([text], "chosen.model", words=result.word_list).words


@pytest.mark.parametrize("seed", range(5))
def test_candidates_of_any_text_are_its_repeated_strings(seed, tiny_model):
    model, rng = load_model(tiny_model), random.Random(seed)
    text = "".join(rng.choices("天天气好𠀀门門，a1 \n\0\ud800", k=600))
    groups = list(find_candidates(Passage.read(model, text), model, set()))
    assert groups
    for found in groups:
        assert all(np.isfinite(column).all() for column in found.features.values())
        assert np.bincount(found.owners).min() >= 2
        for start, owner in zip(found.starts, found.owners, strict=True):
            assert model.folding.fold(text).startswith(found.words[owner], start)


def test_any_text_and_any_list_give_a_model(tiny_model):
    rng, alphabet = random.Random(0), "天气好𠀀门門，a1 {}\u3000\0\u200d"
    lines = ["".join(rng.choices(alphabet, k=rng.randrange(9))) for _ in range(600)]
    Path("raw.txt").write_text("\n".join(lines), "utf-8")
    crfseg.adapt("raw.txt", "out.model", model=tiny_model, words=[*lines[:100], "阚灵霄"])
    assert knows("out.model", "阚灵霄")
