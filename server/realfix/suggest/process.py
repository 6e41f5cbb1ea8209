"""The generator in a process of its own, for a server: importing torch holds Python's lock for seconds.

The two exchange a line of JSON each way. The child ends with its input, and so with the server.
"""

import json
import os
import sys
from contextlib import suppress
from dataclasses import asdict
from subprocess import PIPE, Popen

from realfix.suggest.proposing import Proposal, Proposer, Request
from realfix_model.errors import RealfixError


class GeneratorProcess:
    def __init__(self, proposer: Proposer) -> None:
        self.proposer = proposer
        # -P: the current folder may be a repository, whose files must not pass for modules.
        command = [sys.executable, "-P", "-m", __name__, proposer.folder or "", proposer.device]
        self._child = Popen(command, stdin=PIPE, stdout=PIPE)

    @property
    def is_running(self) -> bool:
        return self._child.poll() is None

    def ask(self, request: Request) -> list[Proposal]:
        """Blocks until the answer comes, or until another thread calls `end`."""
        assert self._child.stdin and self._child.stdout
        line = b""
        with suppress(OSError, ValueError):  # its pipes are closed
            self._child.stdin.write(json.dumps(asdict(request)).encode() + b"\n")
            self._child.stdin.flush()
            line = self._child.stdout.readline()
        if not line.endswith(b"\n"):
            self.end()
            raise RealfixError("the generator has stopped; the server's log may say why")
        if isinstance(answer := json.loads(line), str):
            raise RealfixError(answer)
        return [Proposal(*proposal) for proposal in answer]

    def end(self) -> None:
        with suppress(OSError), self._child:  # then closes its pipes, and waits for it
            self._child.kill()


def _serve(proposer: Proposer) -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints goes to the log
    for line in sys.stdin:
        try:
            answer: object = proposer(Request(**json.loads(line)))
        except (RealfixError, OSError) as error:
            answer = str(error)
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    _serve(Proposer(*sys.argv[1:]))
