import json
import random
from itertools import accumulate

import pytest
from click.testing import CliRunner

import crfseg
from crfseg.cli import main


def write(path, *lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return str(path)


def conllu(path, *rows):
    lines = (
        f"{n}\t{w}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t_" for n, (w, upos, xpos) in enumerate(rows, 1)
    )
    return write(path, *lines, "")


def test_the_command_gives_tag_accuracy_and_joint_f(tmp_path):
    gold = write(tmp_path / "gold.txt", "我们/r 喜欢/v 学习/v 中文/nz")
    system = write(tmp_path / "system.txt", "我们/r 喜欢/v 学习/vn 中/f 文/n")
    figures = json.loads(CliRunner().invoke(main, ["score", gold, system, "--json"]).stdout)
    assert (figures["tag_accuracy"], figures["joint_f1"]) == pytest.approx((2 / 3, 4 / 9))
    assert "Joint F            44.44" in CliRunner().invoke(main, ["score", gold, system]).stdout


def test_without_tags_on_both_sides_there_are_no_tag_figures():
    tagged, plain = [("我们", "r"), ("来", "v")], ["我们", "来"]
    for gold, system in [([tagged], [plain]), ([plain], [tagged])]:
        result = crfseg.score(gold, system, words=["来"])
        assert result.f1 == 1
        assert not [name for name in result.as_dict() if "tag" in name or "joint" in name]


def test_tags_that_some_words_lack_go_unscored_with_a_warning():
    tagged = [("我们", "r"), ("来", "v")]
    result = crfseg.score([tagged, ["我们", "来"]], [tagged] * 2)
    assert result.joint_f1 is None
    assert result.warning() == "the tags are not scored, since a word on line 2 has none"


def test_the_types_of_labels_are_scored(tmp_path):
    gold, system = (
        write(tmp_path / kind, f"李 B-{kind}", f"明 E-{kind}", "来 S-v") for kind in ("nr", "ns")
    )
    result = crfseg.score(gold, system)
    assert (result.f1, result.joint_f1) == (1, 0.5)


@pytest.mark.parametrize("copies", [1, 9])
def test_tags_that_the_tagger_lacks_are_errors_however_many(copies):
    result = crfseg.evaluate(["我们/r" + " 喜欢/VK" * copies])
    assert result.gold_tags_correct == 1
    assert "lacks 1 of the gold's 2 tags, such as VK" in result.warning()


def test_text_that_looks_tagged_is_scored_once_the_format_is_named(tmp_path):
    path = write(tmp_path / "gold.txt", "他 在 北京/n 读书")
    with pytest.raises(crfseg.CrfsegError, match="line 1: markup"):
        crfseg.score(path, path)
    assert crfseg.score(path, path, corpus_format="words").correct == 4


def test_lines_whose_characters_differ_are_aligned_with_their_tags():
    gold = [[("他", "r"), ("很", "d"), ("高兴", "a")]]
    assert crfseg.score(gold, [[("她", "r"), ("很", "a"), ("高兴", "a")]]).tags_correct == 1


def test_the_count_is_that_of_the_shared_spans():
    rng = random.Random(0)

    def sentence():
        ends = sorted({*rng.sample(range(1, 12), rng.randrange(8)), 12})
        return [("好" * (b - a), rng.choice("nv")) for a, b in zip([0, *ends], ends, strict=False)]

    def spans(pairs):
        return set(zip(accumulate(len(word) for word, _ in pairs), pairs, strict=True))

    for _ in range(300):
        gold, system = sentence(), sentence()
        assert crfseg.score([gold], [system]).tags_correct == len(spans(gold) & spans(system))


def test_evaluate_tags_its_own_words_and_the_golds(tmp_path):
    result = crfseg.evaluate(
        write(tmp_path / "gold.txt", "我们/r 喜欢/n 北京/ns 。/w", "他/r 们/k")
    )
    assert (result.correct, result.tags_correct, result.gold_tags_correct) == (4, 3, 5)
    assert result.gold_word_accuracy == 5 / 6


def test_evaluate_scores_only_tags_that_the_tagger_can_give(tmp_path):
    gold = conllu(tmp_path / "gold.conllu", ("我们", "PRON", "PN"), ("喜欢", "VERB", "VV"))
    assert crfseg.evaluate(gold).joint_f1 is None
    for options in ([], ["--list-errors"]):
        assert (
            "tags are not scored" in CliRunner().invoke(main, ["evaluate", gold, *options]).stderr
        )
    assert crfseg.evaluate(gold, corpus_format="conllu-upos").joint_f1 == 1
    assert crfseg.score(gold, gold, corpus_format="conllu-upos").joint_f1 == 1
