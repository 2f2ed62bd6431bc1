import re
from random import Random

import numpy as np
import pytest

import crfseg
from crfseg.bundled import model_path
from crfseg.corpus.examples import Example
from crfseg.models import describe_model, load_model
from crfseg.support.locks import locked_file
from crfseg.text.gaps import cuts_between
from crfseg.training.calibration import equal_parts
from crfseg.training.distillation import labelling
from crfseg.training.distillation.correction import Corrector
from crfseg.training.distillation.labelling import Teacher, in_pieces, least_sure
from crfseg.training.distillation.student import balanced
from crfseg.training.float_model import FloatModel
from crfseg.training.online import OnlineTrainer


@pytest.fixture(scope="module")
def folder(sample_corpus, tmp_path_factory):
    """A student that has seen 20 sentences, and the sample's text without its spaces."""
    folder = tmp_path_factory.mktemp("folder")
    text = sample_corpus.read_text("utf-8")
    (folder / "few.txt").write_text("\n".join(text.splitlines()[:20]), "utf-8")
    (folder / "raw.txt").write_text(text.replace(" ", ""), "utf-8")
    crfseg.train(folder / "few.txt", folder / "student")
    return folder


def test_a_student_learns_from_its_teacher(folder, tiny_model, sample_corpus, tmp_path):
    dev = sample_corpus.with_name("test.txt")
    options = {"student": folder / "student", "teacher": tiny_model, "dev": dev, "epochs": 5}
    result = crfseg.teach(folder / "raw.txt", tmp_path / "m", hold_out=10, **options)
    assert result.dev.f1 > crfseg.evaluate(dev, folder / "student").f1 + 0.1
    assert 0.7 < result.agreement.f1 < 1
    assert describe_model(tmp_path / "m")["teacher"]["corpora"] == ["train.txt"]
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_without_a_teacher_the_text_must_be_segmented(cli, folder, sample_corpus, tmp_path):
    options = ["-m", folder / "student", "-o", tmp_path / "m"]
    assert "not segmented" in cli("teach", folder / "raw.txt", *options).stderr
    assert cli("teach", sample_corpus, *options).exit_code == 0
    assert crfseg.evaluate(sample_corpus, tmp_path / "m").f1 > 0.9


def test_the_teachers_time_goes_to_unfamiliar_lines(folder):
    lines = (folder / "raw.txt").read_text("utf-8").splitlines()
    chosen = least_sure(load_model(folder / "student"), lines[:60], 400)
    assert 350 < sum(map(len, chosen)) <= 400
    assert set(chosen).isdisjoint(lines[:20])


def test_labelling_resumes_only_with_the_same_teacher(folder, tiny_model, tmp_path):
    lines = ["他们在上海"]
    words = crfseg.Segmenter(tiny_model).cut(lines[0])
    assert list(Teacher(tiny_model, tmp_path).label(lines)) == [" ".join(words)]
    (part,) = tmp_path.iterdir()
    part.write_text("他 们在上海\n", "utf-8")
    assert list(Teacher(tiny_model, tmp_path).label(lines)) == ["他 们在上海"]
    assert list(Teacher(folder / "student", tmp_path).label(lines)) != ["他 们在上海"]


def test_the_help_sets_correction_and_augmentation_apart(cli):
    plain, _, rest = cli("teach", "--help").stdout.partition("Correcting the labels:")
    correction, _, augmentation = rest.partition("Augmentation:")
    assert ("--gold" in plain, "--words" in plain, "--places" in plain) == (True, False, False)
    assert ("--replay" in correction, "--augment" in augmentation) == (True, True)


def test_a_rows_importance_is_what_it_changes_not_its_size(tiny_model, sample_corpus):
    lines = sample_corpus.read_text("utf-8").splitlines()
    float_model = FloatModel.of(load_model(tiny_model))
    trainer = OnlineTrainer(float_model.scaled(0.75))
    importance = trainer.importance([trainer.batch([Example.of(it.split()) for it in lines[:100]])])
    cuts = cuts_between(" ".join(lines[:100]).split())[:-1]

    def loss_without(keep):
        pruned = OnlineTrainer(float_model.scaled(0.75))
        pruned.drop(keep)
        lattices = pruned.float_model.finish().lattices(
            [line.replace(" ", "") for line in lines[:100]]
        )
        cut = np.concatenate([lattice.cut_probabilities() for lattice in lattices])
        return -np.log(np.where(cuts, cut, 1 - cut)).sum()

    def best(figures):
        return [each >= np.sort(np.concatenate(figures))[-300] for each in figures]

    sizes = [np.abs(table.rows).sum(axis=1) for table in float_model.tables]
    assert loss_without(best(importance)) < 0.9 * loss_without(best(sizes))


