"""Writes crfseg/bundled/compounds.model, from the lists and the raw text in $CRFSEG_DATA.

The lists hold three million entries, and many are phrases (你可以, 看电影) or too rare to matter.
The default model's words, and counts from the raw text, only choose among them: the result is a
plain set of strings, and need not be remade for another model.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from crfseg import Segmenter, bundled
from crfseg.corpus.files import read_lines
from crfseg.segmenting.compound_list import CompoundList, entry_folding
from crfseg.text.gaps import CUT
from crfseg.text.slicing import words_at
from data.sources import JIEBA, WORDS, raw_texts

MAX_ENTRIES = 790_000

fold = entry_folding().fold


def words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


# Lists that editors chose as words. The others are titles of pages, or were mined from text.
EDITED = ("cedict", "places", "thuocl", "jieba")
IDIOMS = ("idioms", "thuocl-idioms")
SOURCES = {
    "cedict": "CC-CEDICT, MDBG and contributors, CC BY-SA 4.0",
    "wikipedia, wiktionary, names-transliterated": "Wikimedia's editors, CC BY-SA 4.0",
    "thuocl": "THUOCL, THUNLP, MIT",
    "jieba": "jieba's dict.txt, Sun Junyi, MIT",
    "companies, idioms, names-historical, names-japanese": "wainshine, Apache-2.0",
    "places": "National Bureau of Statistics, through modood, WTFPL",
}
WELL_FORMED = re.compile(r"(?=.*[一-鿿])(?!\d+[年月日号届第])[^\W_]+(·[^\W_]+)*")
HAN = re.compile("[一-鿿]+")
TITLE = re.compile(r"《(\w{2,15})》")

# A compound holds none of these.
GRAMMATICAL = words("""
    的 了 着 过 得 地 是 在 有 我 你 您 他 她 它 这 那 哪 啥 谁 们 吗 呢 吧 啊 啦 也 都 就
    还
""")
# A title with a personal pronoun is mostly a sentence, which people also write as one.
PERSONAL = re.compile("[我你您她].*|他们?")
GRAMMATICAL_TAGS = {"r", "c", "p", "y", "e", "d"}
# Nor does it begin or end with these, though 新能源 and 中间件 begin as they do.
NOT_FIRST = words("""
    和 与 及 或 为 对 把 被 给 让 从 向 到 以 于 之 所 而 又 才 再 已 将 会 能 要 想 该 每
    各 本 某 很 太 最 更 较 挺 真 好 不 没 没有 别 未 来 去 上 看 吃 喝 做 买 卖 说 送 用 带
    找 玩 写 等 第 如 像 比 由 当 进行 受到 作出 可以 需要 喜欢 知道 感觉 觉得 千万 此 据 按
    出 副 成为 具有 出现 得到 应该
""")
NOT_LAST = words("""
    和 与 及 或 为 对 把 被 给 让 从 向 到 以 于 之 而 又 才 再 已 将 能 要 想 可 很 太 最
    更 不 没 来 去 中 上 下 里 内 外 前 后 时 间 等 个 一 好 多 大 小 快 高 说 看 起来 出来
    表明 显示 可以 没有 出 会 像 以来 有关
