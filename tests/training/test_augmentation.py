from random import Random

import pytest

import crfseg
from crfseg.models import describe_model, load_model
from crfseg.training.augmentation.augment import Lists, augment
from crfseg.training.augmentation.contexts import Contexts
from crfseg.training.augmentation.names import NameMaker, split_name

LINES = [
    "他 向 前 走 了",
    "记者 王明 报道",
    "我 住 在 这里 ， 喜欢 这个 东西",
    "北京 的 桌子 很 高 吗",
]
TAGS = {"王明": "nr", "北京": "ns", "桌子": "n", "东西": "n", "喜欢": "v", "向": "p", "前": "f"}


def made(tags=TAGS, count=200, seed=0, **lists):
    return augment(LINES, tags, Lists(**lists), lambda it: [it[:2], it[2:]], count, seed)


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("欧阳明", ("欧阳", "明")),
        ("欧阳明月", ("欧阳", "明月")),
        ("欧阳", ("欧", "阳")),
        ("欧文斯坦", None),
        ("山田", None),
        ("欧", None),
    ],
)
def test_a_name_is_split_at_its_longest_surname(name, parts):
    assert split_name(name, {"欧", "欧阳"}) == parts


def test_made_up_names_mix_the_parts_of_real_ones():
    maker, random = (
        NameMaker(["李长明", "欧阳安", "山田"], {"李", "欧阳"}, {"长安", "桌子"}),
        Random(0),
    )
    names = {maker.make(random) for _ in range(500)}
    assert {"李安", "欧阳长明", "李长安"} <= names
    assert set("".join(names)) == set("李欧阳长明安")


def test_a_context_stops_at_the_ends_of_its_line():
    contexts = Contexts(["甲 乙", "他", "一 二 三 四 他 五 六 七 八"], Random(0))
    lines = [contexts.filled(slot, "某") for slot in contexts.slots(["他"])]
    assert lines == ["某", "二 三 四 某 五 六 七"]


def test_each_kind_stands_where_its_like_stood():
    lines = made(
        names=[["向南"]], foreign_names=[["汤姆森"]], places=[["青岩镇"]], products=[["贴膜"]]
    )
    expected = {"向南 向 前 走", "记者 汤姆森 报道", "青岩镇 的 桌子 很", "北京 的 贴膜 很 高 吗"}
    assert expected <= set(lines)
    assert "住 在 这里 ， 向南 喜欢 这个 东西" in lines
    assert not any("记者 青岩镇" in line or "汤姆森 的 桌子" in line for line in lines)


def test_without_tags_pronouns_show_the_places():
    lines = made(tags={}, names=[["阚灵霄"]], places=[["青岩镇"]])
    roster = "阚灵霄 " * 4 + "向 前 走"
    assert set(lines) == {"阚灵霄 向 前 走", roster, "我 住 在 青岩镇 ， 喜欢 这个"}


def test_a_surnames_character_is_also_shown_in_ordinary_use():
    assert "他 向 前 走 了" in made(names=[["向南"]])
    assert "他 向 前 走 了" not in made(names=[["李南"]])


def test_a_long_product_is_cut_as_the_model_cuts_it():
    words = {word for line in made(products=[["无线耳机", "手机壳"]]) for word in line.split()}
    assert {"无线", "耳机", "手机壳"} <= words
    assert "无线耳机" not in words


@pytest.mark.parametrize("seed", range(20))
def test_any_lists_give_well_formed_lines_and_the_seed_decides_them(seed):
    random = Random(seed)
    entries = ["李", "李四", "欧阳明月", "A", "手机壳", "Tom Lee", "无线耳机"]
    kinds = random.sample(["names", "foreign_names", "places", "products"], random.randint(1, 4))
    options = {kind: [random.sample(entries, random.randint(1, 3))] for kind in kinds}
    options |= {"surnames": set(random.sample(["李", "欧阳", "赵"], seed % 3)), "seed": seed}
    options |= {"tags": TAGS if seed % 2 else {}, "count": random.choice([1, 50])}
    lines = made(**options)
    assert lines
    assert all(line and line == " ".join(line.split()) for line in lines)
    assert made(**options) == lines


def test_made_up_names_carry_over_to_names_never_listed(tiny_model, sample_corpus, tmp_path):
    (tmp_path / "names").write_text("阚灵霄\n郗若璃\n邴澈\n", "utf-8")
    options = {"names": tmp_path / "names", "surnames": ["阚", "郗", "邴"], "augment": 2000}
    result = crfseg.teach(sample_corpus, tmp_path / "m", student=tiny_model, **options)
    names = [surname + given for surname in "阚郗邴" for given in ("璃", "霄澈", "若灵")]

    def kept_whole(model):
        cut = crfseg.Segmenter(model).cut
        return sum(name in cut(f"昨天{name}去了学校") for name in names)

    assert kept_whole(tiny_model) + 3 <= kept_whole(tmp_path / "m")
    assert result.augmented >= 2000
    assert describe_model(tmp_path / "m")["names"] == ["names"]
    assert set(names).isdisjoint(load_model(tmp_path / "m").words)


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [("--surnames", "李\n", "needs --names"), ("--places", "\n", "list: the list is empty")],
)
def test_a_list_that_could_do_nothing_is_refused(
    option, text, message, cli, sample_corpus, tmp_path
):
    (tmp_path / "list").write_text(text, "utf-8")
    result = cli("teach", sample_corpus, option, tmp_path / "list", "-o", tmp_path / "m")
    assert (result.exit_code, message in result.stderr) == (1, True)
