from crfseg.support.terminal import aligned


def test_columns_line_up_by_the_width_on_screen():
    rows = [
        ["中文", "1", "a"],
        ["e\u0301", "100", "b"],
        ["\x1b", "", ""],
        ["much too long", "2", "c"],
    ]
    assert aligned(rows, right={1}, widest=5) == [
        "中文     1  a",
        "e\u0301      100  b",
        "\\x1b",
        "much too long    2  c",
    ]
