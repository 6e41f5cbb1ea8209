"""The entry point, and the one boundary where an error becomes a line and an exit code."""

import gc
import io
import os
import sys
from argparse import REMAINDER, ArgumentParser, RawDescriptionHelpFormatter
from importlib import import_module
from typing import NoReturn

from realfix_model.errors import RealfixError

# Each is the module of its name, with `add_arguments` and `run`, and is imported only when it is called.
_COMMANDS = {
    "check": "Assess what is staged, the working tree, a range of commits, or patches",
    "log": "Assess each non-merge commit",
    "score": "Print the risk of each corpus record",
    "probe": "Check what is staged, then run the tests and report what they establish",
    "suggest": "Suggest other fixes, mutants or assertions for a method",
    "demo": "Check a sample fix in a temporary repository",
    "serve": "Run the language server on standard input and output",
    "hook": "Add realfix to git's pre-commit hook, or take it out",
    "verdict": "Record that a fix was right or wrong, for training",
    "mine": "Collect what the generator learns from repositories",
    "train": "Build a model folder from labelled patches",
    "evaluate": "Measure the model",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RealfixError(f"{message} (see `{self.prog} --help`)")


def run() -> NoReturn:
    # Imports and syntax trees make many objects and little garbage.
    gc.set_threshold(200_000)
    # Nothing here gives numpy a matrix worth a pool of threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 2
    except KeyboardInterrupt:
        status = 130
    except Exception as error:
        if os.environ.get("REALFIX_TRACEBACK"):
            raise
        from realfix.formats.text import printable

        print(f"realfix: {printable(_cause(error))}", file=sys.stderr)
        status = 2
    # Collecting garbage on the way out would take a tenth of a whole check.
    gc.freeze()
    sys.exit(status)


def _dispatch(arguments: list[str]) -> int:
    parser = _Parser(
        prog="realfix",
        description="Tells whether a Java fix is real or only turns the tests green.",
        epilog="commands:\n" + "\n".join(f"  {name:<10}{job}" for name, job in _COMMANDS.items()),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version")
    parser.add_argument("-C", dest="directory", default=".", metavar="FOLDER", help="run as if started there")
    parser.add_argument("command", nargs="?", choices=_COMMANDS, metavar="COMMAND")
    parser.add_argument("rest", nargs=REMAINDER, metavar="...", help="see `realfix COMMAND --help`")
    chosen = parser.parse_args(arguments)
    if chosen.version:
        from importlib.metadata import version

        print(f"realfix {version('realfix')}")
        return 0
    if not chosen.command:
        parser.error("name a command")
    os.chdir(chosen.directory)
    command = import_module(f"realfix.cli.{chosen.command}")
    parser = _Parser(prog=f"realfix {chosen.command}", description=f"{_COMMANDS[chosen.command]}.")
    command.add_arguments(parser)
    status: int = command.run(parser.parse_args(chosen.rest))
    return status


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, RealfixError | OSError):
        return str(error)
    return f"internal error: {error!r} (set REALFIX_TRACEBACK=1 for the details)"
