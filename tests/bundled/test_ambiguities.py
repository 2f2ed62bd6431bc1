import runpy
from pathlib import Path

from crfseg.corpus.files import read_lines

ADD = runpy.run_path(str(Path(__file__).parents[2] / "data/ambiguities/add.py"))
runs = ADD["runs"]


def test_a_run_ignores_spaces_and_brackets():
    assert runs(["甲 [乙丙 丁] 戊己", "太 短"]) == {"甲乙丙丁戊", "乙丙丁戊己"}


def test_no_context_is_repeated_or_shares_five_characters_with_a_test_case():
    contexts = [*read_lines(ADD["FIRST_STAGE"]), *read_lines(ADD["HELD_OUT"])]
    assert len({line.replace(" ", "") for line in contexts}) == len(contexts) > 1000
    assert not runs(contexts) & ADD["runs_of_the_tests"]()
