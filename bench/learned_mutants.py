"""Do the generator's mutants find survivors that the probe's simple ones miss?

    python bench/learned_mutants.py MODULE... --jars JAR... > survivors.jsonl

A MODULE is a folder of a git clone, with `src/main/java` and `src/test/java`. A case is a method that is
still as a fix left it. Its mutants run against the test class that is named after its class. This runs the
projects' code. Each line of output is a case, with the diffs of its survivors for a reader to judge.
"""

import json
import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing, suppress
from math import inf
from pathlib import Path
from shutil import rmtree
from typing import Any

from realfix.changes.repository import Repository
from realfix.changes.splicing import with_member
from realfix.probe.build import Fork
from realfix.probe.helpers import Compiler, default_java
from realfix.probe.hosts import Host
from realfix.probe.learned import Mutator, learned_mutants
from realfix.probe.mutants import mutants_of
from realfix.probe.processes import Monitor, Processes
from realfix.probe.results import Case, Outcome, Run
from realfix.probe.settings import ProbeSettings
from realfix.suggest.mutating import mutator_for
from realfix.suggest.patches import hunks
from realfix_model.generate.tasks import TooLong, fix_task
from realfix_model.java.members import JavaFile
from realfix_model.java.pairing import FilePair, MemberChange, changed_members
from realfix_model.java.source import decode

FIXES = r"fix|bug|correct|wrong|error|issue|handle|exception|NPE|IO-[0-9]|OPENNLP-[0-9]"
# A mutant must not get at the machine's files, and tests that wait are slow and unsteady.
UNSAFE = re.compile(rb"java\.(?:io\.File|nio\.file|net)\b|\bsleep|\bTimeout\b")
MOST_CHANGED_MEMBERS, CASES_A_CLASS, TIMEOUT = 3, 3, 8


class Module:
    def __init__(self, folder: Path, jars: list[Path], processes: Processes, compiler: Compiler) -> None:
        self.folder, self.processes, self.compiler = folder, processes, compiler
        self.mutated, self.built = (processes.folder / folder.name / name for name in ("mutated", "built"))
        self.classpath = [self.mutated, self.built, *folder.glob("src/*/resources"), *jars]
        self.built.mkdir(parents=True)
        for part in ("main", "test"):  # without the files that need other libraries
            files = dict.fromkeys(sorted(folder.glob(f"src/{part}/java/**/[A-Z]*.java")), self.built)
            while errors := compiler.compile(files, self.classpath)[1]:
                for file in {file for file, _, _ in errors}:
                    del files[file]

    def test_of(self, file: Path) -> str | None:
        name = file.relative_to(self.folder / "src/main/java").with_suffix("").as_posix()
        for test in (f"{name}Test", f"{name}TestCase"):
            if (self.built / f"{test}.class").exists():
                sources = file.read_bytes() + (self.folder / f"src/test/java/{test}.java").read_bytes()
                return None if UNSAFE.search(sources) else test.replace("/", ".")
        return None

    def host(self, test: str) -> Host:
        arguments = ["-ea", "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
        fork = Fork(self.compiler.java, arguments, self.folder, {}, {}, self.classpath, [], [Case(test, "")])
        return Host(fork, self.processes, self.compiler, self.processes.folder / "host")

    def run(self, host: Host, file: Path, data: bytes) -> Run | None:
        """`None` if it does not compile."""
        rmtree(self.mutated, ignore_errors=True)
        self.mutated.mkdir()
        (source := self.processes.folder / file.name).write_bytes(data)
        if self.compiler.compile({source: self.mutated}, self.classpath)[1]:
            return None
        host.run(run := Run(), TIMEOUT, to_the_end=False)
        return run


def fixes_in(repository: Repository, file: Path) -> Iterator[MemberChange]:
    """Each as a change from the present file with the buggy method in it."""
    path, now = file.relative_to(repository.root).as_posix(), JavaFile(decode(file.read_bytes()))
    unclaimed = {member.tree.hash: member for member in now.members if member.kind == "method"}
    log = repository.text("log", "--follow", "--name-only", "--format=%H %s", "-z", "--", path)
    for commit, subject, name in re.findall(r"(\w{40}) ([^\0]*)\0\n([^\0]*)", log):
        if not re.search(FIXES, subject, re.IGNORECASE):
            continue
        old, new = (JavaFile(decode(repository.file_at(at, name) or b"")) for at in (f"{commit}^", commit))
        changes = changed_members([FilePair(path, old, new)])
        for change in changes if len(changes) <= MOST_CHANGED_MEMBERS else ():
            if change.before and change.after and (member := unclaimed.pop(change.after.tree.hash, None)):
                buggy = JavaFile(with_member(member, change.before.text))
                with suppress(TooLong):
                    fix_task(member)
                    yield from changed_members([FilePair(path, buggy, now)])[:1]


def measure(module: Module, host: Host, file: Path, fix: MemberChange, mutator: Mutator) -> dict[str, Any]:
    path, (old, new) = fix.file.path, (side.source.data for side in fix.file.sides)
    base = module.run(host, file, new)
    if not (base and base.completed and base.having(Outcome.PASSED)) or base.having(Outcome.FAILED):
        return {}
    simple = [mutant.text for mutant in mutants_of([fix], {path: old}, {path: new})][
        : ProbeSettings().mutants
    ]
    learned = [mutant.text for mutant in learned_mutants(fix, new, mutator)]
    case: dict[str, Any] = {"path": path, "name": fix.member.qualified_name, "text": fix.member.text}
    case["fix"] = decode(b"".join(hunks(old, new, 0)))
    for kind, mutants in (("old", [old]), ("simple", simple), ("learned", learned)):
        runs = {data: run for data in mutants if (run := module.run(host, file, data))}
        survivors = [data for data, run in runs.items() if run.completed and run.outcomes == base.outcomes]
        diffs = [decode(b"".join(hunks(new, data, 0))) for data in survivors]
        case[kind] = {"made": len(mutants), "compiled": len(runs), "survivors": diffs}
    return case


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="+", type=Path)
    parser.add_argument("--jars", nargs="+", type=Path, required=True, help="JUnit's, and the projects'")
    options = parser.parse_args()
    with closing(Processes(inf, Monitor())) as processes, mutator_for(ProbeSettings(learned=True)) as mutator:
        assert mutator
        compiler = Compiler(processes, default_java() or sys.exit("java is not on the PATH"), timeout=600)
        for folder in options.modules:
            module = Module(folder.resolve(), options.jars, processes, compiler)
            repository = Repository(module.folder)
            for file in sorted(module.folder.glob("src/main/java/**/*.java")):
                if test := module.test_of(file):
                    with closing(module.host(test)) as host:
                        for fix in list(fixes_in(repository, file))[:CASES_A_CLASS]:
                            if case := measure(module, host, file, fix, mutator):
                                print(json.dumps(case), flush=True)


if __name__ == "__main__":
    main()
