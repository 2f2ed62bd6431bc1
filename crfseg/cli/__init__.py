"""The command line: one thin module per command, imported when it is run."""

import errno
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from crfseg.cli.options import naming_flags
from crfseg.errors import CrfsegError
from crfseg.support.progress import note
from crfseg.version import __version__

COMMANDS = (
    "segment",
    "count",
    "keywords",
    "explain",
    "score",
    "evaluate",
    "compare",
    "info",
    "train",
    "train-tagger",
    "train-entities",
    "extract-features",
    "learn",
    "train-neural",
    "adapt",
    "teach",
    "experiment",
)


class Commands(click.Group):
    """A group that loads its commands on demand, and turns their failures into one line."""

    def main(self, *args: Any, **options: Any) -> Any:
        if sys.stderr is None:  # click would print errors among the results instead
            sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Redirected on Windows, it would have a code page, which may lack Chinese.
            encoding = None if sys.stdout.isatty() else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"crfseg.cli.{cmd_name.replace('-', '_')}").command
        command.short_help = (command.help or "").partition("\n")[0]  # or else click cuts it short
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, args = super().resolve_command(ctx, args)
        for option in command.params if command else ():
            if isinstance(option, click.Option):
                ctx.meta.setdefault("flags", {})[option.name] = max(option.opts, key=len)
        return name, command, args

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with naming_flags(ctx.meta.setdefault("flags", {})), _plain_warnings():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
        except click.UsageError as error:
            error.ctx = None  # without a context, click prints the cause alone
            raise
        except CrfsegError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException("out of memory") from error
        except OverflowError as error:
            raise click.ClickException(f"a number is too large ({error})") from error
        except OSError as error:
            if _is_closed_pipe(error):
                raise BrokenPipeError(errno.EPIPE, "") from error  # on which click ends quietly
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """Show a warning as one line, without Python's file and source."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
        warnings.simplefilter("always", UnicodeWarning)
        yield


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None  # with a name, it is the name that is invalid
    return error.errno == errno.EPIPE


@click.group("crfseg", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="crfseg")
def main() -> None:
    """Segment Chinese text into words, and train and score segmenters."""
    gc.freeze()  # or else the collector goes through all that was imported again at exit
    # Unwinding, rather than dying on the spot, removes the files that were half written.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
