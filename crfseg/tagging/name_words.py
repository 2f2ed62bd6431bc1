"""The part that a word can play in a name. `entities` lists the letters."""

import re


def _ending(endings: str, alone: str = "") -> re.Pattern[str]:
    """Matches a word with one of the spaced `endings`, or one of the characters in `alone`."""
    return re.compile("|".join([f".*(?:{'|'.join(endings.split())})", *alone]))


# The short forms of continents, countries and China's provinces.
_SHORT_PLACE = re.compile(
    "[欧亚非拉太中华美英法德日俄苏韩朝印意加澳越泰缅菲巴以伊乌叙阿波墨葡西瑞荷芬新马蒙古土埃"
    "京津沪渝冀豫云滇辽黑湘皖鲁浙赣鄂桂甘陇晋陕吉闽贵黔粤青藏川蜀宁琼港台穗深疆]{1,3}(?:地区)?"
)
# Such as 中宣部, 欧盟 and 北大, but not a meeting or a whole class of bodies.
_SHORT_BODY = re.compile(".+[部委办盟协联会院局大共党社署厅行体约钢](?<!全会|两会|部委)")
_SCOPE = re.compile("全国|国家|中央|世界|国际|中华|最高|皇家|首都|人民")
_TIER = re.compile("[省市县区州镇乡村旗]|自治[区州县]|特区|联邦")
_BODY = _ending(
    "委员会 常委会 理事会 联合会 基金会 促进会 代表大会 [协学商工议]会 国会 [党省市县区工纪团]委 "
    "[大中小]学 [学法医议剧]院 研究院 检察院 [究务易出算]所 银行 书店 联盟 [总支]部 "
    ".[^书全内外局干东南西北中头胸腹面背底顶根腰]部 [^格结布大全时政战僵平开出终残骗当]局 "
    "[^大客餐舞歌]厅 [^部]署 [^会]社 [^入全建]党 [电视播]台 [使事]馆 [表乐剧]团 [海陆空放愿]军 "
    "海关 [^军部排团主客球战]队 [男女][排篮足] 办公室 [日晚时早周]报 法庭 [党军]校",
    alone="队党局",
)
_COMMON_BODY = _ending(
    "公司 集团 组织 中心 [^出]厂 学校 小组 [酒饭]店 宾馆 实验室 证券 基金 [分支]行 [球战]队 "
    ".[^机社体舞宴晚约大]会 分会",
    alone="厂",
)
_FEATURE = _ending(
    "行政区 开发区 保护区 [新园景]区 机场 广场 [车铁]站 公园 大厦 大桥 大道 大街 [中东西南北]路 "
    "[半群]岛 海峡 [高平]原 盆地 山脉 沙漠 水库 基地 [育物术书]馆 体育场 大会堂 共和国",
    alone="路街站港湾岛山河江湖寺",
)
_NOUNS = [(_TIER, "T"), (_FEATURE, "F"), (_BODY, "B"), (_COMMON_BODY, "b")]
_MODIFIERS = frozenset({"n", "vn", "an", "a", "b", "j", "Ng", "l", "s"})
_BY_TAG = {"nt": "O", "ns": "L", "nx": "N", "m": "1", "v": "v"}
_BY_WORD = {"届": "Q", "次": "Q", "—": "-"}


def role(word: str, tag: str) -> str:
    """`word` is folded, and `tag` is one of PKU's."""
    if tag == "nr":
        return "P" if len(word) > 1 else "p"
    if tag == "nz":
        return "O" if _BODY.fullmatch(word) else "N"
    if tag == "ns" and len(word) == 2 and word[1] == "盟":  # a union; a longer one is a prefecture
        return "O"
    if tag == "j" and _SHORT_PLACE.fullmatch(word):
        return "F" if word == "太" else "A"  # only ever in 亚太 and 印太
    if tag == "j" and _SHORT_BODY.fullmatch(word):
        return "O"
    if _SCOPE.fullmatch(word):
        return "S"
    if tag in _MODIFIERS:
        return next((letter for pattern, letter in _NOUNS if pattern.fullmatch(word)), "m")
    return _BY_WORD.get(word) or _BY_TAG.get(tag, ".")
