import gzip
import json
import os
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import cluster_tools
from cluster_tools import ClusterError, Representations, Settings
from crfseg import CrfsegError
from crfseg.learning import learn
from crfseg.text.folding import Folding

pytest.importorskip("gensim")
pytest.importorskip("sklearn")

SMALL = {"clusters": 8, "dimensions": 8, "epochs": 1, "jobs": 1}
COUNTS_ONLY = ("--kinds", "pmi", "--sizes", "2")


@pytest.fixture(scope="module")
def learnt(sample_corpus, tmp_path_factory):
    return learn(sample_corpus, tmp_path_factory.mktemp("learnt"), **SMALL)


@pytest.fixture
def copy(learnt, tmp_path):
    return Path(shutil.copytree(learnt.path, tmp_path / "copy"))


def checksums(folder):
    return {name: stage.crc32 for name, stage in folder.stages.items()}


def written(path):
    return {file.stem: file.stat().st_mtime_ns for file in path.glob("*.npz")}


def changed(path, before):
    return {name for name, time in written(path).items() if time != before.get(name)}


def test_every_kind_describes_the_same_chunks(learnt):
    for size in (1, 2, 3):
        keys = learnt.vocabulary(size).keys
        for read in (learnt.statistics, learnt.vectors, learnt.kmeans, learnt.brown):
            assert np.array_equal(read(size).keys, keys)
        assert learnt.vectors(size).vectors.shape == (len(keys), 8)
        assert set(learnt.brown(size).labels) == set(range(8))


def test_chunks_used_alike_get_one_kmeans_cluster(tmp_path):
    random = np.random.default_rng(0)
    topics = ["金木水火土", "东南西北中", "春夏秋冬年"]
    lines = ["".join(random.choice(list(topic), 20)) for topic in topics * 300]
    settings = Settings(kinds=("kmeans",), sizes=(1,), clusters=3, dimensions=8)
    table = cluster_tools.learn(lines, tmp_path, "none", settings, threads=2).kmeans(1)
    labels = [{table.labels[table.row(char)] for char in topic} for topic in topics]
    assert sorted(map(sorted, labels)) == [[0], [1], [2]]


def test_the_end_of_a_very_long_line_is_learnt_from(tmp_path):
    settings = Settings(kinds=("vectors",), sizes=(1,), dimensions=8)
    line = "甲乙丙" * 10_000 + "子丑寅" * 1000
    table = cluster_tools.learn([line], tmp_path, "none", settings, threads=1).vectors(1)
    # gensim starts each dimension within 1 / dimensions of zero.
    assert np.abs(table.vectors[table.row("丑")]).max() > 2 / 8


