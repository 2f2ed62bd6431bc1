import runpy
from pathlib import Path

import crfseg

ROOT = Path(__file__).parents[2]
read_cases = runpy.run_path(str(ROOT / "benchmarks/accuracy.py"))["read_cases"]


def test_only_the_marked_span_is_checked(tmp_path):
    (tmp_path / "cases").write_text("# note\n## pairs\n他 [从小 学] 画画\n", encoding="utf-8")
    (case,) = read_cases(tmp_path / "cases")["pairs"]
    assert case.passes(lambda _: ["他", "从小", "学", "画", "画"])
    assert not case.passes(lambda _: ["他", "从小", "学画", "画"])


def test_no_everyday_sentence_is_repeated_or_in_the_training_sample(sample_corpus):
    kinds = read_cases(ROOT / "data/everyday.txt")
    texts = ["".join(case.words) for cases in kinds.values() for case in cases]
    trained = sample_corpus.read_text(encoding="utf-8").replace(" ", "").split()
    assert len(set(texts) - set(trained)) == len(texts) >= 400


def test_the_default_model_keeps_its_accuracy():
    cases = [case for cases in read_cases(ROOT / "data/everyday.txt").values() for case in cases]
    assert crfseg.evaluate([case.words for case in cases]).f1 > 0.97
    assert sum(case.passes(crfseg.cut) for case in cases) >= 370
