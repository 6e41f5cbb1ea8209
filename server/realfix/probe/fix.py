"""The change as a probe sees it: production code, tests and build files, each in two versions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import PurePosixPath

from realfix.changes.change import Change, FileChange
from realfix.members import ParsedChange, parse_change
from realfix.probe.checkout import Checkout
from realfix_model.java.source import decode
from realfix_model.progress import silent

_IN_SOURCES = re.compile(r"(?:^|/)(?:src|resources)/")
_BUILD_FILE = re.compile(r"(?:^|/)pom\.xml$|\.gradle(?:\.kts)?$")
_NO_BUILD_READS = re.compile(
    r"\.(?:md|adoc|rst|png|jpe?g|svg|patch|diff|iml)$|^\.(?:github|idea|vscode)/"
    r"|(?:^|/)(?:\.gitignore|\.editorconfig|realfix\.toml|(?:README|LICEN[CS]E|NOTICE|CHANGE\w+)(?:\.txt)?)$"
)
_WORD = re.compile(rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*")
_DECLARED = re.compile(rb"\b(?:class|interface|enum|record)\s+([A-Z][\w$]*)")
_SUPERTYPES = re.compile(rb"\b(?:class|interface|enum|record)\s[^{;]*?\b(?:extends|implements)\b([^{;]*)")
_PACKAGE = re.compile(rb"^(?:\xef\xbb\xbf)?\s*package\s+([^\s;]+)\s*;", re.MULTILINE)


class Fix:
    def __init__(self, checkout: Checkout, is_test: Callable[[str], bool]) -> None:
        self.is_test = is_test
        self.checkout = checkout
        self.code: list[str] = []
        self.tests: list[str] = []
        self.build: list[str] = []
        self.left_out: list[str] = []
        for path in checkout.old:
            if _BUILD_FILE.search(path):
                self.build.append(path)
            elif is_test(path):
                self.tests.append(path)
            elif path.endswith(".java") or _IN_SOURCES.search(path):
                self.code.append(path)
            elif not _NO_BUILD_READS.search(path):
                self.build.append(path)

    @property
    def paths(self) -> list[str]:
        return self.code + self.tests + self.build

    @property
    def is_only_java(self) -> bool:
        return all(path.endswith(".java") for path in self.paths)

    def leave_out(self, paths: list[str]) -> None:
        self.left_out = paths
        for group in (self.code, self.tests, self.build):
            group[:] = [path for path in group if path not in paths]

    def text(self, path: str, *, old: bool = False) -> str | None:
        data = self.checkout.old[path] if old and path in self.checkout.old else self.checkout.read(path)
        return None if data is None else decode(data)

    @cached_property
    def parsed(self) -> ParsedChange:
        java = [path for path in self.paths if path.endswith(".java")]
        files = [FileChange(path, path, self.text(path, old=True), self.text(path)) for path in java]
        return parse_change(Change(files), silent, self.is_test)

    @cached_property
    def sources(self) -> dict[str, bytes]:
        """Every Java file of either version, with both its texts, for searching."""
        checkout = self.checkout
        paths = sorted(path for path in {*checkout.paths, *checkout.old} if path.endswith(".java"))
        return {
            path: b"\n".join([checkout.read(path) or b"", checkout.old.get(path) or b""]) for path in paths
        }

    def class_of(self, path: str) -> str:
        """The name of a Java file's class, with its package, as in `shop.Basket`."""
        package = _PACKAGE.search(self.sources[path])
        return ".".join([*([decode(package[1])] if package else []), PurePosixPath(path).stem])

    @cached_property
    def dependants(self) -> set[str]:
        """The changed Java files, and all that name them, directly or through others."""
        return self._reaching(())

    @cached_property
    def unrelated_tests(self) -> list[str]:
        """Test files that the change cannot reach, unless by reflection."""
        if not self.is_only_java:
            return []
        # A test may know only the interface of the class that was changed.
        changed = [path for path in self.dependants if not self.is_test(path)]
        headers = b" ".join(header for path in changed for header in _SUPERTYPES.findall(self.sources[path]))
        own_types = {PurePosixPath(path).stem.encode() for path in self.sources}
        related = self._reaching(own_types.intersection(_WORD.findall(headers)))
        return [path for path in self.sources if self.is_test(path) and path not in related]

    @cached_property
    def _named_in(self) -> dict[bytes, list[str]]:
        named_in = defaultdict(list)
        for path, source in self.sources.items():
            for word in set(_WORD.findall(source)):
                named_in[word].append(path)
        return named_in

    def _names_in(self, path: str) -> set[bytes]:
        """The types that other files can name without naming another first."""
        source = self.sources[path]
        top_level = (
            found for line in source.split(b"\n") if line[:1].isalpha() for found in _DECLARED.findall(line)
        )
        return {PurePosixPath(path).stem.encode(), *top_level}

    def _reaching(self, names: Iterable[bytes]) -> set[str]:
        reached: set[str] = set()
        waiting = [path for path in self.paths if path in self.sources]
        waiting += [path for name in names for path in self._named_in[name]]
        while waiting:
            if (path := waiting.pop()) not in reached:
                reached.add(path)
                waiting += [user for name in self._names_in(path) for user in self._named_in[name]]
        return reached
