"""Writes crfseg/bundled/compounds.model, from the lists and the raw text in $CRFSEG_DATA.

    python -m data.compounds.make

The lists hold three million entries, and many are phrases (你可以, 看电影) or too rare to matter.
The default model, tagger and entity model, and counts from the raw text, only choose among them:
the result is a plain set of strings with their tags, which serves any model.
"""

import math
from collections import Counter
from itertools import chain, islice
from typing import NamedTuple

from crfseg import Segmenter, bundled
from crfseg.entities.recogniser import KINDS
from crfseg.modelfile import write_model
from crfseg.modelfile.provenance import provenance
from crfseg.segmenting.coarse_tags import tag_arrays
from crfseg.segmenting.compound_list import KIND, CompoundList
from data.compounds import grammar
from data.compounds.evidence import Evidence, gather
from data.compounds.grammar import COUNTED, GRAMMATICAL, MEASURES, NOUN_TAGS, fold
from data.sources import WORDS, jieba_tags, listed

MAX_ENTRIES = 200_000

SOURCES = {
    "cedict": "CC-CEDICT, MDBG and contributors, CC BY-SA 4.0",
    "wikipedia, wiktionary, names-transliterated": "Wikimedia's editors, CC BY-SA 4.0",
    "thuocl": "THUOCL, THUNLP, MIT",
    "jieba": "jieba's dict.txt, Sun Junyi, MIT",
    "companies, idioms, names-historical, names-japanese": "wainshine, Apache-2.0",
    "places": "National Bureau of Statistics, through modood, WTFPL",
}
TERM_LISTS = tuple(f"thuocl-{name}" for name in ("medical", "food", "animals", "cars", "it"))

PROPER = {"nr", "ns", "nt", "nz"}
NOMINAL = {"n", "Ng", "vn", "an", "j", "k", "nx", *PROPER}
# The tag that a compound takes from its last word, where that is not a noun's.
BY_HEAD = {"v": "v", "Vg": "v", "a": "a", "Ag": "a", "ad": "a", "z": "a", "m": "m", "q": "m"}


class Lists:
    """The open lists, folded."""

    def __init__(self) -> None:
        names = [path.name.split(".")[0] for path in sorted(WORDS.glob("*.xz"))]
        self.by_name = {name: set(fold("\n".join(listed(name))).split("\n")) for name in names}
        tags = jieba_tags()
        self.tags = dict(zip(fold("\n".join(tags)).split("\n"), tags.values(), strict=True))
        self.by_name["jieba"] = set(self.tags)
        # Editors chose these as words. The others are titles of pages, or were mined from text.
        self.edited = self.union(("cedict", "places", "thuocl", "jieba"))
        self.dictionary, self.pages = self.by_name["cedict"], self.by_name["wikipedia-titles"]
        self.terms = self.union(TERM_LISTS)
        self.places, self.proper = self.by_name["thuocl-places"], self.by_name["cedict-proper"]
        self.companies = self.by_name["companies-short"] & self.pages
        # The word for a kind of place or body ends the titles of many pages: 湿地公园, 医科大学.
        endings = Counter(it[-size:] for it in self.pages for size in range(3, min(len(it) - 1, 8)))
        self.kinds = {ending for ending, count in endings.items() if count > 5}
        self.persons = self.union(("names", "thuocl-historical"))
        sayings = self.by_name["idioms"] & self.union(("cedict", "wiktionary"))
        self.idioms = self.by_name["thuocl-idioms"] | sayings

    def union(self, prefixes: str | tuple[str, ...]) -> set[str]:
        """The entries of the lists whose names start so."""
        return set().union(*(it for name, it in self.by_name.items() if name.startswith(prefixes)))


class Parsed(NamedTuple):
    """A string with its fine words and their tags."""

    text: str
    words: tuple[str, ...]
    tags: tuple[str, ...]