def test_a_killed_run_resumes_to_the_same_tables(learnt, sample_corpus, tmp_path):
    script = f"""
import os, cluster_tools.learning, crfseg.learning
cluster_tools.learning.skip_gram = lambda *args, **options: os._exit(9)
crfseg.learning.require = lambda *args: None
crfseg.learning.learn({str(sample_corpus)!r}, {str(tmp_path)!r}, **{SMALL})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    with pytest.raises(ClusterError, match="half-written: learning has not finished vectors-1"):
        Representations.open(tmp_path)
    before = written(tmp_path)
    assert len(before) == 6
    resumed = learn(sample_corpus, tmp_path, **SMALL)
    assert checksums(resumed) == checksums(learnt)
    assert changed(tmp_path, before).isdisjoint(before)
    assert not list(tmp_path.glob("*.partial"))


def test_other_settings_redo_only_what_depends_on_them(copy, sample_corpus):
    before = written(copy)
    folder = learn(sample_corpus, copy, **SMALL | {"clusters": 5, "sizes": (2,)})
    assert changed(copy, before) == {"kmeans-2", "brown-2"}
    assert len(folder.brown(2).paths) == 5


@pytest.mark.parametrize(
    ("options", "redone"),
    [
        ({"kinds": ("vectors",), "dimensions": 5}, {"vectors", "kmeans"}),
        ({"kinds": ("pmi",), "min_count": 3}, {"counts", "pmi", "vectors", "kmeans", "brown"}),
    ],
)
def test_tables_follow_those_they_were_made_from(copy, sample_corpus, tmp_path, options, redone):
    before, options = written(copy), SMALL | options | {"sizes": (1,)}
    folder = learn(sample_corpus, copy, **options)
    assert changed(copy, before) == {f"{kind}-1" for kind in redone}
    fresh = learn(sample_corpus, tmp_path / "fresh", **options | {"kinds": cluster_tools.KINDS})
    assert checksums(fresh).items() <= checksums(folder).items()


def test_given_vectors_outdate_the_clusters_of_learnt_ones(copy, learnt, tmp_path):
    (tmp_path / "own.vec").write_text(
        "".join(f"{chr(19968 + n)} {n} 1\n" for n in range(9)), "utf-8"
    )
    folder = learn([], copy, word2vec=tmp_path / "own.vec", kinds=("vectors",))
    assert folder.kmeans(1).tokens() == folder.vectors(1).tokens() != learnt.vectors(1).tokens()


def test_another_release_reuses_nothing(sample_corpus, tmp_path, monkeypatch):
    learn(sample_corpus, tmp_path, kinds=("pmi",))
    before = written(tmp_path)
    monkeypatch.setattr("crfseg.learning.__version__", "99")
    learn(sample_corpus, tmp_path, kinds=("pmi",))
    assert changed(tmp_path, before) == set(before)


def test_an_export_replaces_no_input(copy):
    own = copy / "vectors-1.txt"
    own.write_text("我 1 2\n发展中国家 1 1\n", "utf-8")
    with pytest.raises(CrfsegError, match="would replace"):
        learn([], copy, word2vec=own, kinds=("vectors",), export=True)
    assert "发展中国家" in own.read_text("utf-8")


def test_a_second_run_on_the_folder_is_refused(sample_corpus, tmp_path):
    def meanwhile(size):
        learn(sample_corpus, tmp_path, kinds=("pmi",))

    with pytest.raises(CrfsegError, match="in use by another run"):
        learn(sample_corpus, tmp_path, kinds=("pmi",), count=meanwhile)


@pytest.mark.skipif(not shutil.which("unshare"), reason="needs a file system of its own")
def test_a_disk_that_fills_after_the_text_is_read_gives_one_line(tmp_path):
    (tmp_path / "raw.txt").write_text(
        "今天天气很好\n" * 50_000, "utf-8"
    )  # 1.4 MB, and so are its rows
    (tmp_path / "disk").mkdir()
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=2m tmpfs disk && "$@"', "sh"]
    if subprocess.run([*mounted, "true"], cwd=tmp_path, capture_output=True).returncode:
        pytest.skip("no right to mount")
    command = [sys.executable, "-m", "crfseg", "learn", "raw.txt", "-o", "disk", *COUNTS_ONLY]
    result = subprocess.run([*mounted, *command], cwd=tmp_path, capture_output=True, text=True)
    assert result.stderr == "Error: cannot write into disk: No space left on device\n"


@pytest.mark.skipif(not shutil.which("localedef"), reason="needs to build a locale")
def test_vectors_in_a_chinese_folder_under_gbk(learnt, sample_corpus, tmp_path):
    if subprocess.run(["localedef", "-i", "zh_CN", "-f", "GBK", tmp_path / "zh_CN.GBK"]).returncode:
        pytest.skip("the locale's sources are not installed")
    script = f"""
