import pytest

from crfseg import CrfsegError
from crfseg.corpus.entities import read_marked_texts
from crfseg.corpus.files import Text


def read(content):
    return [each[1:] for each in read_marked_texts(Text("gold", iter(content.split("|"))))]


@pytest.mark.parametrize(
    "content",
    [
        "李 B-PER|明 I-PER|到 O|沪 B-LOC||",
        "-DOCSTART- -X- O||李\tnr\tB-PER|明\tnr\tE-PER|到\tv\tO|沪\tj\tS-LOC",
        "李 B_PER|明 L_PER|到 O|沪 U_LOC",
        "李明 B-PER|到 O|沪 B-LOC",
        '{"text": "李明到沪", "label": [[3, 4, "LOC"], [0, 2, "PER"], [0, 2, "PER"]]}|',
        '{"text": "李明到沪", "label": {"PER": {"李明": [[0, 1]]}, "LOC": {"沪": [[3, 3]]}}}',
        '{"text": "李明到沪", "entities": [{"start": 0, "end": 2, "type": "PER", "text": "李明"},'
        '{"start": 3, "end": 4, "kind": "LOC"}]}',
    ],
)
def test_every_form_reads_alike(content):
    assert read(content) == [("李明到沪", [(0, 2, "PER"), (3, 4, "LOC")])]


def test_latin_words_are_spaced_and_letters_are_not():
    assert read("New B-X|York E-X||I B-X|B M-X|M E-X|  O") == [
        ("New York", [(0, 8, "X")]),
        ("IBM ", [(0, 3, "X")]),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("到 O|李 I-PER", "line 2: the label I-PER continues no entity"),
        ("李 B-PER|明 E-LOC", "line 2: the label E-LOC continues no entity"),
        ("李 S-PER|明 E-PER", "line 2: the label E-PER continues no entity"),
        ("沪 S-LOC||李 B-PER|明 M-PER|到 O", "line 4: the entity has no E or S"),
        ("李 B-PER|到 O||沪 S-LOC", "line 1: the entity has no E or S"),
        ("李 B|明 E", "line 1: expected a label such as"),
        ("李 B-PER|明", "line 2: expected"),
        ('{"text": "李明", "spans": []}|{"text": "李明"}', "line 2: expected JSON"),
        ('{"text": "李明", "spans": [[0, "2", "X"]]}', "line 1: expected JSON"),
        (r'{"text": "李明", "spans": [[0, 2, "X\n"]]}', "line 1: the type .* cannot be shown"),
        ('{"text": "李明", "spans": [[0, 3, "X"]]}', "line 1: the span from 0 to 3"),
        ('{"text": "李明", "spans": [[0, 2, "X"], [1, 2, "Y"]]}', "line 1: .* overlap"),
        (
            '{"text": "李明", "spans": [{"start": 0, "end": 1, "label": "X", "text": "李明"}]}',
            "line 1: from 0 up to 1 the text has '李', and not '李明'",
        ),
    ],
)
def test_a_fault_is_refused_with_its_line(content, message):
    with pytest.raises(CrfsegError, match=f"gold, {message}"):
        read(content)
