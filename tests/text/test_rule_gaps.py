"""The rules alone, without a model. In an example, ¦ is a boundary and ‖ a gap left free."""

import itertools
import random
import sys

import numpy as np
import pytest
import regex

from crfseg.text.characters import Category, categories
from crfseg.text.marker_chain import MarkerChain
from crfseg.text.rules import Rules, Whitespace

CUT, JOIN, FREE = 127, -128, 0
SIGNS = {CUT: "¦", FREE: "‖", JOIN: ""}


def gaps_of(text, enabled=True):
    return MarkerChain([Rules() if enabled else Whitespace()]).gaps(text)


def marked(text, enabled=True):
    gaps = gaps_of(text, enabled)
    return "".join(SIGNS[gap] + char for gap, char in zip(gaps, text, strict=False))[1:]


ADDRESSES = """
见¦https://example.com/docs/v2?lang=zh&x=1#top¦里
见¦http://example.com¦，¦好
见¦http://example.com/a¦.
见¦http://example.com/¦。
http://a.cn/x¦,¦http://b.cn/y¦;¦www.c.cn
http://a.cn¦,¦and
(¦http://a.cn/x¦)¦.
（¦http://a.cn/x¦）
http://a.cn/x¦(¦备¦)
<¦http://a.cn/x¦>
"¦http://a.cn/x¦"
[¦ab¦]¦(¦http://a.cn/x_(y)¦)
http://a.cn/x¦!¦?
https://de.example.org/wiki/Zürich¦ ¦ab
https://a.cn/%E4%B8%AD/@1.5,2.5,3z¦是
ftp://user:pw@host:21/a.tar.gz¦和¦file:///tmp/a.txt
http://[2001:db8::1]:8080/a¦和¦http://localhost:8000¦:
HTTP://EXAMPLE.COM/A¦和¦http：//a.cn/b¦？¦ab
ｈｔｔｐ：／／ｗｗｗ．ａ．ｃｎ／ｂ¦，¦ａｂ
上¦www.Example.com/a?b=1¦看¦example.com:8080/a¦和¦sub-1.example.co.uk¦.
上¦163.com¦或¦58.com¦或¦пример.рф¦吧
1¦.¦www.a.cn¦ ¦2¦.¦http://a.cn¦ ¦3¦.¦Python
Node.js¦/¦Vue.js¦和¦report.final.pdf
寄¦billing.team+x_y@mail.example.com¦，¦谢
寄¦12345@qq.com¦.
寄¦a@b.cn¦,¦c@d.cn¦;¦1.a%b@163.com¦吧
寄¦_o'neil@a-b.org¦或¦ａｂ＠ｃ．ｃｎ
mailto¦:¦ab@c.cn
wait¦...¦ab@c.cn
问¦@¦Tom¦ ¦hi¦@¦Tom
是¦203.0.113.25¦了¦10.0.0.1:8080/a¦和¦10.0.0.0/24¦。
是¦2001:db8::8a2e:370:7334¦和¦fe80::1¦和¦::1¦和¦::ffff:192.0.2.1¦.
是¦2001:0db8:85a3:0000:0000:8a2e:0370:7334¦和¦00:1A:2B:3C:4D:5E¦:
std¦:¦:¦cout
"""
NUMBERS = """
第‖1‖月¦47.38‖万‖８６４３‖年¦３．５‖亿¦３·５‖个
到¦96.5%¦的¦５０％¦和¦3‰¦是¦10%¦-¦20%
共¦1,284,500.25¦元¦１，２８４，５００¦元¦1，000¦元¦1，284，500¦元
1¦,¦2¦,¦3¦、¦12¦，¦345¦、¦100¦，¦200¦，¦300¦、¦2019¦,¦2020¦、¦1¦,¦2345
车¦22:45¦从¦22：45¦到¦２２：４５：０９¦比¦3∶1¦胜
案‖1¦：¦2019‖年
9:00¦-¦17:00¦或¦1.5¦-¦2.5‖或‖3¦~¦5¦、¦1990¦—¦2000
于¦2024-01-15¦或¦2024/1/15¦或¦2024.01.15¦或¦２０２４－０１－１５¦起
2024/1/1¦-¦2024/2/1¦ ¦2019.1.1¦-¦2019.2.1
于¦2024-01-15T10:30:00.5+08:00¦起
拨¦010-12345678¦或¦+86‖的¦1/3¦是
是¦-5‖度¦，¦－０．４¦，¦±0.5¦，¦−3%
3‖月¦-¦5‖月¦，¦1‖万‖元¦-¦2.5‖万‖元¦，¦1¦+¦2¦=¦3¦，¦网¦+¦5G
用¦v1.2.3¦和¦3.11.7¦和¦1.0.0-beta.1¦和¦2.x¦和¦Python3.11¦.
是¦1.5e-3¦和¦1E+10¦和¦0x1F¦和¦10³¦和¦٣٫١٤‖个
$¦5¦、¦37.5¦℃¦、¦①¦是¦½¦个
18¦ ¦2.6
"""
WORDS = """
个‖U‖盘¦mp3¦和¦4K¦和¦Kotlin¦语‖α‖粒‖Ⅲ‖期
从¦Zürich¦寄¦re\u0301sume\u0301¦和¦Việt¦和¦ｒｅｐｏｒｔ¦吧
说¦спасибо¦和¦Ελληνικά¦和¦مَرْحَبًا¦和¦नमस्ते¦和¦שָׁלוֹם¦和¦می\u200cخواهم¦吧
안녕하세요¦こんにちはラーメン¦สวัสดี¦ສະບາຍດີ¦ㄋㄧㄏㄠ¦한
说¦안녕하세요¦和¦\u1112\u1161\u11ab¦和¦สวัสดี¦和¦ラーメン¦和‖の‖店¦iPhone¦を‖买
don't¦ ¦O’Neil¦ ¦'¦quoted¦'¦ ¦col·lecció¦ ¦hy\xadphen
用¦Wi-Fi¦和¦COVID-19¦和¦snake_case¦和¦AT&T¦和¦H₂O¦和¦TCP¦/¦IP¦和¦ab¦-¦的
用¦CD—ROM¦和¦ＭＤ—９０¦和¦one¦—¦two
用¦C++¦和¦C#¦写¦#¦tag¦#
ab¦,¦cd¦!¦ef¦:¦gh¦.
米¦²¦的
"""
CLUSTERS = """
好¦🎉¦🎉¦好¦👩\u200d💻¦👍🏽¦👨\u200d👩\u200d👧\u200d👦¦❤\ufe0f¦好
🇨🇳¦🇯🇵¦🇺¦好¦🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f¦好
第¦1\ufe0f\u20e3¦2\u20e3¦#\ufe0f\u20e3¦ab¦3\ufe0f\u20e3¦个
葛\U000e0100‖城\ufe00‖市
\ufeff¦中¦\u200b¦国¦\x00¦人¦\ud800¦民¦\u3164¦好¦\u202e¦的
\u0301¦中¦ ¦\u0301¦国
"""
PUNCTUATION = """
好¦，¦“¦好¦”¦！¦！¦★¦好¦+¦好¦%¦好
好¦—‖—¦好¦…‖…¦好¦...¦好¦--¦好
二‖○‖〇‖五‖年‖𠀤‖々
汤‖·‖索‖•‖亚¦·¦，¦·¦好¦·¦ab
\u3000\u3000¦春¦ \t\xa0¦天¦\r
"""
EXAMPLES = (ADDRESSES + NUMBERS + WORDS + CLUSTERS + PUNCTUATION).split("\n")


