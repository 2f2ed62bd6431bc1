import re

import numpy as np
import pytest

import crfseg
from crfseg.crf.compiler import Draft
from crfseg.crf.learner import Learner
from crfseg.models import describe_model, load_model
from crfseg.teaching.labelling import Teacher, least_sure
from crfseg.teaching.lessons import balanced
from crfseg.text.gaps import cuts_between


@pytest.fixture(scope="module")
def school(sample_corpus, tmp_path_factory):
    """A student that has seen 20 sentences, and the sample's text without its spaces."""
    folder = tmp_path_factory.mktemp("school")
    text = sample_corpus.read_text("utf-8")
    (folder / "few.txt").write_text("\n".join(text.splitlines()[:20]), "utf-8")
    (folder / "raw.txt").write_text(text.replace(" ", ""), "utf-8")
    crfseg.train(folder / "few.txt", folder / "student")
    return folder


def test_a_student_learns_from_its_teacher(school, tiny_model, sample_corpus, tmp_path):
    dev = sample_corpus.with_name("test.txt")
    options = {"student": school / "student", "teacher": tiny_model, "dev": dev, "epochs": 5}
    result = crfseg.teach(school / "raw.txt", tmp_path / "m", hold_out=10, **options)
    assert result.dev.f1 > crfseg.evaluate(dev, school / "student").f1 + 0.1
    assert 0.7 < result.agreement.f1 < 1
    assert describe_model(tmp_path / "m")["taught"]["texts"] == ["raw.txt"]
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_without_a_teacher_the_text_must_be_segmented(cli, school, sample_corpus, tmp_path):
    options = ["-m", school / "student", "-o", tmp_path / "m"]
    assert "not segmented" in cli("teach", school / "raw.txt", *options).stderr
    assert cli("teach", sample_corpus, *options).exit_code == 0
    assert crfseg.evaluate(sample_corpus, tmp_path / "m").f1 > 0.9


def test_the_teachers_time_goes_to_unfamiliar_lines(school):
    lines = (school / "raw.txt").read_text("utf-8").splitlines()
    chosen = least_sure(load_model(school / "student"), lines[:60], 400)
    assert 350 < sum(map(len, chosen)) <= 400
    assert set(chosen).isdisjoint(lines[:20])


def test_labelling_resumes_only_with_the_same_teacher(school, tiny_model, tmp_path):
    lines = ["他们在上海"]
    words = crfseg.Segmenter(tiny_model).cut(lines[0])
    assert list(Teacher(tiny_model, tmp_path).label(lines)) == [" ".join(words)]
    (part,) = tmp_path.iterdir()
    part.write_text("他 们在上海\n", "utf-8")
    assert list(Teacher(tiny_model, tmp_path).label(lines)) == ["他 们在上海"]
    assert list(Teacher(school / "student", tmp_path).label(lines)) != ["他 们在上海"]


def test_a_rows_worth_is_what_it_changes_not_its_size(tiny_model, sample_corpus):
    lines = sample_corpus.read_text("utf-8").splitlines()
    draft = Draft.of(load_model(tiny_model))
    learner = Learner(draft.scaled(0.75))
    worths = learner.worths([learner.lesson(lines[:100])])
    cuts = cuts_between(" ".join(lines[:100]).split())[:-1]

    def loss_without(keep):
        pruned = Learner(draft.scaled(0.75))
        pruned.drop(keep)
        lattices = pruned.draft.finish().lattices([line.replace(" ", "") for line in lines[:100]])
        cut = np.concatenate([lattice.cut_probabilities() for lattice in lattices])
        return -np.log(np.where(cuts, cut, 1 - cut)).sum()

    def best(figures):
        return [each >= np.sort(np.concatenate(figures))[-300] for each in figures]

    sizes = [np.abs(table.rows).sum(axis=1) for table in draft.tables]
    assert loss_without(best(worths)) < 0.8 * loss_without(best(sizes))


def test_tags_are_not_learnt_as_text(school, sample_corpus, tmp_path):
    tagged = re.sub(r"\S+", r"\g<0>/n", sample_corpus.read_text("utf-8"))
    (tmp_path / "tagged").write_text(tagged, "utf-8")
    options = {"student": school / "student", "gold": str(school / "few.txt")}
    plain = crfseg.teach(sample_corpus, tmp_path / "m", hold_out=10, **options)
    assert crfseg.teach(tmp_path / "tagged", tmp_path / "m", hold_out=10, **options) == plain


@pytest.mark.parametrize("has_teacher", [False, True])
def test_a_users_own_labels_folder_is_kept(has_teacher, school, tiny_model, tmp_path):
    labels = tmp_path / "m.labels/few.txt"
    labels.parent.mkdir()
    labels.write_bytes((school / "few.txt").read_bytes())
    teacher = tiny_model if has_teacher else None
    crfseg.teach(labels, tmp_path / "m", student=school / "student", teacher=teacher)
    assert list(labels.parent.iterdir()) == [labels]


@pytest.mark.parametrize(("command", "start"), [("teach", "-m"), ("train", "--base")])
def test_a_negative_seed_is_refused(command, start, cli, tiny_model, sample_corpus, tmp_path):
    result = cli(command, sample_corpus, start, tiny_model, "-o", tmp_path / "m", "--seed", -1)
    assert "seed must not be negative" in result.stderr


def test_small_domains_are_repeated_up_to_a_limit():
    lines = balanced([["甲"] * 400, ["乙"] * 100, ["丙"], []])
    assert [lines.count(line) for line in "甲乙丙"] == [400, 200, 4]
