"""The named feature sets. Names combine with +, as in baseline+classes."""

from crfseg.features import lexicon

_NGRAMS = """
    char(0) at -2..2
    char(0,1) at -2..1
"""
_IDENTITY = """
    same(0,1) at -1..1
    same(0,2) at -3..1
"""
# For each kind of representation, its templates at chunk sizes 1, 2 and 3.
_LEARNT = {
    "vectors": ("vector(0)", "vector(0,1) at -1", "vector(0,1,2) at -1"),
    "kmeans": ("kmeans(0)", "kmeans(0,1) at -1..0", "kmeans(0,1,2) at -2..0"),
    "brown": ("brown(0)", "brown(0,1) at -1..0", "brown(0,1,2) at -2..0"),
    "pmi": (
        "entropy(0)",
        "pmi(0,1) at -1..0 \n entropy(0,1) at -2..1",
        "pmi(0,1,2) at -2..0 \n entropy(0,1,2) at -2..0",
    ),
}

SETS = {
    "baseline": _NGRAMS + _IDENTITY,
    "ngrams": _NGRAMS,
    "classes": "class(0,1,2) at -1",
    "lexicon": lexicon.TEMPLATES,
    **{kind: "\n".join(sizes) for kind, sizes in _LEARNT.items()},
    **{
        f"{kind}{size}": templates
        for kind, sizes in _LEARNT.items()
        for size, templates in enumerate(sizes, 1)
    },
}
DESCRIPTIONS = {
    "baseline": "ngrams, and whether a character repeats",
    "ngrams": "Five characters and four bigrams",
    "classes": "The classes of three characters: digit, letter, Han and so on",
    "lexicon": "The words of a lexicon that cover the character",
    "vectors": "The vectors of chunks, which are runs of 1 to 3 characters",
    "kmeans": "Their K-Means clusters",
    "brown": "Their Brown clusters",
    "pmi": "Their pointwise mutual information and branching entropy",
}
