"""Swaps the classes that a build made for those of another version, without the build tool.

The shortcut has to earn its place: from the new sources it must make the build's classes, byte for byte.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from realfix.probe.build import Fork
from realfix.probe.fix import Fix
from realfix.probe.helpers import Compiler, Unfaithful
from realfix.probe.results import CompileError, one_line

_OTHER_LANGUAGES = (".kt", ".groovy", ".scala", ".aj", "module-info.java")
_FIRST_CLASS_VERSION = 44  # plus the Java release


class Classes:
    def __init__(self, fix: Fix, forks: list[Fork], compiler: Compiler) -> None:
        self._fix = fix
        self._root = fix.checkout.root
        self._compiler = compiler
        entries = [entry for fork in forks for entry in fork.classpath + fork.compile_only]
        self._classpath = list(dict.fromkeys(entries))
        own = [entry for entry in self._classpath if entry.is_relative_to(self._root) and entry.exists()]
        self._require_plain_build(own)
        self._folders = self._class_folders([entry for entry in own if entry.is_dir()])
        packages = {(folder / self._class_name(path)).parent for path, folder in self._folders.items()}
        built = {file: file.read_bytes() for package in packages for file in package.glob("*.class")}
        self._new: dict[str, dict[Path, bytes]] = defaultdict(dict)
        self._replaced: list[str] = []
        self._written: list[Path] = []
        for options in _likely_options(list(built.values())):
            self._options = options
            written, errors = self._compile(self._folders)
            if not errors and all(built.get(file) == file.read_bytes() for _, file in written):
                for source, file in written:
                    self._new[source][file] = built[file]
                return
            for _, file in written:
                file.unlink()
            for file, code in built.items():
                file.write_bytes(code)
        raise Unfaithful("the build makes its classes with more than plain javac")

    def rebuild(self, paths: Iterable[str] | None) -> list[CompileError]:
        """Compiles these files as they now are, or all that the change reaches. The rest are the new ones."""
        replaced = [path for path in (self._folders if paths is None else paths) if path in self._folders]
        for file in self._written:
            file.unlink(missing_ok=True)
        for path in self._replaced:
            for file, code in self._new[path].items():
                file.write_bytes(code)
        for path in replaced:
            for file in self._new[path]:
                file.unlink()
        written, errors = self._compile(replaced)
        self._replaced, self._written = replaced, [file for _, file in written]
        return errors

    def _compile(self, paths: Iterable[str]) -> tuple[list[tuple[str, Path]], list[CompileError]]:
        sources = {self._root / path: self._folders[path] for path in paths if (self._root / path).exists()}
        written, errors = self._compiler.compile(sources, self._classpath, self._options)
        if any(file not in sources for file, _, _ in errors):
            raise Unfaithful(f"javac failed: {one_line(errors[0][2])}")
        return (
            [(self._relative(source), file) for source, file in written],
            [CompileError(self._relative(file), line, one_line(message)) for file, line, message in errors],
        )

    def _relative(self, file: Path) -> str:
        return file.relative_to(self._root).as_posix()

    def _class_name(self, path: str) -> str:
        return self._fix.class_of(path).replace(".", "/")

    def _class_folders(self, folders: list[Path]) -> dict[str, Path]:
        """Where the classes go of each file that the change reaches. Other modules' files have no place."""
        roots = {path: path.removesuffix(f"{self._class_name(path)}.java") for path in self._fix.sources}
        targets: dict[str, set[Path]] = defaultdict(set)
        for path, root in roots.items():
            homes = {folder for folder in folders if (folder / f"{self._class_name(path)}.class").exists()}
            if len(homes) > 1 and path in self._fix.dependants:
                raise Unfaithful(f"several modules have a class {self._fix.class_of(path)}")
            targets[root] |= homes if len(homes) == 1 else set()
        placed = {}
        for path in sorted(self._fix.dependants):
            if len(targets[roots[path]]) == 1:
                (placed[path],) = targets[roots[path]]
            elif targets[roots[path]] or path in self._fix.paths:
                raise Unfaithful(f"no test's class path has one place for {path}")
        return placed

    def _require_plain_build(self, entries: list[Path]) -> None:
        checkout = self._fix.checkout
        if any(path.endswith(_OTHER_LANGUAGES) and "src/" in path for path in checkout.paths):
            raise Unfaithful("the project has Java modules, or sources in another language")
        names = {Path(path).name for path in checkout.paths}
        reached = [Path(path).stem.encode() for path in self._fix.dependants]
        for path in checkout.built_files():
            file = self._root / path
            if file in entries:
                raise Unfaithful(f"the tests use {file.name}, which the build packs")
            if path.endswith(".java") and any(name in file.read_bytes() for name in reached):
                raise Unfaithful(f"the build generates {file.name} from the changed code")
            is_output = any(file.is_relative_to(entry) for entry in entries)
            if is_output and file.suffix != ".class" and file.name not in names:
                raise Unfaithful(f"the build generates {file.name}")


def _likely_options(classes: list[bytes]) -> Iterator[list[str]]:
    """Guesses from the classes themselves, for the comparison of bytes to check."""
    if not classes:
        return
    release = str(int.from_bytes(classes[0][6:8]) - _FIRST_CLASS_VERSION)
    debug = "-g" if any(b"LocalVariableTable" in code for code in classes) else "-g:source,lines"
    # Records, and some constructors, name their parameters unasked.
    named = [["-parameters"], []] if any(b"MethodParameters" in code for code in classes) else [[]]
    for level in (["-source", release, "-target", release], ["--release", release]):
        for parameters in named:
            yield [*level, debug, *parameters]
