import json
import random
import re
import shutil
import statistics

import pytest

import crfseg
from crfseg import CrfsegError
from crfseg.evaluation.evaluate import evaluate
from crfseg.recipes.experiment import experiment
from crfseg.recipes.kinds.crf import Crf
from crfseg.recipes.recipe import read_recipe

RECIPE = """
title = "Two | algorithms"

[tests.sample]
gold = "test.txt"
words = "train.txt"

[defaults.crf]
corpora = ["tr*.txt"]
tests = ["sample"]

[[runs]]
name = "{algo}-{n}"
label = "<{algo}> | {n}"
kind = "crf"
grid = { algo = ["pa", "ap"], n = [2] }
params = { max_iterations = "{n}" }
paper.sample = { f1 = 94.6 }

[[runs]]
name = "copy"
kind = "model"
path = "@pa-2"
tests = ["sample"]

[[tables]]
runs = ["*-2", "copy"]
columns = ["f1", "oov_recall", "algo", "megabytes"]

[[plots]]
name = "lines"
title = "迭代"
x = "n"
series = "algo"

[[plots]]
name = "bars"
y = "seconds"
log_y = true
"""
WITHOUT_PLOTS = RECIPE[: RECIPE.index("[[plots]]")]


@pytest.fixture
def recipe(tmp_path, sample_corpus):
    lines = sample_corpus.read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "train.txt").write_text("".join(lines[:60]), encoding="utf-8")
    shutil.copy(sample_corpus.with_name("test.txt"), tmp_path)

    def write(text=WITHOUT_PLOTS):
        (tmp_path / "recipe.toml").write_text(text, encoding="utf-8")
        return tmp_path / "recipe.toml"

    return write


def built(path, output="out", **options):
    steps = []
    experiment(path, path.parent / output, on_progress=steps.append, **options)
    return re.findall(r"building (\S+)", "\n".join(steps))


@pytest.mark.filterwarnings("error:Glyph")
def test_results_tables_and_plots(recipe, tmp_path, cli):
    pytest.importorskip("matplotlib")
    out = tmp_path / "out"
    printed = cli("experiment", recipe(RECIPE), "-o", out, "--data", tmp_path).stdout
    runs = json.loads((out / "results.json").read_text(encoding="utf-8"))["runs"]
    model, train = tmp_path / "model", tmp_path / "train.txt"
    crfseg.train([train], model, algo="ap", params={"max_iterations": 2})
    expected = evaluate(tmp_path / "test.txt", model, train)
    assert runs["ap-2"]["scores"]["sample"] == expected.as_dict()
    assert runs["copy"]["scores"] == runs["pa-2"]["scores"] != runs["ap-2"]["scores"]
    assert rf"| \<ap\> \| 2 | {100 * expected.f1:.2f} (94.6) |" in printed
    assert ">ap<" in (out / "lines.svg").read_text(encoding="utf-8")
    assert "&lt;ap&gt; | 2" in (out / "bars.svg").read_text(encoding="utf-8")


def test_only_what_changed_is_built_again(recipe, tmp_path):
    assert built(recipe(), only=["copy"]) == ["pa-2", "copy"]
    assert r"Not run: \<ap\>" in (tmp_path / "out/results.md").read_text(encoding="utf-8")
    assert built(recipe()) == ["ap-2"]
    assert built(recipe(WITHOUT_PLOTS.replace("copy", "renamed"))) == []
    assert built(recipe(), "elsewhere", store=tmp_path / "out/store") == []
    assert built(recipe(WITHOUT_PLOTS.replace('"ap"]', '"arow"]'))) == ["arow-2"]
    with (tmp_path / "train.txt").open("a", encoding="utf-8") as corpus:
        corpus.write("再 加 一 句\n")
    assert built(recipe(), only=["copy"]) == ["pa-2", "copy"]


@pytest.mark.parametrize("lost", ["run.json", "output"])
def test_a_run_that_is_not_whole_is_built_again(recipe, tmp_path, lost):
    built(recipe(), only=["pa-2"])
    next(tmp_path.glob(f"out/store/*/{lost}")).unlink()
    assert built(recipe(), only=["pa-2"]) == ["pa-2"]


def test_another_release_builds_again(recipe, monkeypatch):
    built(recipe(), only=["pa-2"])
    monkeypatch.setattr("crfseg.recipes.runs.__version__", "99")
    assert built(recipe(), only=["pa-2"]) == ["pa-2"]