def test_tags_are_not_learnt_as_text(folder, sample_corpus, tmp_path):
    tagged = re.sub(r"\S+", r"\g<0>/n", sample_corpus.read_text("utf-8"))
    (tmp_path / "tagged").write_text(tagged, "utf-8")
    options = {"student": folder / "student", "gold": str(folder / "few.txt")}
    plain = crfseg.teach(sample_corpus, tmp_path / "m", hold_out=10, **options)
    assert crfseg.teach(tmp_path / "tagged", tmp_path / "m", hold_out=10, **options) == plain


@pytest.mark.parametrize("has_teacher", [False, True])
def test_a_users_own_labels_folder_is_kept(has_teacher, folder, tiny_model, tmp_path):
    labels = tmp_path / "m.labels/few.txt"
    labels.parent.mkdir()
    labels.write_bytes((folder / "few.txt").read_bytes())
    teacher = tiny_model if has_teacher else None
    crfseg.teach(labels, tmp_path / "m", student=folder / "student", teacher=teacher)
    assert list(labels.parent.iterdir()) == [labels]


@pytest.mark.parametrize(("command", "start"), [("teach", "-m"), ("train", "--base")])
def test_a_negative_seed_is_refused(command, start, cli, tiny_model, sample_corpus, tmp_path):
    result = cli(command, sample_corpus, start, tiny_model, "-o", tmp_path / "m", "--seed", -1)
    assert "--seed cannot be -1" in result.stderr


def test_small_domains_are_repeated_up_to_a_limit():
    lines = balanced([["甲"] * 400, ["乙"] * 100, ["丙"], []])
    assert [lines.count(line) for line in "甲乙丙"] == [400, 200, 4]


def test_provenance_chains_through_every_base(folder, sample_corpus, tmp_path):
    crfseg.teach(sample_corpus, tmp_path / "once", student=folder / "student")
    crfseg.teach(folder / "few.txt", tmp_path / "twice", student=tmp_path / "once")
    record = describe_model(tmp_path / "twice")
    assert (record["texts"], record["base"]["texts"]) == (["few.txt"], ["train.txt"])
    assert record["base"]["base"]["corpora"] == ["few.txt"]


def test_the_bundled_student_is_never_the_output(sample_corpus):
    with pytest.raises(crfseg.CrfsegError, match="would replace"):
        crfseg.teach(sample_corpus, model_path("default"))


@pytest.fixture
def follows(tiny_model, tmp_path):
    """Teaches one reading of a phrase, and gives the words that the student then makes of it."""

    def teach(lines, **options):
        crfseg.teach(lines, tmp_path / "m", student=tiny_model, **options)
        return crfseg.Segmenter(tmp_path / "m").cut("魑魅魍魉")

    return teach


def test_the_gold_outweighs_the_text_by_its_weight(follows):
    text, gold = ["魑魅 魍魉"] * 200, ["魑 魅魍 魉"] * 2
    assert follows(text, gold=gold, gold_weight=1) == ["魑魅", "魍魉"]
    assert follows(text, gold=gold, gold_weight=1000) == ["魑", "魅魍", "魉"]


def test_without_trust_the_student_forgets(follows, sample_corpus, tmp_path):
    scores = []
    for trust in (0, 1):
        follows(["魑魅 魍魉"] * 3, trust=trust)
        scores.append(crfseg.evaluate(sample_corpus, tmp_path / "m").f1)
    assert scores[0] < 0.7 < 0.9 < scores[1]


def test_per_file_limits_each_text(folder, sample_corpus, tmp_path):
    texts = [sample_corpus, sample_corpus.with_name("test.txt")]
    result = crfseg.teach(texts, tmp_path / "m", student=folder / "student", per_file=200)
    assert 300 < result.characters <= 400