@pytest.mark.parametrize("example", [line for line in EXAMPLES if line], ids=ascii)
def test_example(example):
    assert marked(regex.sub("[¦‖]", "", example)) == example


def test_without_rules_only_whitespace_is_marked():
    assert marked(" 好a1，\r\n好 ", enabled=False) == " ¦好‖a‖1‖，¦\r\n¦好¦ "


def test_whitespace_is_what_python_calls_whitespace():
    spaces = [code for code in range(sys.maxunicode + 1) if chr(code).isspace()]
    assert np.flatnonzero(categories() == Category.SPACE).tolist() == spaces


def test_no_cut_falls_inside_a_grapheme_cluster():
    everything = "".join(map(chr, range(0x20000))) + "".join(map(chr, range(0xE0000, 0xE01F0)))
    classes = ["Extend", "ZWJ", "SpacingMark", "Prepend", "Regional_Indicator", "Control"]
    classes += ["L", "V", "T", "LV", "LVT"]
    properties = [f"GCB={name}" for name in classes]
    properties += ["Extended_Pictographic", "InCB=Linker", "InCB=Consonant", "Nd", "L", "P"]
    pools = [regex.findall(rf"\p{{{name}}}", everything) for name in properties]
    pools += ["中○·—", "ab1.:@/-+%", "\ufe0f\u20e3", ["http://a.cn/", "a@b.", "1,000", "::1"]]
    rng = random.Random(0)
    text = "".join(rng.choice(rng.choice(pools)) for _ in range(200_000))
    text = "".join(text.split())
    joined = gaps_of(text) == JOIN
    for cluster in regex.finditer(r"\X", text):
        start, end = cluster.span()
        assert joined[start + 1 : end].all(), ascii(text[max(start - 4, 0) : end])


def test_whitespace_edges_are_boundaries_whatever_surrounds_them():
    pieces = [*"ab1.,:@/-+%(中· \n\u0301\u0600\u200d🎉", "http://", "::", "a.cn", "000"]
    text = "".join(random.Random(1).choices(pieces, k=200_000))
    space = np.array([char.isspace() for char in text])
    inner = gaps_of(text)[1:-1]
    assert (inner[space[1:] != space[:-1]] == CUT).all()
    assert (inner[space[1:] & space[:-1]] == JOIN).all()


def test_no_rule_looks_past_a_line_end():
    pieces = [*"ab1.,:@/-+中·—\u0301\u094d\u0600\u200d🎉", "http://", "::", "a.cn", "000"]
    rng = random.Random(2)
    lines = ["".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(10_000)]
    assert marked("\n".join(lines)).split("¦\n¦") == [marked(line) for line in lines]


@pytest.mark.timeout(60)
def test_repeats_take_linear_time():
    """A quadratic scan of any of these would take minutes."""
    units = [*map("".join, itertools.product("a1.:@-(\u0301\u0600", repeat=2))]
    units += ["111,", "111，", "a://", "a.cn/(", "a@a", "a+", "🇨", "🎉\u200d", "+1a", "中-1"]
    for unit in units:
        start = 10 * len(unit)
        assert (gaps_of(unit * 300_000)[:start] == gaps_of(unit * 100)[:start]).all()
