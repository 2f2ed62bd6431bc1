import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import crfseg
from crfseg.evaluation.bakeoff import maximum_match, summarize
from crfseg.scoring import alignment
from crfseg.scoring.alignment import changes
from crfseg.scoring.sentences import read_words

BIN = Path(__file__).parents[2] / "bin"
GOLD_SETS = {"pku": "pku_test", "msr": "msr_test", "cityu": "cityu_test", "as": "as_testing"}


def script(name, *args, input=None):
    command = [sys.executable, BIN / name, *args]
    return subprocess.run(command, input=input, capture_output=True, encoding="utf-8", check=False)


def random_pair(rng):
    """Two word lists, in which a few words are frequent and some stretches have no match."""
    common, length = rng.choice([2, 4, 12]), rng.choice([8, 40, 300])
    gold, system = [], []
    for _ in range(rng.randint(1, 4)):
        unique = rng.choice([0, 0.3, 0.85])
        for side, words in enumerate((gold, system)):
            for _ in range(rng.randint(1, length)):
                words.append(f"u{side}" if rng.random() < unique else f"w{rng.randrange(common)}")
    return gold, system


def gnu_changes(gold, system, folder):
    for name, words in (("a", gold), ("b", system)):
        (folder / name).write_text("".join(word + "\n" for word in words))
    listing = subprocess.run(["diff", "a", "b"], cwd=folder, capture_output=True, text=True).stdout
    hunks = re.split(r"(?m)^\d.*\n", listing)[1:]
    return [(re.findall("< (.*)", hunk), re.findall("> (.*)", hunk)) for hunk in hunks]


def test_alignment_is_that_of_gnu_diff(tmp_path):
    if not shutil.which("diff") or "GNU" not in subprocess.getoutput("diff --version"):
        pytest.skip("needs GNU diff")
    rng = random.Random(0)
    for _ in range(300):
        gold, system = random_pair(rng)
        assert changes(gold, system) == gnu_changes(gold, system, tmp_path)


def test_alignment_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(alignment, "MAX_EDITS", 10)
    words = list("abcdefghijklmnop")
    with pytest.raises(crfseg.CrfsegError, match="too many to align"):
        changes(words, words[::-1])


def test_maximum_matching_falls_back_from_a_prefix():
    words = ["研究", "研究生", "生命", "研究生院长"]
    assert list(maximum_match(words, ["研究生院子 研 究", ""])) == [
        ["研究生", "院", "子", "研", "究"],
        [],
    ]


def test_scripts(tmp_path):
    words, gold, system = (tmp_path / name for name in ("words", "gold", "out.txt"))
    words.write_text("研究\n研究生\n生命\n的\n", encoding="utf-8")
    gold.write_text("研究 生命 的 起源\n", encoding="utf-8")
    output = script("mwseg", words, input="研究生命的起源\n").stdout
    assert output == "研究生 命 的 起 源\n"
    system.write_text(output, encoding="utf-8")
    lines = script("score", words, gold, system).stdout.splitlines()
    assert lines[:2] == ["=== SUMMARY:", "=== TOTAL INSERTIONS:\t1"]
    assert lines[13:] == [
        "### out.txt 1 0 3 4 4 5 0.250 0.200 0.222 0.250 0.000 0.333".replace(" ", "\t")
    ]
    failed = script("score", words, gold, tmp_path / "absent")
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)


@pytest.mark.corpus
def test_official_figures_for_the_pku_baseline(data_dir):
    folder = data_dir / "icwb2-data"
    words, gold = folder / "gold/pku_training_words.utf8", folder / "gold/pku_test_gold.utf8"
    text = (folder / "testing/pku_test.utf8").read_text(encoding="utf-8").splitlines()
    system = list(maximum_match(read_words(words), text))
    official = "9274 1365 8375 19014 104372 112281 0.907 0.843 0.874 0.058 0.069 0.958"
    assert str(summarize(words, gold, system)).split()[-12:] == official.split()
    by_spans = crfseg.score(gold, system, words).as_dict()
    rates = ["recall", "precision", "f1", "oov_rate", "oov_recall", "iv_recall"]
    assert [f"{by_spans[name]:.3f}" for name in rates] == official.split()[6:]


@pytest.mark.corpus
@pytest.mark.parametrize(("name", "differing"), [("pku", 0), ("msr", 16), ("cityu", 0), ("as", 1)])
def test_every_gold_set_can_be_scored(data_dir, name, differing):
    folder = data_dir / "icwb2-data"
    gold = folder / f"gold/{GOLD_SETS[name]}_gold.utf8"
    assert crfseg.score(gold, folder / f"testing/{name}_test.utf8").mismatches == differing
    assert crfseg.score(gold, gold.with_suffix(".txt")).f1 > 0.999
