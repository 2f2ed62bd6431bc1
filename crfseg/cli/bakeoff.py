"""bin/score and bin/mwseg, which take the arguments of the Bakeoff's scripts."""

import click

from crfseg.cli import Commands
from crfseg.cli.options import encoding_option
from crfseg.cli.reports import warn
from crfseg.corpus.files import read_lines
from crfseg.evaluation.bakeoff import maximum_match, summarize
from crfseg.scoring.sentences import read_words
from crfseg.support.atomic import atomic_text


class Scripts(Commands):
    """A group that fails in one line, like `crfseg`, but holds its own commands."""

    get_command = click.Group.get_command


scripts = Scripts(context_settings={"help_option_names": ["-h", "--help"]})


@scripts.command()
@click.argument("wordlist")
@click.argument("gold")
@click.argument("system")
@encoding_option
def score(wordlist: str, gold: str, system: str, encoding: str | None) -> None:
    """Print the Bakeoff scorer's summary of SYSTEM against GOLD."""
    summary = summarize(wordlist, gold, system, encoding=encoding)
    warn(summary.score, system)
    click.echo(summary)


@scripts.command()
@click.argument("wordlist")
@click.argument("text", default="-")
@encoding_option
def mwseg(wordlist: str, text: str, encoding: str | None) -> None:
    """Segment TEXT, or standard input, by forward maximum matching. The output is UTF-8."""
    sentences = maximum_match(read_words(wordlist, encoding), read_lines(text, encoding))
    with atomic_text("-") as output:
        output.writelines(" ".join(words) + "\n" for words in sentences)
