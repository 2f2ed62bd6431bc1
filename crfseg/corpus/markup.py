"""The tags and other markup that corpora write beside their words, which must not pass for text."""

import re
from collections.abc import Sequence

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"

# The parts of speech that jieba's dictionaries use.
JIEBA_TAGS = frozenset(
    "a ad ag an b bg c d df dg e en eng f g h i in j jn k l ln m mg mq n ng nr nrfg nrt ns nt nw "  # noqa: SIM905
    "nx nz o p q qe qg r rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y yg z zg "
    "PER LOC ORG TIME".split()
)
# With those of People's Daily, of ICTCLAS and HanLP, of the Chinese Treebank, of Universal
# Dependencies and of Academia Sinica.
KNOWN_TAGS = JIEBA_TAGS | frozenset(
    "Ag Bg Dg Mg Ng Qg Rg Tg Vg Yg nrf nrg qv qt ry vl vu vx wd wj wp ws "  # noqa: SIM905
    "al bl cc dl gb gbc gc gg gi gm gp nb nba nbc nbp nf nh nhd nhm nic nis nit nl nm nmc nn nnd "
    "nnt nr1 nr2 nrj nsf ntc ntcb ntcf ntch nth nto nts ntu pba pbei rys ryt ryv rzs rzt rzv ude1 "
    "ude2 ude3 udeng udh uguo ule ulian uls usuo uyy uzhe uzhi vf vshi vyou wf wky wkz wm wn wt ww "
    "wyy wyz "
    "AD AS BA CC CD CS DEC DEG DER DEV DT ETC IJ JJ LB LC MSP NN NNP NR NT OD PN PU SB SP VA VC VE "
    "VV ADJ ADP ADV AUX CCONJ DET NOUN NUM PART PRON PROPN PUNCT SCONJ VERB "
    "Caa Cbb DE Dfa Di Na Nb Nc Ncd Nd Nep Neu Nf Nh Nv SHI VH VJ VK "
    "Cab Cba Dfb Neqa Neqb Nes VAC VCL VHC V_2".split()
)
CHINESE_TAG = f"[{HAN}]{{1,4}}[词詞]|标点|標點|[人地]名"

TONED = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"

_WIDE = r"[^\0-\x7f\s]"
_MARKS = r'/／_|｜#\\^@:+"\-()（）\[\]{}<>【】〔〕'
# In 元/t and 图(a), a letter is a unit or an item.
_PLAIN_TAGS = "|".join(KNOWN_TAGS - {*"abcdefghlmstwy", "mg", "ng", "ug"})
_TAG = rf"(?:[BIMES]-)?(?:{_PLAIN_TAGS}|{CHINESE_TAG})"
_MARKED_WORD = rf"(?=\S*{_WIDE})(?=\S*(?:[A-Za-z{_MARKS}]|\S\S[词詞](?!\S)))\S\S++"
_MARKUP = re.compile(
    "|".join(
        [
            rf"[{HAN}，。、！？][{_MARKS}](?<![-:+)）]){_TAG}[)）\]}}>】〕]?(?!\S)",  # 今/Tg
            rf"(?<!\S)(?:{_MARKED_WORD}\s*){{4}}",  # any notation, on four words in a row
            rf"[{HAN}]\||\|[{HAN}]",  # 学|云计算|
            rf"[{HAN}][(（\[{{][a-zü]{{0,40}}(?:[{TONED}ㄅ-ㄩ]|[aeiou](?:ng?)?[1-5])",  # 来(lái)
            r"^\s*<[A-Za-z?][\w:-]* [\w:-]+=|</[\w:-]+>\s*$",  # XML
            rf"[{HAN}]</[A-Za-z_]+>",  # <LOC>北京</LOC>
            rf"\([A-Z]+ {_WIDE}+\)",  # a bracketed tree
            rf"\{{\{{[a-z_]+:\s?[{HAN}]|__label__",  # Boson's entities, fastText's classes
            r'\t_\t|^\s*(?:\{"|\[")',  # CoNLL-U, JSON
        ]
    )
)
# Every line with markup has one of these signs, and few lines of plain words do.
SIGN = re.compile(
    rf"[A-Za-z词詞{_MARKS}]"
    rf"(?:(?<=[<_{{])|(?<=[名动動容副代介连連助量数數][词詞])|(?<![词詞])(?:(?<={_WIDE}.)|(?={_WIDE})))"
)
_TAG_CELL = re.compile(f'["/_(]?(?:[A-Za-z][A-Za-z0-9_-]{{0,11}}|{CHINESE_TAG})[")]?')
_CHINESE = re.compile(f"[{HAN}]")
_MIN_TAGS, _STRETCH_ROWS = 4, 30


def markup_in(line: str) -> str | None:
    """The first words of a line that show markup, if any do."""
    if not (match := _MARKUP.search(line)):
        return None
    before, after = line[: match.start()][-20:], line[match.end() :][:20]
    return (re.split(r"\s", before)[-1] + match[0] + re.split(r"\s", after)[0])[:40].strip()


def has_tag_column(lines: Sequence[str]) -> bool:
    """Whether a stretch of lines of Chinese all have something like a tag at the same place.

    A short file is one stretch, less its header. In one long line, the place is after each word.
    """
    rows = [line.split() for line in dict.fromkeys(lines) if _CHINESE.search(line)]
    if rows and len(tags := rows[0][1::2]) >= _MIN_TAGS and KNOWN_TAGS.issuperset(tags):
        return True
    starts = range(1, max(2, len(rows) - _STRETCH_ROWS), _STRETCH_ROWS // 2)
    return len(rows) >= _MIN_TAGS and any(
        all(map(_TAG_CELL.fullmatch, column))
        for start in starts
        for column in zip(*rows[start : start + _STRETCH_ROWS], strict=False)
    )
