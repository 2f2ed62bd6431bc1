"""The texts that the model learns from."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import crfseg
from crfseg.corpus.files import read_lines
from crfseg.entities.recogniser import KINDS, Recogniser
from crfseg.segmenter import default_segmenter
from crfseg.training.entities.fitting import EntityExample, entity_folding
from data.entities.sources import RECIPE, known_names, raw_lines, word_lists
from data.sources import DATA, listed

TYPES = {"PER": "person", "LOC": "place", "ORG": "organisation"}
NAMELESS_WEIGHT = 0.3
CORRECTED_WEIGHT = 0.5
LINES_PER_WORD = 8
MISTAKES_PER_FILE = 1200
SENTENCE = re.compile("[^。！？\n]+[。！？]?")
# What a name that no list has may look like. Folded, a space is a comma.
FORMS = {
    "person": re.compile(
        r"[王李张刘陈杨黄赵吴周徐孙朱胡郭何林罗郑梁谢宋唐韩冯邓曹彭蔡蒋]..|.+[·,].+"
    ),
    "place": re.compile(
        ".|.{2,}[省市县州镇村河江湖山]|.+[岛湾洲]|.{2,}(?:新区|机场|盆地|高原|平原)"
    ),
    "organisation": re.compile(
        ".{2,}(?:大学|学院|公司|集团|医院|银行|研究[所院]|[协学员金大委]会|[法察务]院|[局署军党])"
    ),
}
_fold = entity_folding().fold


def first_examples() -> list[EntityExample]:
    labelled = [each for name in RECIPE["corpora"] for each in corpus(name)]
    return [*labelled, *swapped(labelled), *nameless()]


def corpus(name: str) -> Iterator[EntityExample]:
    segmenter = default_segmenter()
    for line in read_lines(DATA / f"entities/{name}-train.jsonl.xz", "utf-8"):
        record = json.loads(line)
        text = record["text"]
        marked = [(it["start"], it["end"], it["type"]) for it in record["entities"]]
        if any(other[0] < one[1] for one, other in pairwise(sorted(marked))):
            continue
        cuts, spans = segmenter.cuts(text), []
        if name in RECIPE["partly_labelled"]:
            doubts = _tagged_names(text)
            spans += [it for it in doubts if all(it[1] <= a or b <= it[0] for a, b, _ in marked)]
        for start, end, label in marked:
            kind, quoted = TYPES.get(label), text[start] + text[end - 1] == "《》"
            # The 港 of 港媒 cannot be found, and the whole word is no name.
            is_hidden = label == "LOC" and end == start + 1 and not cuts[start] & cuts[end]
            if kind and not is_hidden and text[start:end] not in known_names()["other"]:
                spans.append((start + quoted, end - quoted, kind))
        yield EntityExample(text, spans, RECIPE["corpora"][name])


def _tagged_names(text: str) -> Iterator[tuple[int, int, None]]:
    """The words that the tagger takes for names, and the nouns after them, with unknown labels."""
    start, nouns_left = 0, 0
    for word, tag in crfseg.tag(text):
        nouns_left = 3 if tag in KINDS or tag == "j" else (nouns_left - 1) * (tag == "n")
        if nouns_left > 0:
            yield start, start + len(word), None
        start += len(word)


def nameless() -> Iterator[EntityExample]:
    """Without these, a drug or a symptom is a person. Lines with a well-known name are left out."""
    for name, characters in RECIPE["nameless"].items():
        for line in raw_lines(name, characters):
            if not any(_fold(word) in _listed_names(name) for word in crfseg.cut(line) if word[1:]):
                yield EntityExample(line, [], NAMELESS_WEIGHT)


def false_names(recogniser: Recogniser) -> tuple[list[EntityExample], Counter[str]]:
    """Sentences in which a first model finds a name that nothing vouches for; and those, folded."""
    examples, counts, decider = [], Counter[str](), default_segmenter().decider
    for name in RECIPE["nameless"]:
        mistaken = []
        for sentence in SENTENCE.findall("\n".join(raw_lines(name, RECIPE["raw"][name]))):
            found = recogniser.find(sentence, decider)
            likely = [it for it in found if _is_likely(_fold(it.text), it.kind, name)]
            counts.update(_fold(it.text) for it in found if it not in likely)
            if len(likely) < len(found):
                spans = [(it.start, it.end, None) for it in likely]
                mistaken.append(EntityExample(sentence, spans, NAMELESS_WEIGHT))
        examples += mistaken[:: 1 + len(mistaken) // MISTAKES_PER_FILE]
    return examples, counts


def _is_likely(name: str, kind: str, file: str) -> bool:
    return name in _listed_names(file) or bool(FORMS[kind].fullmatch(name))


@cache
def _listed_names(file: str) -> set[str]:
    """The words, folded, that are taken for real names in one of the nameless files."""
    names = word_lists()["proper"].union(*known_names().values()) - known_names()["other"]
    names |= {name for name in word_lists()["persons"] | word_lists()["places"] if len(name) > 2}
    common = set() if file == RECIPE["commercial"] else known_names()["either"]
    return set(map(_fold, names - common))


def corrected(recogniser: Recogniser) -> Iterator[EntityExample]:
    """Raw lines for each word of names.txt, as a first model labels them but for that word."""
    kinds = {word: kind for kind, words in known_names().items() for word in words}
    kinds = {word: kind for word, kind in kinds.items() if kind != "either"}
    lines = [line for name, size in RECIPE["raw"].items() for line in raw_lines(name, size)]
    random.Random(0).shuffle(lines)
    segmenter, uses = crfseg.Segmenter(user_words=kinds), Counter[str]()
    for line in (line for line in lines if len(line) < 100):
        for word, start, end in segmenter.tokenize(line):
            if word in kinds and uses[word] < LINES_PER_WORD:
                found = [it[1:] for it in recogniser.find(line, default_segmenter().decider)]
                apart = [it for it in found if it[1] <= start or end <= it[0]]
                if all(it in apart or start <= it[0] < it[1] <= end for it in found):
                    uses[word] += 1
                    own = [(start, end, kinds[word])] * (kinds[word] != "other")
                    others = [
                        (*it[:2], None if line[it[0] : it[1]] in kinds else it[2]) for it in apart
                    ]
                    yield EntityExample(line, others + own, weight=CORRECTED_WEIGHT)
                    break


def swapped(examples: list[EntityExample]) -> Iterator[EntityExample]:
    """Lines with other names in place of their own, so that the context has to tell."""
    choose, recipe = random.Random(0), RECIPE["swapped"]
    known = {kind: sorted(known_names()[kind]) for kind in KINDS.values()}
    examples = [each for each in examples if any(kind for *_, kind in each.spans)]
    for text, spans, _ in examples:
        for start, end, kind in spans:
            known.get(kind, []).append(text[start:end])
    known = {kind: sorted({it for it in names if len(it) > 1}) for kind, names in known.items()}
    parts = _parts(known["person"])

    def name_of(kind: str) -> str:
        pools, shape = parts | {"known": known[kind]}, choose.choice(recipe["shapes"][kind])
        return re.sub(r"{(\w+)}", lambda part: choose.choice(pools[part[1]]), shape)

    for text, spans, _ in choose.sample(examples, recipe["lines"]):
        written, moved, done = "", [], 0
        for start, end, kind in sorted(spans, key=lambda span: span[0]):
            if start >= done:
                written += text[done:start]
                name = name_of(kind) if kind and end > start + 1 else text[start:end]
                moved.append((len(written), len(written) + len(name), kind))
                written, done = written + name, end
        yield EntityExample(written + text[done:], moved, recipe["weight"])


def _parts(persons: list[str]) -> dict[str, list[str]]:
    levels = defaultdict(list)
    for line in read_lines(DATA / "words/places-china.txt.xz", "utf-8"):
        name, level = line.split("\t")
        levels[level].append(name)
    surnames = listed("cedict-surnames")
    chinese = [name for name in persons if len(name) == 3 and name[0] in surnames]
    counts = Counter(name[0] for name in chinese)
    common = sorted(surname for surname, count in counts.items() if count > 3)
    choose = random.Random(0)
    return {part: words.split() for part, words in RECIPE["swapped"]["parts"].items()} | {
        "chinese": [choose.choice(common) + name[choose.choice([1, 1, 2]) :] for name in chinese],
        "japanese": [name for name in sorted(listed("names-japanese")) if len(name) == 4],
        "foreign": sorted(listed("names-transliterated")),
        "brand": [name for name in sorted(listed("companies-short")) if len(name) < 4],
        "city": [name[:-1] for name in levels["province"] + levels["city"] if len(name) == 3],
        "county": levels["county"],
        "town": levels["township"],
    }
