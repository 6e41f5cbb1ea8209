import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from io import FileIO

from realfix.cli.options import add_model_options
from realfix.lsp.handlers import create_server
from realfix.lsp.options import Options
from realfix.lsp.wire import Input

# Git sets these for an editor that it starts. They name one repository, and a server has many.
_ONE_REPOSITORY = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default, for clients that always pass it")
    add_model_options(parser)


def run(options: Namespace) -> int:
    for name in _ONE_REPOSITORY:
        os.environ.pop(name, None)
    server = create_server(Options(options.device, options.model))
    gc.freeze()  # what is loaded by now stays, and no collection need look at it
    gc.set_threshold(1_000_000)  # the server collects between assessments, and this is only a backstop
    # The protocol gets standard output to itself: whatever a library prints goes to the log.
    protocol_output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    try:
        server.start_io(Input(FileIO(sys.stdin.fileno(), closefd=False)), protocol_output)
    finally:
        server.projects.close()
    return 0 if server.was_shut_down else 1