import sys, crfseg
assert sys.getfilesystemencoding() == "gbk"
folder = crfseg.learn(sys.argv[1], {"张三"!a}, kinds=("vectors",), sizes=(1,), **{SMALL})
print(folder.stages["vectors-1"].crc32)
"""
    locale = {"LOCPATH": str(tmp_path), "LC_ALL": "zh_CN.GBK", "PYTHONUTF8": "0"}
    command = [sys.executable, "-c", script, sample_corpus]
    printed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | locale, timeout=90)
    assert int(printed) == checksums(learnt)["vectors-1"]


def test_where_windows_would_misread_the_path_gensim_gets_lines(tmp_path, monkeypatch):
    monkeypatch.setattr("cluster_tools.vectors.sys", SimpleNamespace(platform="win32"))
    settings = Settings(kinds=("vectors",), sizes=(1,), dimensions=8)
    folder = cluster_tools.learn(["甲乙丙" * 3000], tmp_path / "张三", "none", settings)
    assert np.abs(folder.vectors(1).vectors).max() > 2 / 8


def test_other_text_does_not_overwrite_a_folder(copy, learnt, tmp_path):
    (tmp_path / "other.txt").write_text("天气很好" * 9, "utf-8")
    with pytest.raises(CrfsegError, match="learnt from other text"):
        learn(tmp_path / "other.txt", copy, **SMALL)
    assert checksums(Representations.open(copy)) == checksums(learnt)


def test_settings_that_the_text_is_too_small_for_leave_a_folder_usable(copy, sample_corpus):
    with pytest.raises(CrfsegError, match="too little text for 2000 clusters"):
        learn(sample_corpus, copy, **SMALL | {"clusters": 2000})
    assert len(Representations.open(copy).brown(1).paths) == 8


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda file: file.write_bytes(file.read_bytes()[:-40]),
        lambda file: file.write_bytes(file.read_bytes().replace(b"\0", b"\1", 99)),
        lambda file: shutil.copy(file.with_name("brown-1.npz"), file),
    ],
)
def test_a_damaged_table_is_refused_and_then_repaired(copy, learnt, sample_corpus, damage):
    damage(copy / "brown-2.npz")
    with pytest.raises(ClusterError, match=r"brown-2\.npz is missing or damaged"):
        Representations.open(copy).brown(2)
    assert checksums(learn(sample_corpus, copy, **SMALL)) == checksums(learnt)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"format_version": 2}, "format version 2, and this release reads 1"),
        ({"folding": "other"}, "another folding"),
        ({"stages": []}, "is damaged"),
        ({"stages": {"pmi-1": {}}}, "is damaged"),
        ({"characters": "many"}, "is damaged"),
    ],
)
def test_an_unfit_manifest_is_refused(copy, edit, message):
    manifest = copy / "representations.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | edit))
    with pytest.raises(ClusterError, match=message):
        Representations.open(copy, Folding.default().name)


def test_a_truncated_manifest_is_refused(copy):
    manifest = copy / "representations.json"
    manifest.write_bytes(manifest.read_bytes()[:200])
    with pytest.raises(ClusterError, match="is damaged"):
        Representations.open(copy)


def test_progress_is_reported_for_each_stage(tmp_path):
    reports = []
    cluster_tools.learn(
        ["甲乙丙丁"] * 9,
        tmp_path,
        "none",
        Settings(kinds=("brown",), sizes=(1,), clusters=2),
        progress=lambda name: nullcontext(lambda fraction: reports.append((name, fraction))),
    )
    assert dict(reports) == {"counts-1": 1, "brown-1": 1}


def test_text_is_folded_however_it_is_saved(cli, tmp_path):
    (tmp_path / "plain.txt").write_text("学习中文的第1天\n" * 20, "utf-8")
    saved = "學習 中文\u3000的第５天\r\n\r\n" * 20
    (tmp_path / "saved.txt.gz").write_bytes(gzip.compress(saved.encode("utf-16")))
    for name in ("plain.txt", "saved.txt.gz"):
        result = cli("learn", tmp_path / name, "-o", tmp_path / name[:5], *COUNTS_ONLY)
        assert "learnt from 160 characters" in result.output
    plain, saved = (Representations.open(tmp_path / name) for name in ("plain", "saved"))
    assert checksums(plain) == checksums(saved)
    assert list(plain.stages) == ["counts-2", "pmi-2"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", (), "the raw text is empty"),
        (" \n\n", (), "the raw text is empty"),
        ("天气很好\n" * 9, (), "too little text for 100 clusters: only 4 distinct"),
        ("天气很好\n", COUNTS_ONLY, "too little text"),
        ("天气", ("--kinds", "glove"), "--kinds cannot be"),
        ("天气", ("--sizes", "4"), "--sizes cannot be"),
        ("天气", ("--clusters", "1"), "--clusters cannot be"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(cli, tmp_path, text, options, message):
    (tmp_path / "raw.txt").write_text(text, "utf-8")
    result = cli("learn", tmp_path / "raw.txt", "-o", tmp_path / "out", *options)
    assert result.exit_code == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_exported_files_can_be_brought_back_without_text(cli, copy, learnt, tmp_path):
    Representations.open(copy).export()
    files = ("--word2vec", copy / "vectors-2.txt", "--brown-paths", copy / "brown-3.paths")
    assert cli("learn", *files, "--clusters", "8", "-o", tmp_path / "own").exit_code == 0
    expected = {name: checksums(learnt)[name] for name in ("vectors-2", "kmeans-2", "brown-3")}
    assert checksums(Representations.open(tmp_path / "own")) == expected


def test_a_token_cut_inside_a_character_costs_one_warning(cli, tmp_path):
    rows = "我们 1 2\n学习 3 4\n".encode() + "中华人民共和国".encode()[:-1] + b" 5 6\n"
    (tmp_path / "own.vec").write_bytes(rows)
    options = "--word2vec", tmp_path / "own.vec", "--kinds", "vectors", "--encoding", "utf-8"
    (line,) = cli("learn", *options, "-o", tmp_path / "out").stderr.splitlines()
    assert line.startswith("Warning: ")
    assert Representations.open(tmp_path / "out").vectors(2).tokens() == ["学习", "我们"]


def test_counts_and_statistics_need_no_extra():
    script = """
import sys, tempfile, cluster_tools
with tempfile.TemporaryDirectory() as folder:
    cluster_tools.learn(["abcd"] * 9, folder, "none", cluster_tools.Settings(kinds=("pmi",)))
sys.exit(len({"crfseg", "gensim", "sklearn"} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
