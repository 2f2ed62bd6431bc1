import shutil

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "extract-features corpus -o corpus",
        "extract-features corpus --lexicon words -o words",
        "segment corpus -m model -o model",
        "segment corpus -m model -u words -o words",
        "segment corpus -m model --soft-dict words -o words",
        "segment corpus --corrections words -o words",
        "segment corpus --unwrap -o corpus",
        "segment corpus --stop-words default --stop-words words -o words",
        "teach corpus -m model -o model",
    ],
)
def test_an_output_never_replaces_what_it_was_made_from(
    command, cli, sample_corpus, tiny_model, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample_corpus, "corpus")
    shutil.copy(tiny_model, "model")
    (tmp_path / "words").write_text("学习\n", "utf-8")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "would replace" in cli(*command.split()).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_standard_input_and_output_are_not_one_file(cli):
    result = cli("extract-features", "-", "-o", "-", input="我们 好\n")
    assert [line[:1] for line in result.stdout.splitlines()] == ["B", "E", "S", ""]
