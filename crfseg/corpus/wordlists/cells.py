"""What a cell of a word list looks like: a count, a tag, a reading or a column's name."""

import re

from crfseg.corpus.markup import HAN, KNOWN_TAGS, TONED

NUMBER = r"-?[0-9]{1,18}(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?"
TAG = r"[A-Za-z][A-Za-z0-9_]{0,31}(?:-[A-Za-z]{1,31})?"
KNOWN_TAG = "(?:" + "|".join(sorted(KNOWN_TAGS)) + ")"

has_chinese = re.compile(f"[{HAN}]").search
is_number = re.compile(NUMBER).fullmatch
is_tag = re.compile(TAG).fullmatch

_is_grouped = re.compile(r"[0-9]{1,3}(?:[, \xa0][0-9]{3}){1,5}(?:\.[0-9]+)?").fullmatch
_SYLLABLE = re.compile(
    rf"(?:[zcs]h|[b-df-hj-np-tw-z])?(?:u:|[aeiouvü{TONED}]){{1,3}}"
    rf"(?:(?:ng|n|r)(?![aeiou{TONED}]))?[1-5]?"
)

# A column of names holds the words only where no column is called one of words.
_NAMES = {
    "word": "word words term terms token tokens keyword keywords phrase stopword stopwords "
    "词 词语 词汇 词条 词组 单词 关键词 关键字 分词 术语 停用词 新词 "
    "詞 詞語 詞彙 詞條 詞組 單詞 關鍵詞 關鍵字 術語 停用詞",
    "name": "name entity 名称 名稱 品名",
    "count": "count counts freq frequency weight tf idf num 词频 频次 频率 频数 次数 出现次数 数量 "
    "权重 詞頻 頻次 頻率 頻數 次數 數量 權重",
    "tag": "tag tags pos flag nature 词性 詞性",
    "other": "index id no no. rank code type category label note pinyin 序号 编号 排名 代码 编码 "
    "领域 类别 类型 分类 备注 说明 拼音 释义 序號 編號 代碼 編碼 領域 類別 類型 分類 備註",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
# These say as much at the end of a longer name: 产品名称, 搜索次数.
_LONGER_NAME = re.compile(
    r"\w+?(名称|名稱|术语|術語|词语|詞語|词汇|詞彙|关键词|關鍵詞|词频|詞頻|次数|次數)"
)


def role_of(header_cell: str) -> str | None:
    """What a column of this name holds: word, name, count, tag or other. None if it is unknown."""
    name = header_cell.strip(' "#').lower()
    longer = _LONGER_NAME.fullmatch(name)
    return _ROLES.get(longer[1] if longer else name)


def as_count(cell: str) -> float | None:
    """The cell's number, also as spreadsheets show it: 1,234 or 0,5 or 12%."""
    if cell.isdecimal() and len(cell) <= 18:
        return int(cell)
    if is_number(cell):
        return float(cell)
    plain = "".join(re.split(r"[, \xa0]", cell)) if _is_grouped(cell) else cell.replace(",", ".")
    plain = plain.removesuffix("%")
    return float(plain) if is_number(plain) else None


def is_reading(cell: str, word: str) -> bool:
    """Whether `cell` is pinyin, with a syllable for each of the characters of `word`."""
    syllables = _SYLLABLE.findall(cell.lower())
    is_pinyin = "".join(syllables) == re.sub(r"[\s'|,]", "", cell.lower())
    return is_pinyin and len(syllables) == len(word) and not word.isascii()