def test_a_run_follows_one_that_came_out_otherwise(recipe, tmp_path, monkeypatch, tiny_model):
    built(recipe(), only=["copy"])
    shutil.rmtree(next(tmp_path.glob("out/store/crf-*")))
    assert built(recipe(), only=["copy"]) == ["pa-2"]
    shutil.rmtree(next(tmp_path.glob("out/store/crf-*")))
    monkeypatch.setattr(Crf, "job", lambda output, **_: shutil.copy(tiny_model, output))
    assert built(recipe(), only=["copy"]) == ["pa-2", "copy"]


@pytest.mark.parametrize(("step", "name"), [("building", "train.txt"), ("scoring", "test.txt")])
def test_an_input_edited_midway_is_refused(recipe, tmp_path, step, name):
    original = (tmp_path / name).read_bytes()

    def edit(message):
        if step in message:
            (tmp_path / name).write_text("再 加 一 句\n", "utf-8")

    with pytest.raises(CrfsegError, match=f"{name} changed while"):
        experiment(recipe(), tmp_path / "out", only="pa-2", on_progress=edit)
    (tmp_path / name).write_bytes(original)
    again, fresh = (experiment(recipe(), tmp_path / out, only="pa-2") for out in ("out", "fresh"))
    assert again["runs"]["pa-2"]["scores"] == fresh["runs"]["pa-2"]["scores"]


def test_an_edit_that_is_undone_during_a_run_is_noticed(recipe, tmp_path, monkeypatch):
    def train_on_an_edit(output, corpora, **options):
        original = corpora[0].read_bytes()
        corpora[0].write_text("再 加 一 句\n", "utf-8")
        crfseg.train(corpora, output, **options)
        corpora[0].write_bytes(original)

    monkeypatch.setattr(Crf, "job", train_on_an_edit)
    with pytest.raises(CrfsegError, match="changed while"):
        built(recipe())
    assert not list(tmp_path.glob("out/store/*/*"))


@pytest.mark.parametrize("output", ["out", "other"])
def test_a_second_experiment_on_one_folder_or_run_is_refused(recipe, tmp_path, output):
    def meanwhile(message):
        built(recipe(), output, store=tmp_path / "out/store")

    with pytest.raises(CrfsegError, match="in use by another run"):
        experiment(recipe(), tmp_path / "out", on_progress=meanwhile)


def test_a_report_replaces_no_input(recipe, tmp_path):
    (tmp_path / "test.txt").rename(tmp_path / "results.md")
    with pytest.raises(CrfsegError, match="would replace"):
        built(recipe(WITHOUT_PLOTS.replace("test.txt", "results.md")), ".")


def test_start_brings_only_the_tables_asked_for(recipe, tmp_path):
    text = """
    defaults.learn = { raw = ["recipe:train.txt"], clusters = 5, sizes = [1] }
    runs = [
      { name = "all", kind = "learn", kinds = ["pmi", "brown"] },
      { name = "pmi", kind = "learn", kinds = ["pmi"], start = "@all" },
    ]"""
    key = experiment(recipe(text), tmp_path / "out", data="elsewhere")["runs"]["pmi"]["key"]
    tables = tmp_path.glob(f"out/store/learn-{key}/output/*.npz")
    assert {table.stem for table in tables} == {"counts-1", "pmi-1"}


SEEDED = """
tests.t.gold = "test.txt"
tables = [{ columns = ["f1"] }, { columns = ["f1", "seed"], runs = ["pa-1-*"] }]
plots = [{ name = "band", x = "iterations" }, { name = "dots" }, { name = "each", x = "seed" }]

[[runs]]
name = "pa-{iterations}-{seed}"
label = "{iterations} passes, seed {seed}"
kind = "crf"
corpora = ["train.txt"]
grid = { iterations = [1, 2], seed = [0, 1, 10] }
tests = ["t"]

[[runs]]
name = "again"
kind = "crf"
corpora = ["train.txt"]
grid = { iterations = [1], seed = [0] }
tests = ["t"]
"""


