"""Talks to the programs in `jvm/`: lines of URL-encoded words each way, until `done`."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from urllib.parse import quote, unquote_plus

from realfix.probe.processes import POLL_SECONDS, Processes

SOURCES = Path(__file__).parent / "jvm"
_MARK = b"@realfix "  # a test's own child process may write to the same pipe


class Unfaithful(Exception):
    """The build does something that the warm JVMs would not repeat. The message says what."""


class Silent(Exception):
    """A helper ended, or ran out of time, before it had answered."""


class Helper:
    def __init__(
        self, processes: Processes, command: Sequence[str], folder: Path, variables: Mapping[str, str]
    ) -> None:
        self._processes = processes
        self._process = processes.start(command, folder, variables)
        self._answers: SimpleQueue[list[str] | None] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def ask(self, request: Iterable[Sequence[object]], timeout: float) -> Iterator[list[str]]:
        limit = time.monotonic() + timeout
        text = "".join(
            " ".join(quote(str(word), errors="replace") for word in line) + "\n" for line in request
        )
        assert self._process.stdin
        try:
            self._process.stdin.write(text.encode())
            self._process.stdin.flush()
        except (OSError, ValueError) as error:
            raise Silent("ended its JVM") from error
        while time.monotonic() < limit:
            self._processes.check()
            try:
                answer = self._answers.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            if answer is None:
                raise Silent("ended its JVM")
            if answer == ["done"]:
                return
            yield answer
        raise Silent(f"did not finish in {timeout:.0f} seconds")

    def close(self) -> None:
        self._processes.end(self._process)

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                if answer := line.partition(_MARK)[2].rstrip(b"\r\n"):
                    self._answers.put([*map(unquote_plus, answer.decode(errors="replace").split(" "))])
        self._answers.put(None)


class Compiler:
    """Starts at once, so that it warms up while the build tool runs."""

    def __init__(self, processes: Processes, java: str, timeout: float) -> None:
        self.java = java
        self._timeout = timeout
        command = [java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", str(SOURCES / "Compiler.java")]
        self._helper = Helper(processes, command, processes.folder, {})

    def compile(
        self, sources: Mapping[Path, Path], classpath: Iterable[Path], options: Sequence[str] = ()
    ) -> tuple[list[tuple[Path, Path]], list[tuple[Path, int, str]]]:
        """Compiles each source into its folder. Gives each source with each class written, and the errors."""
        search = ["-classpath", os.pathsep.join(map(str, classpath)), "-sourcepath", "", "-implicit:none"]
        request: list[Sequence[object]] = [["option", "-proc:none", "-Xmaxerrs", "1000", *search, *options]]
        request += [["source", source, folder] for source, folder in sources.items()]
        try:
            answers = list(self._helper.ask([*request, ["compile"]], self._timeout)) if sources else []
        except Silent as error:
            raise Unfaithful("the JDK's compiler could not be kept running") from error
        return (
            [(Path(words[0]), Path(words[1])) for kind, *words in answers if kind == "wrote"],
            [(Path(words[0]), int(words[1]), words[2]) for kind, *words in answers if kind == "error"],
        )

    def close(self) -> None:
        self._helper.close()


def default_java() -> str | None:
    home = os.environ.get("JAVA_HOME")
    return shutil.which("java", path=str(Path(home) / "bin") if home else None)
