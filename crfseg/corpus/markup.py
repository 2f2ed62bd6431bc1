"""The tags and readings that corpora write beside their words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from crfseg.corpus.lines import most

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

# The marks that set off a tag in any script, each with what closes it.
OPENERS = dict.fromkeys("/／_|｜#\\^@:", "") | dict(zip("(（[{<【", ")）]}>】", strict=True))

TONED = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
INITIAL = "(?:[zcs]h|[b-df-hj-np-tw-z])"
_ZHUYIN = "ㄅ-ㄩˊˇˋ˙"
_FINAL = "[aeiouüv:]{1,3}(?:ng|n|r)?+"
# A tone's number follows a syllable, which mp3 is not.
_NUMBERED = rf"(?:(?:{INITIAL}?{_FINAL}|r|ng)[1-5]\s*)+"
# Without tones, pinyin looks like much English, so it must also end its word.
_TONELESS = rf"(?:{INITIAL}{_FINAL}[' ]?){{1,12}}(?=.(?:$|[\s/／_|｜]))"
_READING = re.compile(
    rf"(?<=[^\0-\x7f\s])[{{(（\[]\s*({_NUMBERED}|{_TONELESS}|[{_ZHUYIN} ]{{1,80}}"
    rf"|(?=[a-zü' ]{{0,40}}[{TONED}])[a-zü{TONED}' ]{{1,80}})[}})）\]]"
)
_ASCII_TAG = re.compile(r"(\W|_)[A-Za-z?][A-Za-z0-9]*(?:[-_+][A-Za-z0-9]+)?[)）\]}>】]?$")
_LEFTOVER = re.compile(
    rf"([{HAN}，。、！？])([/／_|｜#\\(（\[{{<\]])(?:[BIMES]-)?([A-Za-z][A-Za-z0-9_]{{0,5}}|{CHINESE_TAG})"
    r"[)）\]}>]?(?!\S)"
)
# As in <LOC>北京</LOC>, in Boson's {{location:北京}}, and in fastText's __label__sport.
_ANNOTATION = re.compile(rf"[{HAN}]</[A-Za-z_]+>|\{{\{{[a-z_]+:\s?[{HAN}]|__label__")
# Most lines have none of these, and so no markup.
_SIGN = re.compile(r'[A-Za-z(（\[{<【《"_/／|｜#\\:词詞]')
# A sign that touches a character outside ASCII, as a tag touches its word.
_ATTACHED = re.compile(r"[!-~（）【】《》／｜词詞](?:(?<=[^\0-\x7f\s].)|(?=[^\0-\x7f\s]))")
_MARK = re.compile(r'[A-Za-z()（）\[\]{}<>【】《》"_]|/(?!\S)|:[0-9]|\S\S[词詞](?!\S)')
_TAG_CHARACTERS = frozenset("名动動形副代介连連助量数數叹嘆标標")
# In 次/d and 元/t the letter is a unit.
_MEASURES = "元次个個人吨噸克斤升米里片粒件台辆輛度方万萬转轉"
_UNITS = ("a", "d", "g", "h", "l", "m", "s", "t", "w", "y", "mg", "ng", "ug")


def without_readings(line: str) -> str:
    """大意{da4yi4} and 大意(dàyì) become 大意."""
    if "{" in line or "(" in line or "（" in line or "[" in line:
        return _READING.sub(lambda match: match[0] if match[1] in KNOWN_TAGS else "", line)
    return line


def leftover_markup(line: str, words: Sequence[str]) -> str | None:
    """In a line that should be plain `words`, one that shows a tag or other markup."""
    if not (signs := len(_SIGN.findall(line))):
        return None
    attached = len(_ATTACHED.findall(line))
    for match in _LEFTOVER.finditer(line) if attached else ():
        last, mark, tag = match.groups()
        is_unit = last in _MEASURES and tag in _UNITS
        is_item = mark in "(（" and tag in "abcdefgh"  # 图(a)
        if (tag in KNOWN_TAGS or not tag.isascii()) and not is_unit and not is_item:
            return line[: match.end()].split()[-1]
    if ("<" in line or "{" in line or "_" in line) and (annotation := _ANNOTATION.search(line)):
        return line[: annotation.end()].split()[-1]
    if min(signs, len(words)) < 3:
        return None
    if 8 * attached >= min(len(words), 200):  # with fewer, neither of these slow tests can pass
        marked = [word for word in words if not word.isascii() and _MARK.search(word)]
        if len(marked) >= max(4, 0.75 * len(words)) or Notation.of([words[:200]]):
            return (marked or words)[0]
    if words[1].strip("/()") not in KNOWN_TAGS:
        return None
    tags = [word.strip("/()") for word in words[1::2]]  # 我们 r 喜欢 v
    if len(tags) > 2 and KNOWN_TAGS.issuperset(tags) and any(tag[0] in "nvNV" for tag in tags):
        return " ".join(words[:2])
    return None


def _are_tags(tags: Sequence[str]) -> bool:
    """Tags in Chinese name a class or repeat, as the ends of 输入/输出 and 是/否 do not."""
    return 2 * len(set(tags)) <= len(tags) or most(
        tag.isascii() or tag[0] in _TAG_CHARACTERS or re.fullmatch(CHINESE_TAG, tag) for tag in tags
    )


@dataclass(frozen=True)
class Notation:
    """How a file writes a word's tag: after `opener`, as the first of so many `fields`."""

    opener: str = "/"
    fields: int = 1
    numeric: bool = False  # whether a tag may start with a digit, which would spoil 1/2

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> "Notation | None":
        """That of most of the tokens of these lines, if they have one."""
        tokens = [token for row in rows for token in row]
        # Tags in Chinese need several to a line: 元/公斤 and 我们/喜欢/学习 prove nothing.
        marks = Counter(match[1] for match in map(_ASCII_TAG.search, tokens) if match)
        if len(tokens) >= 2 * len(rows):
            marks |= Counter(mark for token in tokens for mark in OPENERS.keys() & token[1:-1])
        for opener in sorted(marks, key=lambda mark: (-marks[mark], mark not in OPENERS, mark)):
            if 2 * marks[opener] <= len(tokens) or (opener not in OPENERS and marks[opener] < 5):
                continue
            counts = Counter(token.count(opener, 1) for token in tokens)
            fields = 1 if OPENERS.get(opener) else max(1, counts.most_common(1)[0][0])
            for numeric in (False, True):
                notation = cls(opener, fields, numeric)
                pairs = list(filter(None, map(notation.split, tokens)))
                # TCP/IP and km/h alone prove nothing, and in n/我们 the tag comes first.
                in_chinese = sum(not word.isascii() for word, _ in pairs)
                is_usual = 2 * len(pairs) > len(tokens) and 4 * in_chinese >= len(pairs)
                if is_usual and _are_tags([tag for _, tag in pairs]):
                    return notation
        return None

    def split(self, token: str) -> tuple[str, str] | None:
        """A token's word and tag, without a group's brackets, as in [北京/ns 大学/n]nt."""
        if not (match := self._pattern.fullmatch(token)):
            return None
        word = match[1]
        if word[0] == "[":
            # An unmatched bracket opens a group, unless it is all that is left of the word.
            leading = len(word) - len(word.lstrip("["))
            unmatched = word.count("[") - word.count("]")
            word = word[max(0, min(leading, unmatched, len(word) - 1)) :]
        return word, match[2]

    @property
    def example(self) -> str:
        return "word" + f"{self.opener}tag{OPENERS.get(self.opener, '')}" * self.fields

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        opener, closer = re.escape(self.opener), re.escape(OPENERS.get(self.opener, ""))
        start = "" if self.numeric else r"(?!\d)"
        if closer:
            # Academia Sinica's features follow the tag: 研究(VE)[+nom].
            return re.compile(
                rf"(.+){opener}{start}([^{opener}{closer}]{{1,32}}){closer}(?:\[\+.{{1,20}}\])?"
            )
        field = rf"[^{opener}\]]{{1,32}}"
        # The word is matched lazily, so that in 电台/n]/nt it is 电台, and in km/h/q it is km/h.
        return re.compile(
            rf"(.+?){opener}{start}({field})(?:{opener}{field}){{{self.fields - 1}}}"
            rf"(?:\](?:/?[A-Za-z][\w-]{{0,11}})?){{0,4}}"
        )
