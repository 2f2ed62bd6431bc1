"""Writes crfseg/bundled/stop-words.txt from the Chinese list of Stopwords ISO, in $CRFSEG_DATA.

What negates, judges or names something is taken out, since a sentiment model or a word count
would silently lose it.
"""

import opencc

from crfseg import bundled
from crfseg.corpus.wordlists import read_word_lists
from data.sources import WORDS

NEGATION = "不 不是 不得 不怕 不成 不如 不比 不尽 不尽然 不至于 不问 别 无 非 莫若 莫如 没奈何"
DEGREE = "很 最 更 较 极了 多么 多 好 大 小 贼死"
JUDGEMENT = "一般 一样 个别"
CONTRAST = "但 但是 可是 不过 却 然而"
CONTENT = """人 日 月 年 秒 区 点 零 光 冲 打 拿 看 叫 借 管 赶 靠 顺 腾 巴 阿 宁 乘 冒 临 替代
    对比 对待 对方 本地 当地 结果 开始 遵循 遵照 眨眼 全体 哈哈 呵呵 嘿嘿 唉 哼 呸 呕 吓"""
# Function words that the source lacks.
ADDED = """之后 之前 之间 之中 之下 之上 之内 之外 以后 以前 以下 以内 以外 已经 曾经 正在 正 将要
    一直 一定 一下 一点 一起 一位 一次 一只 两 两个 几个 每个 这种 那种 这位 那位 这家 此类 该项
    里 外 前 间 仅 仅仅 均 皆 亦即 便 同样 仍然 依然 应 应该 应当 能够 可能 必须 是否 有着 是不是
    进行 予以 给予 成为 具有 目前 现在 如今 当时 当前 方面 其实 为啥 咋样 噢 喔 诶 呐 位 种 次 件"""
CANTONESE = "係 喺 嘅 咗 啲 咁 佢 佢哋 我哋 你哋 呢個 呢度 嗰 嗰個 同埋 而家 嚟 喎 囉 㗎"
ENGLISH = """an and are as at be been by for from had has have he her his if in into is its of on or
    our she that the their then there these they this to was we were which will with you your
    about after again all also am any because before being between both can could did do does doing
    during each few having here him how itself just me might must my off once only other out over
    own same shall should so some such than them those through under until up what when where while
    who whom why would"""


def stop_words() -> list[str]:
    listed = {*read_word_lists(WORDS / "stopwords.txt").words, *ADDED.split()}
    simplified = listed - {*f"{NEGATION} {DEGREE} {JUDGEMENT} {CONTRAST} {CONTENT}".split()}
    converters = [opencc.OpenCC(name) for name in ("s2t", "s2tw", "s2hk")]
    traditional = {converter.convert(word) for word in simplified for converter in converters}
    return sorted(
        {*simplified, *traditional, "裡", "裏", "妳", "妳們", *f"{CANTONESE} {ENGLISH}".split()}
    )


if __name__ == "__main__":
    bundled.STOP_WORDS.write_text("".join(f"{word}\n" for word in stop_words()), "utf-8")
