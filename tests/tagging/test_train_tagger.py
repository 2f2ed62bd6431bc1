import random

import pytest

import crfseg
from crfseg import CrfsegError
from crfseg.tagging.tagger import open_tagger
from crfseg.training.tagger.train import train_tagger


def tags(path, words):
    return " ".join(tag for _, tag in open_tagger(path).tag(words.split("|")))


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def test_it_learns_from_the_context_and_from_the_characters(own_tagger):
    assert tags(own_tagger, "我们|研究|语言") == "PN VV NN"
    assert tags(own_tagger, "他们|的|研究|有") == "PN DEG NN VE"
    assert tags(own_tagger, "甲乙者|来|了|。|\n|甲乙化|来|了") == "NN VV AS PU PU VV VV AS"


def test_the_rules_use_the_corpus_tags_unless_told_otherwise(own_tagger, tagged_lines, tmp_path):
    assert tags(own_tagger, "47.5%| |！|👍") == "CD PU PU PU"
    train_tagger(tagged_lines, tmp_path / "m", rule_tags={"emoji": "EM"})
    assert tags(tmp_path / "m", "👍|！") == "EM PU"


def test_the_command_reads_conllu_and_reports_on_dev(cli, tagged_lines, tmp_path):
    rows = [
        row
        for line in tagged_lines
        for n, (word, tag) in enumerate((token.split("/") for token in [*line.split(), "/"]), 1)
        for row in [f"{n}\t{word}\t_\tX\t{tag}\t_\t_\t_\t_\t_" if word else ""]
    ]
    corpus = write(tmp_path / "train.conllu", rows)
    dev = write(tmp_path / "dev.txt", ["我们/PN 研究/VV 语言/NN 。/NN"])
    result = cli("train-tagger", corpus, "-o", tmp_path / "m", "--dev", dev)
    assert "with 9 tags\ndev tag accuracy 75.00" in result.stderr


def test_the_same_seed_gives_the_same_file(own_tagger, tagged_lines, tmp_path):
    train_tagger(tagged_lines, tmp_path / "m")
    assert (tmp_path / "m").read_bytes() == own_tagger.read_bytes()


@pytest.mark.parametrize("lines", [["我们/r 来/v"], ["我们/x 来/x"], ["，/w 12/m"]])
def test_the_smallest_corpus_gives_a_tagger(lines, tmp_path):
    result = train_tagger(write(tmp_path / "a", lines), tmp_path / "m", corpus_format="tagged")
    assert set(tags(tmp_path / "m", "我们|学习|12| ").split()) <= set(result.tags)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["我们 研究 语言"] * 3, "line 1: '我们' has no tag"),
        (["我们/r 研究/v 语言/n"] * 3 + ["我们/r 研究 语言/n"], "line 4"),
        ([f"我们/r 研究/v{n}" for n in range(300)], "301 different tags; the limit is 255"),
    ],
)
def test_a_bad_corpus_gets_one_line(cli, lines, message, tmp_path):
    result = cli("train-tagger", write(tmp_path / "train.txt", lines), "-o", tmp_path / "m")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert not (tmp_path / "m").exists()


def two_classes(count):
    """Words whose characters say nothing of their tags."""
    rng = random.Random(0)
    characters = [chr(code) for code in range(0x3400, 0x4000)]
    return {"".join(rng.sample(characters, 2)): rng.choice("nv") for _ in range(count)}


def test_a_lexicon_is_evidence_and_tagged_words_hold(tmp_path):
    words = list(two_classes(600).items())
    lexicon = write(tmp_path / "lexicon.txt", [f"{word} 5 {tag}" for word, tag in words])
    held = write(tmp_path / "held.txt", ["我们 5 v"])
    lines = [f"我们/r {word}/{tag}" for word, tag in words]
    options = {"lexicon": lexicon, "output": tmp_path / "m"}
    assert train_tagger(lines[:500], dev=lines[500:], **options).dev_accuracy == 1
    train_tagger(lines, tagged_words=held, **options)
    assert tags(tmp_path / "m", "我们") == "v"
    with pytest.raises(CrfsegError, match="'我们' needs one of the corpus's tags"):
        train_tagger(lines, tagged_words=write(held, ["我们 5 nz"]), **options)


def test_raw_text_tells_the_tags_of_unseen_words(tmp_path):
    pytest.importorskip("sklearn")
    words = [pair for pair in two_classes(900).items() if crfseg.cut(pair[0]) == [pair[0]]]
    raw = [{"n": "《{}》", "v": "（{}）"}[tag].format(word) for word, tag in words] * 3
    lines = [f"我们/r {word}/{tag}" for word, tag in words]
    options = {"dev": lines[-40:], "output": tmp_path / "m"}
    assert train_tagger(lines[:-40], **options).dev_accuracy < 0.9
    assert train_tagger(lines[:-40], raw=raw, **options).dev_accuracy > 0.95
    with pytest.raises(CrfsegError, match="too little text"):
        train_tagger(lines, raw=raw[:9], **options)


def test_listed_words_in_raw_text_show_what_unknown_words_are(tmp_path):
    lines = [f"我们/r {word}/nr" for word in two_classes(200)] + ["我们/r 书/n"] * 5
    drugs = [f"{first}{second}西林" for first in "阿氨哌苯羧" for second in "莫苄拉唑"]
    listed = write(tmp_path / "drugs.txt", [f"{drug} n" for drug in drugs])
    raw = [f"《{word}》" for word in [*two_classes(400), *drugs]] * 3

    def tag_of_another(**options):
        train_tagger(lines, tmp_path / "m", tagged_words=listed, **options)
        return crfseg.Segmenter(tagger=tmp_path / "m").tagger.tag(["《", "氟氯西林"])[1][1]

    assert (tag_of_another(), tag_of_another(raw=raw)) == ("nr", "n")


def test_the_file_keeps_within_its_size(tmp_path):
    lexicon = list(two_classes(150_000))
    train_tagger(["我们/r 来/v"] * 2, tmp_path / "m", lexicon=lexicon, max_size=1)
    assert 0.5e6 < (tmp_path / "m").stat().st_size <= 1e6


def test_a_recipe_trains_a_tagger(cli, tagged_lines, tmp_path):
    write(tmp_path / "train.txt", tagged_lines)
    run = ['name = "own"', 'kind = "tagger"', 'corpora = ["train.txt"]', 'dev = "train.txt"']
    table = ["[[tables]]", 'title = "Tags"', 'columns = ["tag_accuracy"]']
    recipe = write(tmp_path / "recipe.toml", ['title = "Tags"', "[[runs]]", *run, *table])
    result = cli("experiment", recipe, "-o", tmp_path / "out", "--data", tmp_path)
    assert result.exit_code == 0
    assert "100" in (tmp_path / "out/results.md").read_text("utf-8")


def test_a_mark_keeps_its_tag_however_seldom_the_corpus_has_it(tmp_path):
    lines = [f"我们/r {word}/n" for word in two_classes(200)] + ["[/w 好/a"]
    train_tagger(lines, tmp_path / "m")
    assert crfseg.Segmenter(tagger=tmp_path / "m").tagger.tag(["我们", "["])[1] == ("[", "w")