""")
MEASURES = fold("个位种条件次张名只本篇句段款场块份些家步层届首封套轮批类遍回堆")
COUNTED = re.compile(
    rf"[第近前下]?[\d一二两三四五六七八九十百千万亿几数多半每]+个?([{MEASURES}天年月日周岁点里米秒季部章元倍楼号]|小时|分钟)?"
)
ORDINAL = re.compile(r"第[一二三四五六七八九十]+[^者方]")
COUNTERS = frozenset("0123456789一二两三四五六七八九十几这那每各半")
# Nor does one of two characters hold any of these.
LOOSE = fold("一其此时后前中上下便并会如所无些")
OFFICES = re.compile(
    r"副?(.{1,2}长|总理|主席|书记|主任|委员|总统|总裁|总监|司令员?|领袖|发言人|常委|议员|国家|成员国|条例)"
)

# These make one word with a verb or an adjective of one character: 不能, 很快, 太慢. 不 also does
# with a longer adjective or verb of opinion, so that 不好吃 is not counted as 好吃.
MODIFIERS = fold("不没很太最更挺超好")
NOT_GRADED = words("不 没 很 太 能 会 要 让 受 被 把 令 具 一 个 可能 需要 可以 没有")
# These make one word with any noun before them: 手机壳, 孕妇鞋, 中国队.
SUFFIXES = (
    "壳衣裤袜鞋衫裙帽垫膏霜仪器机灯柜椅凳枕锅壶杯盒袋箱酱剂液厂局队馆罐篓毯糕饼粥"
    "罩膜漆瓶苗刀粉纸板笔茶酒镜巾绳链篮桌床汤线服碗扇盆棒棍炉泵阀糖汁员"
)
NOUN_TAGS = {"n", "nz", "ns", "nt", "nrt", "vn", "j"}
# Organisations that the raw text names as a place, then at most one noun, then one of these.
HEADS = words("""
    政府 县委 市委 省委 区委 党委 纪委 教委 建委 政协 人大 法院 检察院 公安局 教育局 派出所
    海关 使馆 大使馆 代表团 协会 学会 商会 联合会 基金会 委员会 出版社 博物馆 美术馆 研究所
    研究院 大学 学院 医院 银行 分行 集团 空军 海军 陆军 外交部 国防部 电视台 日报 机场