def test_a_file_of_one_long_line_is_used_in_pieces(folder, tiny_model, tmp_path):
    (tmp_path / "novel").write_text(
        "".join((folder / "raw.txt").read_text("utf-8").split()), "utf-8"
    )
    for student in (folder / "student", tiny_model):
        options = {"student": student, "teacher": tiny_model}
        result = crfseg.teach(tmp_path / "novel", tmp_path / "m", per_file=1200, **options)
        assert 700 < result.characters <= 1200
    with pytest.raises(crfseg.CrfsegError, match="novel: no line fits"):
        crfseg.teach(
            [folder / "raw.txt", tmp_path / "novel"], tmp_path / "m", per_file=30, **options
        )


@pytest.mark.parametrize("seed", range(10))
def test_pieces_lose_no_character(seed):
    random = Random(seed)
    line = " ".join(
        "".join(random.choices("字。 \x85", [300, seed % 2, seed % 3, 1], k=3000)).split()
    )
    pieces = in_pieces(line)
    assert "".join(pieces).replace(" ", "") == line.replace(" ", "")
    assert all(0 < len(piece) <= 501 and piece == piece.strip() for piece in pieces)


def test_another_release_labels_afresh(tiny_model, tmp_path, monkeypatch):
    list(Teacher(tiny_model, tmp_path).label(["他们在上海"]))
    monkeypatch.setattr(labelling, "__version__", "99")
    list(Teacher(tiny_model, tmp_path).label(["他们在上海"]))
    assert len(list(tmp_path.iterdir())) == 2


def test_a_second_run_on_the_same_labels_is_refused(folder, tiny_model, tmp_path):
    with locked_file(tmp_path / "m.labels"), pytest.raises(crfseg.CrfsegError, match="another"):
        crfseg.teach(folder / "raw.txt", tmp_path / "m", student=tiny_model, teacher=tiny_model)


def test_partial_labels_are_learnt_from_texts_and_gold(follows):
    # Each labels only some gaps, and they agree only if an unknown gap counts as neither.
    first, second = ["魑|魅 魍 魉"] * 50, ["魑 魅-魍|魉"] * 50
    options = {"corpus_format": "partial", "hold_out": 2, "per_file": 1000}
    assert follows(first, gold=second, **options) == ["魑", "魅魍", "魉"]
    assert follows(second, gold=first, **options) == ["魑", "魅魍", "魉"]


def test_a_listed_word_is_joined_where_the_labels_are_inconsistent(tiny_model):
    lines = [
        "我们 喜欢 魑魅",
        "魑魅 来 了",
        "他 看见 魑 魅 了",
        "魍 魉 也 来 了",
        "只 有 他",
        "只有 我",
    ]

    def corrected(listed, gold):
        return Corrector(load_model(tiny_model), listed, gold).correct(lines)

    joined = [line.replace("魑 魅", "魑魅") for line in lines]
    assert corrected(["魑魅", "魍魉", "只有"], gold=["只 有 一个"]) == joined
    assert corrected(["魑魅"], gold=["魑 魅", "只 有"]) == lines


def test_texts_are_corrected_with_the_words_and_replayed_text_is_not(tiny_model, tmp_path):
    def learnt(texts, **options):
        crfseg.teach(texts, tmp_path / "m", student=tiny_model, epochs=5, **options)
        return crfseg.Segmenter(tmp_path / "m").cut("，魍魉，")[1:-1]

    lines = ["， 魍 魉 ，"] * 590 + ["， 魍魉 ，"] * 410
    assert learnt(lines) == ["魍", "魉"]
    assert learnt(lines, words=["魍魉"]) == ["魍魉"]
    assert learnt(["他们 来 了"] * 2, replay=lines, words=["魍魉"]) == ["魍", "魉"]


def test_a_large_dev_corpus_gives_only_its_share_to_calibration():
    sample = equal_parts([[["甲" * 100]] * 10_000, [["乙" * 100]] * 240])
    assert 0.9 < sample.count(["甲" * 100]) / sample.count(["乙" * 100]) < 1.1


def test_a_gentle_student_forgets_less(follows, tiny_model, sample_corpus, tmp_path):
    words = sample_corpus.read_text("utf-8").split()
    wrong = [
        " ".join(map("".join, zip(words[at::2][:4], words[at + 1 :: 2], strict=False)))
        for at in range(300)
    ]
    scores = []
    for gentle in (False, True):
        follows(wrong, gentle=gentle)
        scores.append(crfseg.evaluate(sample_corpus, tmp_path / "m").f1)
    assert scores[0] + 0.02 < scores[1]
    assert (load_model(tmp_path / "m").transitions == load_model(tiny_model).transitions).all()