class Chooser:
    """What chooses the entries and their tags, by the lists and the evidence."""

    def __init__(self, lists: Lists, evidence: Evidence) -> None:
        self.lists, self.evidence, self.segmenter = lists, evidence, Segmenter()

    def parse(self, text: str) -> Parsed:
        """The string by itself, but with the tags that its ends mostly have in the raw text."""
        words, tags = zip(*self.segmenter.tag(text), strict=True)
        if len(words) > 1 and text in self.evidence.ends:
            first, last = self.evidence.ends[text]
            tags = (first, *tags[1:-1], last)
        return Parsed(text, words, tags)

    def entries(self) -> list[Parsed]:
        """The compounds that the raw text has as runs of words, then the likeliest of the rest."""
        formed = sorted({*filter(self.is_formed, self.evidence.formed), *self.evidence.named})
        texts = set(filter(grammar.WELL_FORMED.fullmatch, self.lists.union(""))) - {*formed}
        # Another model, or another context, may split a long word or a place that was whole.
        whole = self.evidence.whole
        long = {word for word, count in whole.items() if count > 4 and len(word) > 3}
        long |= {word for word in whole if len(word) > 2 and grammar.PLACE.fullmatch(word)}
        seen = sorted(texts & (self.evidence.runs.keys() | long))
        parsed = map(self.parse, seen + self.by_likelihood(texts - {*seen}))
        chosen = chain(map(self.parse, formed), filter(self.is_compound, parsed))
        return list(islice(chosen, MAX_ENTRIES))

    def by_likelihood(self, unseen: set[str]) -> list[str]:
        """The strings that the model splits, from the likeliest to be used.

        Most weights are rounded from a logistic regression on the marked spans of training sets.
        """
        whole, lists = self.evidence.whole, self.lists
        # A shorter one is a rare name, which a model gets whole unaided or which occurs by chance.
        texts = [it for it in unseen if len(it) > 3 or (len(it) == 3 and it in lists.edited)]
        sources = Counter(chain(lists.edited, *lists.by_name.values()))
        # What is well known has more pages, whose titles start with its name.
        pages = Counter(title[:size] for title in lists.pages for size in range(3, len(title)))
        seldom = lists.union(("places-china", "idioms", "names", "thuocl-historical"))
        log_total, scores = math.log(whole.total()), {}
        for text, words in zip(texts, self.segmenter.cut_batch(texts, 1), strict=True):
            if len(words) > 1:
                chance = sum(math.log(whole[word] + 0.1) - log_total + 6 for word in words)
                is_named = any(pattern.fullmatch(text) for pattern in grammar.NAMES)
                is_company = text in lists.by_name["companies-short"]
                is_body = is_named and self.recognised(text) == "nt"
                scores[text] = (
                    0.1 * chance
                    + 0.2 * len(text)
                    - 0.6 * len(words)
                    + 0.8 * (sources[text] + (text in lists.pages))
                    + math.log1p(pages[text])
                    + 1.3 * (is_named + is_company)
                    + 0.8 * is_body
                    - 2 * (text in seldom)
                )
        return sorted(scores, key=lambda text: (-scores[text], text))

    def is_formed(self, text: str) -> bool:
        """Whether to keep a formed compound. A modifier's word is gradable, or a short verb."""
        formed, modifier, word = self.evidence.formed, text[0], text[1:]
        if len(text) > 3:
            return True  # an organisation
        if formed[text] < 3 or word in GRAMMATICAL:
            return False
        is_graded = formed[f"很{word}"] > 2 and word not in grammar.NOT_GRADED
        if len(word) > 1:
            return modifier == "不" and is_graded and formed[f"很{word}"] > 0.05 * formed[text]
        return is_graded or (modifier in "不没" and self.lists.tags.get(word) in ("v", "a"))

    def is_compound(self, entry: Parsed) -> bool:
        (text, words, _), lists, evidence = entry, self.lists, self.evidence
        runs, whole = evidence.runs[text], evidence.whole[text]
        if grammar.ORDINAL.fullmatch(text) or grammar.DATE.fullmatch(text):
            return False  # 第三组, 十一月八日
        if len(text) < 4 and evidence.counted[text] > 0.5 * runs + whole:
            return False  # it starts with a measure word: 根肋骨
        if len(text) == 2:
            # Where a model splits a word that it knows well, it has a reason: 比赛 中 将.
            known = whole > 20 and whole > runs
            named = text in lists.dictionary or (text in lists.edited and 1 < runs < 30)
            return named and not (known or set(text) & set(grammar.LOOSE) or self.is_phrase(text))
        is_defined = text in lists.dictionary or text in lists.terms
        if len(text) == 3 and runs == 1 and not (whole or is_defined):
            return False  # a short string that is met once is mostly met by chance
        if text in lists.companies and text in lists.edited and not self.is_phrase(words):
            return evidence.overlapped[text] < 0.7 * runs + 2  # a company, whatever its tags
        if text[0] in grammar.NEGATIONS and evidence.whole[text[1:]] > whole and len(text) == 3:
            return False  # 无意识
        if len(words) == 1 or text in lists.idioms or self.is_title(entry):
            return True
        if any(map(grammar.PERSONAL.fullmatch, words)):
            return False
        if words[0] in grammar.NEGATIONS and len(words) == 2:
            return False  # 无明显
        if grammar.OFFICES.fullmatch(words[-1]) and len(text) - len(words[-1]) > 1:
            return False  # 外交部 and 部长 are each counted
        if words[0] == "不" and text in lists.edited:
            return not any(map(self.is_grammatical, words))  # 不满意, 不正当竞争
        if evidence.overlapped[text] > 0.7 * runs + 2:
            return grammar.ORGANISATION.fullmatch(text) is not None  # 行政主管, 中国国际
        if self.is_organisation(entry):
            return not set(words) & GRAMMATICAL
        return not self.is_phrase(words) and self.has_form_of_term(entry)

    def is_title(self, entry: Parsed) -> bool:
        """Whether it is mostly a work's title. One that is also a phrase needs more evidence."""
        titles, runs = self.evidence.titles[entry.text], self.evidence.runs[entry.text]
        if self.is_phrase(entry.words):
            return titles > 4 and titles > 0.3 * runs
        return titles > 1 and titles > 0.15 * runs

    def is_organisation(self, entry: Parsed) -> bool:
        """Whether it is a listed company, or runs from a name or a scope to the word for a body."""
        text, words, tags = entry
        is_scoped = words[0] in grammar.SCOPES and not grammar.ANY_BODY.fullmatch(text)
        is_abbreviated = "j" in tags and text[0] not in grammar.COUNTERS  # not 三甲医院
        is_anchored = is_scoped or is_abbreviated or PROPER & {*tags} or text in self.lists.proper
        if text in self.lists.companies and grammar.TRADE.fullmatch(text):
            return bool(is_anchored) or text not in self.lists.edited  # 太古地产
        return bool(is_anchored and grammar.ORGANISATION.fullmatch(text))

    def is_place(self, entry: Parsed) -> bool:
        """Whether it runs from a place, or is a listed name, and ends as a place does."""
        text, _, tags = entry
        is_listed = text in self.lists.places and {"j", *PROPER} & {*tags}
        is_anchored = tags[0] == "ns" or is_listed or text in self.lists.proper
        return bool(is_anchored and (tags[-1] == "ns" or grammar.PLACE.fullmatch(text)))

    def is_phrase(self, words: tuple[str, ...] | str) -> bool:
        first, last, tags = words[0], words[-1], self.lists.tags
        return bool(
            first in grammar.NOT_FIRST
            or last in grammar.NOT_LAST
            or COUNTED.fullmatch("".join(words))
            or (first[-1] in MEASURES and (len(first) == 1 or COUNTED.fullmatch(first)))
            or (COUNTED.fullmatch(first) and len(words) > 1 and words[1] in MEASURES)
            or (tags.get(first) in ("ad", "z") and tags.get(last) == "v")
            or any(map(self.is_grammatical, words))
        )

    def has_form_of_term(self, entry: Parsed) -> bool:
        """Whether its tags suit a term. The better its lists, the more forms it may have."""
        (text, words, tags), lists = entry, self.lists
        first, last = tags[0], tags[-1]
        is_vouched = text in lists.terms or (text in lists.pages and text in lists.edited)
        if len(set(text)) == 1 or first == last == "t" or {"r", "y"} & {*tags}:
            return False  # 哈哈哈, 今天上午, 多少钱
        if words[0] in grammar.VAGUE and len(words) == 2:
            return False
        if text in lists.dictionary:
            return True
        if last in ("m", "q") and not text[-1].isdigit():
            return False  # 最后一天
        if len(words) == 2 and len(words[1]) == 1 and last in NOMINAL and first != "m":
            return True  # 登山杖
        if len(words) == 2 and (first, last) == ("v", "n") and text not in lists.terms:
            return False  # 解决问题
        if len(text) == 3 and len(words[0]) == 1 and first in ("v", "d", "p", "q"):
            return text in lists.terms and last in NOMINAL  # 见老人
        if text in lists.terms or text in lists.pages:
            # 前列腺增生 and 自动驾驶, but not 仔细检查 or 最后一次
            return is_vouched or not (first in ("ad", "p", "c") or last in ("q", "f", "t", "u"))
        if first in ("v", "d", "ad", "m", "t", "p", "c") or {"u", "d", "p", "q"} & {*tags}:
            return False  # 发表声明, 高度重视, 一大堆
        is_praised = len(text) == 3 and words[0] in "新大小高多"
        return last in NOMINAL and (text in lists.edited or not is_praised)

    def is_grammatical(self, word: str) -> bool:
        common = len(word) > 1 and self.evidence.whole[word] > 300
        is_closed = self.lists.tags.get(word) in grammar.GRAMMATICAL_TAGS
        return word in GRAMMATICAL or (common and is_closed)

    def tag(self, entry: Parsed) -> str | None:
        """What a compound is, by its lists or else by its head. None leaves it to the tagger."""
        (text, words, tags), lists = entry, self.lists
        first, last = tags[0], tags[-1]
        if text in lists.by_name["places-china"]:
            return "ns"
        if text[0] in grammar.MODIFIERS and text in self.evidence.formed and len(text) < 4:
            return "a" if self.is_adjective(text[1:]) else "v"
        name = self.recognised(text)
        if len(words) == 1 or self.evidence.whole[text] > self.evidence.runs[text]:
            is_term = len(text) > 3 and text in lists.terms and text not in lists.proper
            is_named = any(pattern.fullmatch(text) for pattern in grammar.NAMES)
            is_named |= name == "ns" and text in lists.proper
            return "n" if is_term else name if is_named else None
        if text in lists.idioms and text not in lists.terms:
            return "i"
        is_work = self.evidence.titles[text] > 0.3 * self.evidence.runs[text] + 1
        if name == "nt" and (not is_work or text.endswith("报")):
            return name
        if self.is_place(entry):
            return "ns"
        if self.is_organisation(entry) and (text not in lists.terms or first in ("ns", "nt")):
            return "nt"
        if text in lists.terms:
            return "nz" if first in ("nt", "nz") else "n"
        if is_work:
            return "nz"
        if "·" in text or (first == "nr" and (last == "nr" or text in lists.persons)):
            return "nr"
        if name and (len(text) > 3 or grammar.PLACE.fullmatch(text)):
            return name
        if last in PROPER:
            return "nr" if text in lists.persons else "nt" if last == "nt" else "nz"
        if first == "nt":
            return "nz"  # a product: 京东快递
        is_verbal = first in ("v", "d", "ad") and not (len(text) > 3 and text in lists.pages)
        if is_verbal and len(words[0]) == 1 and (len(text) < 4 or last not in NOMINAL):
            return "a" if last == "a" and first != "v" else "v"  # 谈恋爱
        if last in NOMINAL or (len(text) > 3 and last in ("v", "a") and not is_verbal):
            return "n"  # a term, whatever its head: 心理健康
        return BY_HEAD.get(last, "n")

    def recognised(self, text: str) -> str | None:
        """The tag of a place or organisation, if the entity model finds one in a neutral phrase."""
        lists = self.lists
        if len(text) < 3 or any(text in it for it in (lists.terms, lists.persons, lists.kinds)):
            return None
        if text[0] in grammar.COUNTERS and grammar.ORGANISATION.fullmatch(text):
            return None  # a grade: 三级医院
        found = {it.kind for it in self.segmenter.entities(f"关于{text}的消息") if it.text == text}
        return next((tag for tag in ("ns", "nt") if KINDS[tag] in found), None)

    def whole_places(self) -> list[str]:
        """Short places that need no entry, but that the tagger would take for persons: 塞班岛."""
        texts = sorted(it for it in self.lists.pages if len(it) < 6 and grammar.PLACE.fullmatch(it))
        cuts = self.segmenter.cut_batch(texts, 1)
        return [it[0] for it in cuts if len(it) == 1 and self.recognised(it[0]) == "ns"]

    def is_adjective(self, word: str) -> bool:
        return self.segmenter.tagger.tag(["很", word, "。"])[1][1] in ("a", "Ag", "ad", "z", "m")

    def not_stems(self) -> list[str]:
        """Common words that are not nouns. A rare word is most likely one."""
        common = (word for word, count in self.evidence.whole.items() if count >= 40)
        return [word for word in common if self.lists.tags.get(word) not in NOUN_TAGS]


def write(chooser: Chooser) -> None:
    entries = chooser.entries()
    compounds = CompoundList.of((it.text for it in entries), grammar.SUFFIXES, chooser.not_stems())
    tags = dict.fromkeys(chooser.whole_places(), "ns")
    tags |= {entry.text: tag for entry in entries if (tag := chooser.tag(entry))}
    header = {"provenance": provenance("data.compounds", entries=len(entries), sources=SOURCES)}
    write_model(bundled.COMPOUNDS, KIND, header, compounds.arrays() | tag_arrays(tags))


if __name__ == "__main__":
    open_lists = Lists()
    write(Chooser(open_lists, gather(open_lists.union(""), open_lists.tags)))