""")


@dataclass
class Evidence:
    """How often the raw text has a string as a run of words, as one word, and as a 《title》."""

    runs: Counter[str] = field(default_factory=Counter)
    whole: Counter[str] = field(default_factory=Counter)
    titles: Counter[str] = field(default_factory=Counter)
    # The runs that follow a numeral or a demonstrative.
    counted: Counter[str] = field(default_factory=Counter)
    # The compounds that the text forms by a pattern, and no list need hold.
    formed: Counter[str] = field(default_factory=Counter)


class Chooser:
    """The lists and the evidence, from which the entries are chosen."""

    def __init__(self) -> None:
        lists = {path.name.split(".")[0]: path for path in sorted(WORDS.glob("*.xz"))}
        self.lists = {
            name: {row.split("\t")[0] for row in fold("\n".join(read_lines(path))).split("\n")}
            for name, path in lists.items()
        }
        rows = map(str.split, fold("\n".join(read_lines(JIEBA))).split("\n"))
        self.tags = {word: tag for word, _, tag in sorted(rows, key=lambda row: int(row[1]))}
        self.lists["jieba"] = set(self.tags)
        self.edited, self.idioms = self.union(EDITED), self.union(IDIOMS)
        self.evidence = Evidence()

    def union(self, prefixes: str | tuple[str, ...]) -> set[str]:
        return set().union(*(it for name, it in self.lists.items() if name.startswith(prefixes)))

    def count(self) -> None:
        marker, segmenter = CompoundList.of(self.union("")).marker(), Segmenter()
        for text in raw_texts():
            gaps, text = segmenter.cuts(text) * np.int8(CUT), fold(text)
            fine = words_at(text, gaps)
            spans = marker.spans(text, gaps).tolist()
            self.evidence.runs.update(text[a:b] for a, b in spans)
            self.evidence.counted.update(text[a:b] for a, b in spans if text[a - 1] in COUNTERS)
            self.evidence.whole.update(fine)
            self.evidence.titles.update(TITLE.findall(text))
            self.evidence.formed.update(self.formed(fine))

    def formed(self, fine: list[str]) -> Iterator[str]:
        tag, triggers = self.tags.get, {*HEADS, *MODIFIERS}
        for at in (at for at, word in enumerate(fine[2:-1], 2) if word in triggers):
            earlier, before, word, after = fine[at - 2 : at + 2]
            if word not in HEADS:
                if len(after) < 3 and HAN.fullmatch(after):
                    yield word + after
            elif tag(before) == "ns" and len(before) > 1:
                yield before + word
            elif tag(earlier) == "ns" and tag(before) in NOUN_TAGS - {"ns"}:
                yield earlier + before + word

    def is_formed(self, entry: str) -> bool:
        """Any organisation is. A modifier's word must be one that 很 can grade, or a short verb."""
        formed, modifier, word = self.evidence.formed, entry[0], entry[1:]
        if len(entry) > 3:
            return True
        if formed[entry] < 3 or word in GRAMMATICAL:
            return False
        is_graded = formed[f"很{word}"] > 2 and word not in NOT_GRADED
        if len(word) > 1:
            return modifier == "不" and is_graded and formed[f"很{word}"] > 0.05 * formed[entry]
        return is_graded or (modifier in "不没" and self.tags.get(word) in ("v", "a"))

    def entries(self) -> list[str]:
        """Those that the text has, then the likeliest of the rest."""
        runs, whole = self.evidence.runs, self.evidence.whole
        listed = sorted(filter(WELL_FORMED.fullmatch, self.union("")))
        scores = dict.fromkeys(filter(self.is_formed, self.evidence.formed), math.inf)
        log_total = math.log(whole.total())
        for entry, parts in zip(listed, Segmenter().cut_batch(listed, 1), strict=True):
            seen, edited = entry in runs or entry in whole, entry in self.edited
            if not (seen or (edited and len(entry) > 2) or (len(entry) > 3 and len(parts) > 1)):
                continue  # a rare name, which a model gets whole unaided or which is met by chance
            if len(entry) > 1 and self.is_compound(entry, parts):
                chance = sum(math.log(whole[part] + 0.1) - log_total + 6 for part in parts)
                scores[entry] = math.inf if seen else chance + 8 * edited
        return sorted(scores, key=lambda entry: (-scores[entry], entry))[:MAX_ENTRIES]

    def is_compound(self, entry: str, parts: list[str]) -> bool:
        runs, whole = self.evidence.runs[entry], self.evidence.whole[entry]
        titles = self.evidence.titles[entry]
        if ORDINAL.fullmatch(entry):
            return False  # 第三组
        if len(entry) < 4 and self.evidence.counted[entry] > 0.5 * runs + whole:
            return False  # it starts with a measure word: 根肋骨
        if len(entry) == 2:
            # Where a model splits a word that it knows well, it has a reason: 比赛 中 将.
            known = whole > 20 and whole > runs
            named = entry in self.lists["cedict"] or (entry in self.edited and runs < 30)
            return named and not (known or set(entry) & set(LOOSE) or self.is_phrase(list(entry)))
        if len(parts) == 1 or entry in self.idioms or (titles > 1 and titles > 0.15 * runs):
            return True
        if any(map(PERSONAL.fullmatch, parts)):
            return False
        starts_with_verb = len(parts[0]) == 1 and self.tags.get(parts[0], "").startswith(("v", "d"))
        if len(entry) == 3 and starts_with_verb and entry not in self.edited:
            return False  # 见老人
        if OFFICES.fullmatch(parts[-1]) and len(entry) - len(parts[-1]) > 1:
            return False  # 外交部 and 部长 are each counted
        if parts[0] == "不" and entry in self.edited:
            return not any(map(self.is_grammatical, parts))  # 不满意, 不正当竞争
        # Nobody writes a long rare title by chance.
        return not self.is_phrase(parts) or (len(entry) > 4 and runs < 3 and parts[-1] != "的")

    def is_phrase(self, parts: list[str]) -> bool:
        first, last = parts[0], parts[-1]
        return bool(
            first in NOT_FIRST
            or last in NOT_LAST
            or COUNTED.fullmatch("".join(parts))
            or (first[-1] in MEASURES and (len(first) == 1 or COUNTED.fullmatch(first)))
            or (COUNTED.fullmatch(first) and parts[1] in MEASURES)
            or (self.tags.get(first) in ("ad", "z") and self.tags.get(last) == "v")
            or any(map(self.is_grammatical, parts))
        )

    def is_grammatical(self, word: str) -> bool:
        common = len(word) > 1 and self.evidence.whole[word] > 300
        return word in GRAMMATICAL or (common and self.tags.get(word) in GRAMMATICAL_TAGS)

    def not_stems(self) -> list[str]:
        """Common words that are not nouns. A rare word is most likely one."""
        common = (word for word, count in self.evidence.whole.items() if count >= 40)
        return [word for word in common if self.tags.get(word) not in NOUN_TAGS]


if __name__ == "__main__":
    chooser = Chooser()
    chooser.count()
    entries = chooser.entries()
    header = {"entries": len(entries), "sources": SOURCES}
    CompoundList.of(entries, SUFFIXES, chooser.not_stems()).write(bundled.COMPOUNDS, header)
