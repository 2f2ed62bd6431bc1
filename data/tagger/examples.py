"""What the tagger is shown besides its corpus: words with their tags, and names in context."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise, product

from crfseg import Segmenter
from crfseg.corpus.files import read_lines
from crfseg.text.folding import Folding
from data.sources import WORDS, jieba_tags, listed

Sentence = list[tuple[str, str]]

TERMS = "thuocl-medical", "thuocl-food", "thuocl-animals"
NAMES = "cedict-proper", "places-china", "thuocl-historical-people"
DEGREE = {"很", "非常", "十分", "挺", "比较", "格外", "相当", "那么", "这么", "特别", "太"}

# People say 高经理, where the news gives a full name. These surnames are common words too.
SURNAMES = "高白黄常万方马金田周钱何曾于向文余任江石夏毛叶林牛段严温安关包路谢张章古史左华成易"
TITLES = "经理 老师 医生 大夫 师傅 主任 老板 律师 教授 先生 女士 小姐 阿姨 警官 校长 同学 教练"
BODIES = "有限公司 公司 集团 银行 大学 学院 中学 医院 委员会 协会 研究所 出版社 俱乐部 法院"
# After a common word, these make a noun: 请求人, 黄绿色, 仲裁庭.
SUFFIXES = "人色科度片期图林方波征庭证假段位量生观国房音感影液药症病值率剂"
MEDICINE = re.compile(
    "(?:注射用|复方|.{1,3}?酸)?(.{3,}?)(?:[缓控]释|肠溶|分散|咀嚼|软)?(?:片|胶囊|注射液|颗粒|乳膏)"
)


def nouns() -> set[str]:
    """The fine words of the lists of terms, less those that are names or verbs."""
    found, tags = set(), jieba_tags()
    for parts in Segmenter().cut_batch(sorted(listed(*TERMS)), 1):
        # A short part may be a fragment, and a first one is often the name of a discoverer.
        found.update(parts if len(parts) == 1 else (part for part in parts[1:] if len(part) > 2))
    found -= listed(*NAMES)
    return {it for it in found if it.isalpha() and len(it) > 1 and tags.get(it, "n")[0] == "n"}


def drugs() -> set[str]:
    """The names of listed medicines, without their salts and forms: 舍曲林 of 盐酸舍曲林片."""
    matches = filter(None, map(MEDICINE.fullmatch, listed("thuocl-medical")))
    return {match[1] for match in matches} - listed(*NAMES)


def derived_nouns(candidates: set[str], common: set[str]) -> set[str]:
    """The `candidates` that are a `common` word with a noun's suffix, and no listed name."""
    found = {word for word in candidates if len(word) > 2 and word[-1] in SUFFIXES}
    found = {word for word in found if word[:-1].removeprefix("被") in common}
    return found - listed(*NAMES, "names-transliterated", "idioms")


def adjectives(raw: list[str], common: set[str]) -> set[str]:
    """The `common` words that jieba calls adjectives, or that often follow a word of degree."""
    counts, tags = Counter(raw), jieba_tags()
    graded = Counter(word for before, word in pairwise(raw) if before in DEGREE)
    found = {word for word, count in graded.items() if count > 1 + 0.04 * counts[word]}
    # jieba takes many adjectives for names.
    found = {word for word in found if tags.get(word) in ("nr", "ns", "nz", "nrt")}
    return {word for word in common if len(word) > 1 and (word in found or tags.get(word) == "a")}


def persons(candidates: set[str]) -> set[str]:
    """The `candidates` that are Wikipedia's titles in the form of a name, or in two lists."""
    historical = [Folding.default().fold(name) for name in listed("names-historical")]
    surnames = dict(Counter(sorted(name[0] for name in historical)).most_common(150))
    given = Counter(character for name in historical for character in name[1:])
    chinese = {
        title
        for title in candidates & listed("wikipedia-titles")
        if len(title) == 3 and title[0] in surnames and min(map(given.__getitem__, title[1:])) > 9
    }
    rows = map(str.split, read_lines(WORDS / "names-transliterated.txt.xz"))
    foreign = {name for name, titles in rows if len(name) > 2 and int(titles) > 5} & candidates
    found = (chinese | foreign) - listed("cedict", "places-china", "thuocl-places", *TERMS)
    agreed = candidates & listed("cedict-proper") & listed("thuocl-historical-people")
    found |= {name for name in agreed if len(name) > 2}
    tags = jieba_tags()
    return {name for name in found if tags.get(name, "nr").startswith("nr")}


def places(candidates: set[str]) -> set[str]:
    """The `candidates` that a gazetteer has, or on which two dictionaries agree."""
    tags, proper = jieba_tags(), listed("cedict-proper")
    agreed = {
        word for word in candidates & proper & listed("thuocl-places") if tags.get(word) == "ns"
    }
    return {word for word in agreed | (candidates & listed("places-china")) if len(word) > 2}


def long_organisations(corpus: list[Sentence], rng: random.Random) -> Iterator[Sentence]:
    """Names of several words as one, as a user dictionary gives them, in place of short ones."""
    titles, contexts = sorted(listed("wikipedia-titles")), _contexts(corpus, "nt")
    for body in BODIES.split():
        names = [title for title in titles if title.endswith(body) and len(title) > len(body) + 2]
        for name in rng.sample(names, 20):
            before, after = rng.choice(contexts)
            yield [*before, (name, "nt"), *after]


def long_phrases(corpus: list[Sentence], rng: random.Random) -> Iterator[Sentence]:
    """Idioms with a particle left on them, lest every long unknown word be an organisation."""
    contexts = _contexts(corpus, "l")
    for idiom in rng.sample(sorted(listed("thuocl-idioms")), 150):
        before, after = rng.choice(contexts)
        yield [*before, (idiom + rng.choice("地地的了着为"), "l"), *after]


def titled_persons(corpus: list[Sentence], rng: random.Random) -> Iterator[Sentence]:
    """Each surname with each title, in place of a full name of the corpus, with its neighbours."""
    counts, contexts = Counter(word for word, _ in chain(*corpus)), _contexts(corpus, "nr")
    for surname, title in product(SURNAMES, TITLES.split()):
        # A commoner word needs more examples to be seen as anything else.
        for before, after in rng.sample(contexts, min(1 + counts[surname] // 150, 5)):
            yield [*before, (surname, "nr"), (title, "n"), *after]


def _contexts(corpus: list[Sentence], name_tag: str) -> list[tuple[Sentence, Sentence]]:
    """The two words on either side of each name that has this tag and follows no noun."""
    return [
        (sentence[max(at - 2, 0) : at], sentence[at + 1 : at + 3])
        for sentence in corpus
        for at, (word, tag) in enumerate(sentence)
        if tag == name_tag and len(word) == 3 and (at == 0 or sentence[at - 1][1][0] != "n")
    ]
