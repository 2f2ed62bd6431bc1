"""The word classes of Universal Dependencies, for the tags of common Chinese tag sets."""

_PKU = {
    "ADJ": "a ad ag b bg z",
    "ADP": "p f",
    "ADV": "d df dg vd",
    "CCONJ": "c",
    "INTJ": "e o",
    "NOUN": "n ng an vn na j q s t tg",
    "NUM": "m mg mq",
    "PART": "h k u ud ug uj ul uv uz y yg",
    "PRON": "r rg rr rz",
    "PROPN": "nr nrfg nrt ns nt nw nz",
    "PUNCT": "w",
    "SYM": "x",
    "VERB": "v vg vi vq vvn i l",
    "X": "nx eng",
}
_CHINESE_TREEBANK = {
    "ADJ": "JJ VA",
    "ADP": "P LC BA LB SB",
    "ADV": "AD",
    "CCONJ": "CC",
    "DET": "DT",
    "INTJ": "IJ ON",
    "NOUN": "NN NT M",
    "NUM": "CD OD",
    "PART": "AS DEC DEG DER DEV ETC MSP SP",
    "PRON": "PN",
    "PROPN": "NR",
    "PUNCT": "PU",
    "SCONJ": "CS",
    "VERB": "VV VC VE",
}
_CLASSES = {name: name for name in [*_PKU, *_CHINESE_TREEBANK, "AUX"]} | {
    tag: name
    for table in (_PKU, _CHINESE_TREEBANK)
    for name, tags in table.items()
    for tag in tags.split()
}


def universal_class(tag: str) -> str:
    """UD's class for a tag of PKU's, jieba's or the Chinese Treebank's; X for any other."""
    # PKU writes the tags of morphemes as Ng, Vg and so on.
    return _CLASSES.get(tag.lower() if tag[1:] == "g" else tag, "X")
