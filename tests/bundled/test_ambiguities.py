from crfseg.corpus.files import read_lines
from data.ambiguities.add import FIRST_STAGE, HELD_OUT, runs, runs_of_the_tests


def test_a_run_ignores_spaces_and_brackets():
    assert runs(["甲 [乙丙 丁] 戊己", "太 短"]) == {"甲乙丙丁戊", "乙丙丁戊己"}


def test_no_context_is_repeated_or_shares_five_characters_with_a_test_case():
    contexts = [*read_lines(FIRST_STAGE), *read_lines(HELD_OUT)]
    assert len({line.replace(" ", "") for line in contexts}) == len(contexts) > 1000
    assert not runs(contexts) & runs_of_the_tests()
