"""The top-level names, and the conventions that every job shares."""

import ast
import inspect
import pickle
import pickletools
import re
import subprocess
import sys
from pathlib import Path

import pytest

import crfseg
from crfseg import CrfsegError, Segmenter
from crfseg.models import describe_model

ROOT = Path(__file__).parents[1]


def python(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)


def test_every_name_can_be_listed_without_torch():
    result = python(
        "import sys; sys.modules['torch'] = None\n"
        "import crfseg, pydoc; from crfseg import *; pydoc.render_doc(crfseg)\n"
        "try: train_neural([['我们', '好']], 'unwritten')\n"
        "except ImportError as error: print(error)"
    )
    assert result.stdout.startswith("torch is not installed"), result.stderr


def test_segmenting_imports_nothing_that_trains():
    result = python("import crfseg, sys; crfseg.cut('我们'); print(*sys.modules)")
    trains = r"crfseg\.(training|features|jobs|neural)|cluster_tools|pycrfsuite|torch"
    assert "crfseg.segmenter" in result.stdout
    assert not re.search(trains, result.stdout)


@pytest.mark.parametrize("name", crfseg.__all__)
def test_a_public_name_explains_its_parameters(name):
    value = getattr(crfseg, name)
    assert value.__doc__
    if inspect.isfunction(value) or value is Segmenter:
        for parameter in inspect.signature(value).parameters:
            assert re.search(rf"`{parameter}`|\b{parameter}: ", value.__doc__), parameter


def test_the_type_checker_sees_the_same_names():
    tree = ast.parse((ROOT / "crfseg/__init__.py").read_text("utf-8"))
    exported = {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)}
    assert exported - {None, "__version__"} == set(crfseg.__all__)


def test_no_package_reaches_into_the_private_modules_of_another():
    for path in (ROOT / "crfseg").rglob("*.p*[yd]"):
        package, text = ".".join(path.parent.relative_to(ROOT).parts), path.read_text("utf-8")
        owners = re.findall(r"\b(crfseg[\w.]*?)(?:\.| import )_[a-z]\w*(?: c?import|\n)", text)
        assert set(owners) <= {package, ".".join(package.split(".")[:2])}, path


def test_a_corpus_and_a_word_list_may_be_in_memory(sample_corpus, tmp_path):
    lines = sample_corpus.read_text("utf-8").splitlines()
    (tmp_path / "words.txt").write_text("学习\n城市\n", "utf-8")
    forms = {
        "file": (sample_corpus, tmp_path / "words.txt"),
        "strings": (lines, ["学习", "城市"]),
        "lists": (map(str.split, lines), {"学习", "城市"}),
    }
    odds = []
    for name, (corpus, lexicon) in forms.items():
        crfseg.train(corpus, tmp_path / name, lexicon=lexicon, iterations=2)
        odds.append(Segmenter(tmp_path / name).confidences("我们喜欢这个城市"))
    assert odds[0] == odds[1] == odds[2]


def test_a_segmenter_serves_wherever_a_model_does(tiny_model, sample_corpus, tmp_path):
    segmenter = pickle.loads(pickle.dumps(Segmenter(tiny_model, user_words=["我们喜欢", "学习"])))
    crfseg.adapt([], tmp_path / "adapted", model=segmenter, words=["阚灵霄"])
    assert describe_model(tmp_path / "adapted")["base"]["file"] == "tiny.model"
    plain, listed = crfseg.compare(["我们喜欢 学习"], [tiny_model, segmenter]).systems
    assert (plain.score.f1 < 1, listed.score.f1) == (True, 1)
    with pytest.raises(CrfsegError, match="would replace"):
        crfseg.segment_files(Segmenter(tiny_model), sample_corpus, tiny_model)


def test_a_recipe_takes_what_the_command_takes(sample_corpus, tmp_path):
    (tmp_path / "recipe.toml").write_text(
        f"""
        [[runs]]
        name = "tuned"
        kind = "crf"
        corpora = ['{sample_corpus}']
        base = "default"
        iterations = 1
        [[runs]]
        name = "taught"
        kind = "teach"
        texts = ['{sample_corpus}']
        student = "@tuned"
        max_size = 3
        """,
        "utf-8",
    )
    runs = crfseg.experiment(tmp_path / "recipe.toml", tmp_path, only="taught")["runs"]
    assert runs["taught"]["figures"]["megabytes"] <= 3 < runs["tuned"]["figures"]["megabytes"]


def test_an_error_names_a_flag_only_on_the_command_line(cli, sample_corpus):
    with pytest.raises(CrfsegError, match=r"^`max_size` is for a new model.*`base`$"):
        crfseg.train(sample_corpus, "out", base="default", max_size=3)
    message = cli("train", sample_corpus, "-o", "out", "--base", "default", "--max-size", 3).stderr
    assert re.match(r"Error: --max-size is for a new model.*--base$", message)


def test_a_pickle_holds_only_plain_data(tiny_model):
    content = pickle.dumps(Segmenter(tiny_model, user_words=["青禾"]), 2)
    names = {name for code, name, _ in pickletools.genops(content) if code.name == "GLOBAL"}
    assert not [name for name in names if re.match("numpy|pathlib|crfseg.model", name)]
    state = Segmenter().__getstate__()
    with pytest.raises(CrfsegError, match="newer crfseg"):
        Segmenter().__setstate__(state | {"version": state["version"] + 1})
