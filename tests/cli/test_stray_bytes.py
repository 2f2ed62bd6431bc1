import pytest

LINES = "".join(f"我们第{number}次去青禾农场学习，今天天气很好。\n" for number in range(400))


@pytest.mark.parametrize(
    "command",
    [
        ["keywords"],
        ["adapt", "-o"],
        ["teach", "--teacher", "default", "--epochs", "1", "-o"],
        ["learn", "--kinds", "pmi", "-o"],
    ],
    ids=lambda command: command[0],
)
def test_every_reader_of_raw_text_gets_past_stray_bytes(cli, tmp_path, command):
    novel = tmp_path / "novel.txt"
    novel.write_bytes(LINES.encode("gbk") + b"\xff\n")
    arguments = [*command, *[tmp_path / "out"] * (command[-1] == "-o"), novel]
    refusal = cli(*arguments).stderr
    assert "line 401: not valid GB18030" in refusal
    assert "--encoding-errors" in refusal
    result = cli(*arguments, "--encoding-errors", "replace")
    assert result.exit_code == 0
    assert "not GB18030 in 1 place" in result.stderr
