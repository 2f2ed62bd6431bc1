"""The kernel that writes features, against the attributes that CRFsuite is given."""

import random
from pathlib import Path

import pytest

import crfseg
from crfseg.features.extraction import Extraction
from crfseg.features.featureset import FeatureSettings, load_features
from crfseg.lattice.labels import label_string
from crfseg.training.crfsuite import item_sequences

FOLDER = Path(__file__).parents[1] / "fixtures/representations-v1"
TEMPLATES = ["char(0)", "char(-8,8)", "char(-4,-3,-2,-1,0,1,2,3)", "same(0,1)", "class(0,1)"]
TEMPLATES += ["brown(0)", "entropy(0,1) at -1..0", "vector(0)", "kmeans(0,1,2)"]


@pytest.mark.parametrize("seed", range(12))
def test_the_file_holds_what_training_sees(seed, tmp_path, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr("crfseg.features.export._BATCH_WORDS", rng.choice([1, 64, 5000]))
    words = ["我们", "学习", "的", "：", "\\", "𠀀𠀀𠀀", "看看", "Ａ1", "\x00"]
    corpus = [
        ["我们", *rng.choices(words, k=rng.randint(1, 60))] for _ in range(rng.randint(1, 25))
    ]
    (tmp_path / "t").write_text("\n".join(rng.sample(TEMPLATES, rng.randint(1, 6))))
    options = {"templates": tmp_path / "t", "representations": FOLDER}
    crfseg.extract_features(corpus, tmp_path / "out", **options)

    def field(name, value):
        escaped = name.decode().replace("\\", "\\\\").replace(":", "\\:")
        return f"\t{escaped}" if value == 1 else f"\t{escaped}:{value:.6g}"

    extraction = Extraction(load_features(FeatureSettings(**options)), list(map("".join, corpus)))
    expected = []
    for sentence, items in zip(corpus, item_sequences(extraction), strict=True):
        for label, item in zip(label_string(sentence), items, strict=True):
            weighted = item if isinstance(item, dict) else dict.fromkeys(item, 1)
            expected.append(label + "".join(map(field, weighted, weighted.values())))
        expected.append("")
    assert (tmp_path / "out").read_text("utf-8").splitlines() == expected
