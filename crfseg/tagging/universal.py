"""The word classes of Universal Dependencies, for the tags of common Chinese tag sets."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from crfseg.text.folding import Folding, code_points

_PKU = {
    "ADJ": "a ag b bg z",
    "ADP": "p f",
    "ADV": "ad d df dg vd",
    "CCONJ": "c",
    "INTJ": "e o",
    "NOUN": "n ng an vn na q s t tg",
    "NUM": "m mg mq",
    "PART": "h k u ud ug uj ul uv uz y yg",
    "PRON": "r rg rr rz",
    "PROPN": "j nr nrfg nrt ns nt nw nz",
    "PUNCT": "w",
    "SYM": "x",
    "VERB": "v vg vi vq vvn i l",
    "X": "nx eng",
}
_CHINESE_TREEBANK = {
    "ADJ": "JJ VA",
    "ADP": "P LC BA LB SB",
    "ADV": "AD",
    "CCONJ": "CC",
    "DET": "DT",
    "INTJ": "IJ ON",
    "NOUN": "NN NT M",
    "NUM": "CD OD",
    "PART": "AS DEC DEG DER DEV ETC MSP SP",
    "PRON": "PN",
    "PROPN": "NR",
    "PUNCT": "PU",
    "SCONJ": "CS",
    "VERB": "VV VC VE",
}
_BY_TAG = {name: name for name in [*_PKU, *_CHINESE_TREEBANK, "AUX"]} | {
    tag: name
    for table in (_PKU, _CHINESE_TREEBANK)
    for name, tags in table.items()
    for tag in tags.split()
}

# The words of one or two characters that UD's Chinese treebanks put in another class than the rest
# of their tag: each row has the tags, the class and the words.
_EXCEPTIONS = [
    ("v VV VC", "AUX", "是 为 可 可以 能 能够 可能 会 要 想 需 须 应 应该 应当 该 肯 敢 愿 愿意"),
    ("v", "AUX", "不是 也是 就是 都是 还是 不会 不能 不可 不要 未能"),
    ("u ul uz ug AS", "AUX", "了 着 著 过"),
    ("p SB", "AUX", "被"),
    ("r rz b", "DET", "这 那 哪 该 本 各 每 某 另 何 这些 那些 哪些 某些 这个 那个 哪个 每个 各个"),
    ("r rz b", "DET", "这种 那种 各种 这次 这项 这位 这家 其他 其它 其余 任何 一切 所有 整个 每天"),
    ("r rz", "NOUN", "其中 本国 各国 我国 本地 各地 该地 该校 前者 后者"),
    ("c", "SCONJ", "而 而且 并 并且 且 但 但是 可是 不过 然而 于是 所以 因此 因而 故 以 以便 则"),
    ("c", "SCONJ", "如果 若 假如 要是 只要 除非 即使 既然 虽 虽然 尽管 无论 不论 不管 否则"),
    ("c", "ADP", "由于 因为 因"),
    ("d", "SCONJ", "却 则 亦 便 即 甚至"),
    ("u", "SCONJ", "所"),
    ("u", "NOUN", "等 等等"),
    ("v", "ADP", "直到 直至 透过"),
    ("Ng", "ADP", "时"),
    ("f", "NOUN", "东 南 西 北 东北 东南 西北 西南 东部 南部 西部 北部 中部 内部 外部 东方 南方"),
    ("f", "NOUN", "西方 北方 上方 下方 前面 后面 上面 下面 里面 外面 中间 附近 周围 旁边 沿海"),
    ("f", "NOUN", "最后 期间 早期 初期 中期 后期 晚期 末期"),
    # UD calls an affix a particle. Only those are listed that are seldom free words.
    ("b", "PART", "总 副 原"),
    ("n Ng", "PART", "性 语 机 馆 员 院 物 场 史 业 币 舰 期 宫 文 署 堂 剂 洲 寺 色 率 式 型 法"),
    ("n Ng", "PART", "市 军 国 队 区 乡 州 部 省 室 县 官 商 局 量 力 权 厅 界 级 帝 团 版 站 线"),
]
_BY_WORD = {
    (tag, word): name
    for tags, name, words in _EXCEPTIONS
    for tag in tags.split()
    for word in words.split()
}
_EXCEPTED_TAGS = frozenset(tag for tag, _ in _BY_WORD)


def universal_class(tag: str, word: str = "") -> str:
    """UD's class for a tag of PKU's, jieba's or the Chinese Treebank's; X for any other.

    With the `word`, it also tells auxiliaries, determiners, subordinators and affixes.
    """
    if tag in _EXCEPTED_TAGS and (found := _BY_WORD.get((tag, word.translate(_folds())))):
        return found
    # PKU writes the tags of morphemes as Ng, Vg and so on.
    return _BY_TAG.get(tag.lower() if tag[1:] == "g" else tag, "X")


def pair_ids(
    text: str, cuts: NDArray[np.bool_], tag_ids: NDArray[np.uint16], names: Sequence[str]
) -> tuple[NDArray[np.uint16], list[tuple[str, str]]]:
    """The result of `Tagger.tag_ids`, as places in a list of pairs of a class and a tag."""
    pairs = [(universal_class(name), name) for name in names]
    numbers = {pair: number for number, pair in enumerate(pairs)}
    bounds = np.flatnonzero(cuts)
    is_excepted = np.array([name in _EXCEPTED_TAGS for name in names])
    short = np.flatnonzero((np.diff(bounds) <= 2) & is_excepted[tag_ids[bounds[:-1]]])
    starts, ends = bounds[short], bounds[short + 1]
    # Each distinct word and tag is looked up once.
    codes = code_points(text).astype(np.int64)
    keys = ((codes[starts] << 21 | codes[ends - 1]) << 2 | ends - starts) << 16 | tag_ids[starts]
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    found = []
    for start, end in zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True):
        name = names[tag_ids[start]]
        pair = universal_class(name, text[start:end]), name
        if numbers.setdefault(pair, len(pairs)) == len(pairs):
            pairs.append(pair)
        found.append(numbers[pair])
    result = tag_ids.copy()
    result[starts] = np.array(found, np.uint16)[places]
    return result, pairs


@cache
def _folds() -> dict[int, int]:
    return dict(Folding.default().pairs.tolist())