def test_seeds_are_averaged(recipe, tmp_path):
    pytest.importorskip("matplotlib")
    results = experiment(recipe(SEEDED), tmp_path / "out")
    names = ["pa-1-0", "pa-1-1", "pa-1-10"]
    f1 = [results["runs"][name]["scores"]["t"]["f1"] for name in names]
    mean, deviation = statistics.mean(f1), statistics.stdev(f1)
    assert deviation > 0
    group, _ = results["over_seeds"]
    assert group["runs"] == names
    assert group["scores"]["t"]["f1"] == {"mean": mean, "deviation": deviation}
    report = (tmp_path / "out/results.md").read_text("utf-8")
    assert f"1 passes, seed {{0,1,10}} | {100 * mean:.2f} ± {100 * deviation:.2f} | 3 |" in report
    assert f"| again | {100 * f1[0]:.2f} | 1 |" in report
    assert f"| 1 passes, seed 10 | {100 * f1[2]:.2f} | 10 |" in report
    assert "PolyCollection" in (tmp_path / "out/band.svg").read_text("utf-8")
    assert "LineCollection" in (tmp_path / "out/dots.svg").read_text("utf-8")
    assert "Collection" not in (tmp_path / "out/each.svg").read_text("utf-8")


@pytest.mark.parametrize(("title", "encoding"), [("Café", "utf-8"), ("两种训练算法的比较", "gbk")])
def test_a_recipe_needs_no_option_for_its_encoding(recipe, title, encoding):
    path = recipe()
    path.write_text(WITHOUT_PLOTS.replace("Two | algorithms", title), encoding)
    assert read_recipe(path).title == title


def test_results_hold_no_absolute_path(recipe, tmp_path):
    text = re.sub(r'"(t[\w*]+\.txt)"', lambda m: json.dumps(str(tmp_path / m[1])), WITHOUT_PLOTS)
    built(recipe(text), only=["pa-2"])
    assert tmp_path.name not in (tmp_path / "out/results.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "', "title = ", "line 2"),
        ("title", "titel", "unknown field `titel`"),
        ('kind = "model"', 'kind = "hmm"', "run 2 .*unknown kind 'hmm'"),
        ("params =", "parms =", "unknown setting 'parms'"),
        ("params =", 'seed = "x"\nparams =', "`seed` cannot be 'x'"),
        ("params =", "seed = 2020-01-01\nparams =", "is a date"),
        ("params =", "max_size = 0\nparams =", "max_size"),
        ("params =", 'features = "none"\nparams =', "none"),
        ("max_iterations", "max_iteration", "max_iteration"),
        ('"ap"]', '"svm"]', "svm"),
        ('"@pa-2"', '"@copy"', "unknown earlier run 'copy'"),
        ('"@pa-2"', '"test.txt"', "test.txt"),
        ('"@pa-2"', '"package:absent/model"', "absent is not installed"),
        ("tr*.txt", "absent*.txt", "no such file"),
        ('"{algo}-{n}"', '"same"', "two runs are named 'same'"),
        ('name = "copy"', 'name = "../copy"', r"\$.name"),
        ('= "{n}"', "= 2", "grid key 'n' is no setting"),
        ("paper.sample", "paper.other", "unknown test in paper"),
        ('"megabytes"', '"megabyte"', "table 1: unknown column"),
        ('"*-2"', '"*-3"', "no run is named"),
        ('name = "bars"', 'name = "lines"', "two plots"),
        ("title =", f"x = {'[' * 5000}\ntitle =", "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_found_before_any_work(recipe, tmp_path, old, new, message):
    with pytest.raises(CrfsegError, match=f"recipe.toml: .*{message}"):
        built(recipe(RECIPE.replace(old, new, 1)))
    assert not (tmp_path / "out").exists()


def test_a_mangled_recipe_is_read_or_refused_in_one_line(recipe):
    values = ["0", "-1", "nan", "true", '""', '"\\u0000"', '"a\\nb"', '"{n}"', '"@"', '"["', '"~x"']
    values += [
        "[]",
        "[[]]",
        "[1]",
        '[""]',
        "{}",
        "{ a = [] }",
        "[{}]",
        "07:32:00",
        '"package:os/x"',
    ]
    rng = random.Random(0)
    refused = 0
    for _ in range(600):
        lines = RECIPE.splitlines()
        for _ in range(rng.randint(1, 2)):
            place = rng.randrange(len(lines))
            keys = re.findall(r"(\w+) =", rng.choice([lines[place], RECIPE])) or ["data"]
            lines[place] = rng.choice(["", f"{rng.choice(keys)} = {rng.choice(values)}"])
        message = None
        try:
            read_recipe(recipe("\n".join(lines)))
        except CrfsegError as error:
            message = str(error)
        refused += message is not None
        assert "\n" not in (message or "")
    assert 100 < refused < 600
