"""Assembles the commands, and turns every expected fault into one line and an exit code."""

from __future__ import annotations

import importlib
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, NoReturn, TextIO

import typer

from spanbridge import __version__
from spanbridge.errors import SpanbridgeError, SpanbridgeWarning
from spanbridge.progress import note

COMMANDS = (
    "resolve",
    "score",
    "convert",
    "view",
    "analyze",
    "train",
    "crossval",
    "mine",
    "tables",
    "label",
    "pretrain",
    "lexicon",
)
EXTRA_OF_MODULE = {
    "torch": "train",
    "transformers": "train",
    "accelerate": "train",
    "sklearn": "train",
    "ray": "ray",
}
INTERRUPTED = 130
BROKEN_PIPE = 141


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"spanbridge {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find bridging links in English text: "the door" belongs to "the house".

    \b
    Examples:
      spanbridge resolve notes.txt
      spanbridge resolve corpus/ --to json -o links.jsonl
      spanbridge view links.jsonl -o page.html
    """


def build_app(names: Sequence[str] = COMMANDS) -> typer.Typer:
    """Each name is a module of this package with a function of that name."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in names:
        app.command(name)(getattr(importlib.import_module(f"spanbridge.cli.{name}"), name))
    return app


def run(arguments: Sequence[str]) -> int:
    """Run the command with these arguments and return its exit code."""
    names = [arguments[0]] if arguments and arguments[0] in COMMANDS else COMMANDS
    command = typer.main.get_command(build_app(names))
    with warnings.catch_warnings():
        warnings.simplefilter("always", SpanbridgeWarning)
        warnings.showwarning = _show_warning
        try:
            code = command.main(
                list(arguments) or ["--help"], prog_name="spanbridge", standalone_mode=False
            )
            sys.stdout.flush()
        except SpanbridgeError as error:
            return _fail(str(error), error.exit_code)
        except (KeyboardInterrupt, typer.Abort):
            return _fail("interrupted", INTERRUPTED)
        except BrokenPipeError:
            return BROKEN_PIPE
        except SystemExit as error:
            # Typer turns a closed pipe into the exit code of bad input.
            if isinstance(error.__context__, BrokenPipeError):
                return BROKEN_PIPE
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            return _fail(f"{place}{error.strerror or error}; check the path and the disk", 1)
        except ModuleNotFoundError as error:
            extra = EXTRA_OF_MODULE.get((error.name or "").partition(".")[0])
            if extra is None:
                raise
            return _fail(f'this needs {error.name}; in the clone, run pip install ".[{extra}]"', 1)
        except Exception as error:
            # Typer's usage errors have no public base class.
            if not hasattr(error, "format_message"):
                raise
            return _fail(f"{error.format_message()} (see --help)", getattr(error, "exit_code", 2))
    return code if isinstance(code, int) else 0


def main() -> NoReturn:
    # A polite kill unwinds like Ctrl-C, so partial files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    code = run(sys.argv[1:])
    if code == BROKEN_PIPE:
        # Python flushes standard output again at exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(code)


def _fail(message: str, code: int) -> int:
    note(f"error: {' '.join(message.splitlines())}")
    return code


def _show_warning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: TextIO | None = None,
    line: str | None = None,
) -> None:
    note(f"warning: {message}")
