"""The words and patterns that tell a compound from a phrase. All are folded, like the entries."""

import re

from crfseg.text.folding import variant_folding

fold = variant_folding().fold


def words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


WELL_FORMED = re.compile(r"(?=.*[一-鿿])(?!\d+[年月日号届第])[^\W_]+(·[^\W_]+)*")
HAN = re.compile("[一-鿿]+")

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
BODIES = words("""
    政府 县委 市委 省委 区委 党委 纪委 教委 建委 政协 人大 法院 检察院 公安局 教育局 派出所
    海关 使馆 大使馆 代表团 协会 学会 商会 联合会 基金会 委员会 出版社 博物馆 美术馆 研究所
    研究院 大学 学院 医院 银行 分行 集团 空军 海军 陆军 外交部 国防部 电视台 日报 机场
""")

# Other names that it gives as a proper noun and one of these.
KINDS = words("""
    集团 银行 证券 地产 基金 信托 保险 航空 电器 控股 影业 大学 学院 中学 小学 医院 俱乐部 剧院
    大剧院 博物馆 美术馆 图书馆 体育场 体育馆 球场 大厦 广场 酒店 饭店 公园 花园 机场 火车站 大桥
    大道 大街 半岛 群岛 海峡 海滩 海岸 山脉 高原 平原 盆地 沙漠 瀑布 峡谷 水库 古城 古镇 新区 军队
""")
# A date or a time of day, with or without more after it.
NUMERAL = r"[\d〇零一二两三四五六七八九十廿卅]"
DATE = re.compile(
    rf"(公元|公元前|农历|第)?({NUMERAL}+(年代?|世纪|月份?|[日号时点分]|季度?)|[正腊元]月|初{NUMERAL})+"
    rf"({NUMERAL}*|[初底末半份钟]|[上中下][旬午])"
)
# Before a word, these deny it: 无 意识 障碍 says that there is no 意识障碍.
NEGATIONS = words("无 未 没 没有 未见 否认 勿 莫")
# These only point at a noun, or praise it: 有关部门, 主要原因, 新趋势.
VAGUE = words("""
    有关 相关 主要 重要 具体 所在 所有 广大 实际 详细 一定 一般 各种 其他 任何 部分 整个 全部 大量
    许多 很多 不同 上述 以下 本院 巨大 良好 严重 明显 有效 正常 必要 共同 一些
""")
# What the name of an organisation, a company or a place ends with.
ORGANISATION = re.compile(
    f".*({'|'.join(sorted(BODIES))}|公司|[中小]学|学校|书店|证券|联盟|组织|中心|[议工国两总分]会"
    "|代表大会|[理董]事会|常委会|安理会|促进会|[男女][排篮足]|[足篮网作]协|[剧乐兵]团|[晚时周]报|卫视"
    "|央行|政治局|办公[室厅]|俱乐部|航空|[^医剧影庭]院|[^结格布大全]局|[^全内外局东南西北中]部"
    "|[^排军部]队|[委署社党厂厅]|[务究易算]所|[象播视电文]台|[放愿民防战红]军|[书务]处|[日市]报)"
)
TRADE = re.compile(
    "..+(集团|地产|影业|唱片|保险|财险|人寿|证券|控股|电器|药业|物产|商事|传媒|咨询)"
)
PLACE = re.compile(
    ".*([省县区州镇乡村旗国岛山河江湖海湾港峰街桥寺宫陵城巷洲园]|[^股楼超上城都]市|[^铁道思]路"
    "|[街大]道|[^网间]站|机场|广场|大厦|[高平草]原"
    "|盆地|山脉|沙漠|水库|海峡|地带|流域|大陆|会堂|[育物术书念]馆|体育场|[东南西北中]部)"
)
ANY_BODY = re.compile("(国际|国家|世界)(组织|机场|中心|公司|银行|学校|医院)")
# With one of these first, a body is a particular one, unless it is ANY_BODY.
SCOPES = words("全国 国家 中央 世界 国际 中华 最高 皇家 首都 最高人民")
NAMES = ORGANISATION, TRADE, PLACE
