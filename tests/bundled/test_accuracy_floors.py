"""Floors under the bundled tagger, entities and keywords.

The sets in gold/ are model-written and model-labelled, and none may be trained on.
"""

import re
from pathlib import Path

import crfseg

GOLD = Path(__file__).with_name("gold")
MARKED = re.compile(r"\[(.+?)/(\w+)\]")


def lines_of(name):
    return (GOLD / name).read_text("utf-8").splitlines()


def f_score(pairs):
    """Over pairs of what is right and what was found."""
    sets = [(set(right), set(found)) for right, found in pairs]
    return 200 * sum(len(a & b) for a, b in sets) / sum(len(a) + len(b) for a, b in sets)


def tag_accuracy():
    return 100 * crfseg.evaluate(GOLD / "tags.txt").gold_word_accuracy


def entity_f():
    entities = crfseg.Segmenter().entities
    return f_score(
        (MARKED.findall(line), [(it.text, it.kind) for it in entities(MARKED.sub(r"\1", line))])
        for line in lines_of("entities.txt")
    )


def keyword_f():
    """With and without the titles, which alone give many keywords away."""
    rows = (line.split(" | ") for line in lines_of("keywords.txt"))
    return f_score(
        (right.split(), dict(crfseg.extract_keywords(document, 3)))
        for right, title, text in rows
        for document in (f"{title}\n{text}", text)
    )


def test_tags_keep_their_accuracy():
    assert tag_accuracy() >= 95.5


def test_entities_keep_their_accuracy():
    assert entity_f() >= 97


def test_keywords_keep_their_accuracy():
    assert keyword_f() >= 65
