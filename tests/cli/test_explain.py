import json

from crfseg import Segmenter


def test_the_table_has_the_words_and_a_row_for_each_gap(cli):
    words, _, header, *rows = cli("explain", "我们喜欢。", "--forbid", "喜欢").stdout.splitlines()
    assert words == "我们 / 喜 / 欢 / 。"
    assert header.split()[:3] == ["Gap", "Odds", "By"]
    assert [row.split()[:2] for row in rows[:2]] == [["我|们", "join"], ["们|喜", "cut"]]
    assert "forbidden word" in rows[2]
    assert rows[3].split() == ["欢|。", "cut", "rule"]


def test_json_is_the_librarys(cli):
    printed = cli("explain", "我们喜欢。", "--json", "--top", 5).stdout
    assert json.loads(printed) == Segmenter().explain("我们喜欢。", top=5).as_dict()


def test_bad_arguments_get_one_line(cli):
    for arguments, message in [(["a\udcff"], "locale's encoding"), (["a", "--top", -1], "--top")]:
        result = cli("explain", *arguments)
        assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
        assert message in result.stderr
