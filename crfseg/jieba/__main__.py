"""jieba's command, as `python -m crfseg.jieba`."""

import click

from crfseg import jieba
from crfseg.corpus.files import read_lines
from crfseg.errors import CrfsegError
from crfseg.support.atomic import atomic_text


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("filename", default="-")
@click.option(
    "-d",
    "--delimiter",
    default=" / ",
    is_flag=False,
    flag_value=" ",
    help="Between words, in place of ' / '. Alone, it is a space.",
)
@click.option(
    "-p", "--pos", is_flag=False, flag_value="_", help="Give each word's tag, after this or _."
)
@click.option("-D", "--dict", "dictionary", help="A general word list, to favour.")
@click.option("-u", "--user-dict", multiple=True, help="A list of user words.")
@click.option("-a", "--cut-all", is_flag=True, help="Give every known word. Not with --pos.")
@click.option("-n", "--no-hmm", is_flag=True, expose_value=False, help="Ignored.")
@click.option("-q", "--quiet", is_flag=True, expose_value=False, help="Ignored.")
@click.version_option(jieba.__version__, "-V", "--version", message="Jieba %(version)s, by crfseg")
def main(
    filename: str,
    delimiter: str,
    pos: str | None,
    dictionary: str | None,
    user_dict: tuple[str, ...],
    cut_all: bool,
) -> None:
    """Cut the lines of a file, or of standard input, into words. The output is UTF-8."""

    def words(line: str) -> list[str]:
        if pos is None:
            return jieba.lcut(line, cut_all)
        return [f"{word}{pos}{tag}" for word, tag in jieba.posseg.lcut(line)]

    try:
        jieba.initialize(dictionary)
        for path in user_dict:
            jieba.load_userdict(path)
        with atomic_text("-") as output:
            for line in read_lines(filename):
                print(delimiter.join(words(line)), file=output, flush=filename == "-")
    except CrfsegError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
