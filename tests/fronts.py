"""What the command, the hook and the server each make of one repository, in one form."""

import re
from contextlib import closing
from typing import NamedTuple
from urllib.parse import unquote

from lsprotocol import types

from lsp_client import Editor
from realfix.changes.repository import Repository
from realfix.hook import install
from realfix.report import RISK_RULE

_MEMBER = re.compile(r"^(\S.*):(\d+)  (\S+) .* risk (\d\.\d\d)", re.MULTILINE)
_FINDING = re.compile(r"^(\S.*?):(\d+): \w+ \[([\w-]+)\]", re.MULTILINE)
_SKIPPED = re.compile(r"^skipped (.*?): (.*)", re.MULTILINE)


class Seen(NamedTuple):
    risks: dict  # by path, name and line
    findings: set  # of path, rule and line
    skipped: set  # of path and reason

    @staticmethod
    def of(members, findings, skipped):
        return Seen(
            {(path, name, int(line)): f"{float(risk):.2f}" for path, line, name, risk in members},
            {(path, rule, int(line)) for path, line, rule in findings if rule != RISK_RULE},
            {(path, reason) for path, reason in skipped},
        )


def by_command(repo, *arguments):
    report = repo.check(*arguments)
    return Seen.of(
        [(member["path"], member["line"], member["name"], member["risk"]) for member in report["members"]],
        [(finding["path"], finding["line"], finding["rule"]) for finding in report["findings"]],
        [(skipped["path"], skipped["reason"]) for skipped in report["skipped"]],
    )


def install_hook(repo):
    with closing(Repository(repo.root)) as repository:
        install(repository)


def by_hook(repo, commit=("commit",)):
    """Commits for real. Only a warning may stop that, and each one must."""
    install_hook(repo)
    result = repo.git(*commit, "--allow-empty", "--quiet", "--message=Fix", check=False)
    assert bool(result.returncode) == bool(re.search(r": (warning|error) \[", result.stderr)), result.stderr
    text = re.sub(r"\\x([01]\w)", lambda escape: chr(int(escape[1], 16)), result.stderr)
    return Seen.of(*(pattern.findall(text) for pattern in (_MEMBER, _FINDING, _SKIPPED)))


class SharedServer(Editor):
    """One process for many repositories, since starting it takes longer than all else."""

    async def begin(self):
        await self.start(root_uri=None, initialization_options={"panel": True, "debounceMs": 0})

    async def visit(self, repo, opened=()):
        """`opened` are the saved files that the editor shows."""
        self._move_to(repo)
        for path in opened:
            self.open(_as_shown((repo.root / path).read_bytes()), path)
        await self.lenses(next(iter(opened), "Any.java"))
        overview = self.overviews[-1]
        assert not overview.problems
        latest = {params.uri: params.diagnostics for params in self.published}
        return Seen.of(
            [(fix.path, fix.target.line, fix.target.name, fix.risk) for fix in overview.fixes if fix.band],
            [
                (unquote(uri.removeprefix(f"{repo.root.as_uri()}/")), mark.range.start.line + 1, mark.code)
                for uri, marks in latest.items()
                for mark in marks
            ],
            [(skipped.path, skipped.reason) for skipped in overview.skipped],
        )

    def _move_to(self, repo):
        for uri in self.texts:
            self.client.text_document_did_close(
                types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
            )
        self.texts.clear()
        if repo.root != self.repo.root:
            new, old = ([types.WorkspaceFolder(each.root.as_uri(), "shop")] for each in (repo, self.repo))
            event = types.WorkspaceFoldersChangeEvent(new, old)
            self.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
        self.repo = repo


def _as_shown(data):
    """An editor reads bytes that are not UTF-8 in the user's own encoding."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")
