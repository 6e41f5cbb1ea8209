"""deleted-test and rewritten-expectation, where a test's rows or expected output are in a file."""

import re
from collections.abc import Iterator

from realfix.changes.change import FileChange
from realfix.conventions import is_golden_file
from realfix.findings.analysis.edits import Context
from realfix.findings.analysis.reach import changes_only_test_data
from realfix.report import Finding, Related, code

Lines = dict[str, tuple[int, str]]  # by what a line says: its number and its text

# More than this is a file that was generated anew.
_MOST_LINES_GONE = 20


def check_file(file: FileChange, context: Context) -> Iterator[Finding]:
    if file.before is None or file.after is None or not changes_only_test_data(context):
        return
    name = file.path.rpartition("/")[2]
    for path in context.after.mentioning(name, tests=True):
        text = context.after.text(path) or ""
        link = Related(path, text.count("\n", 0, text.find(name)) + 1, "the test")
        if re.search(rf"CsvFileSource\([^)]*\b{re.escape(name)}", text):
            yield from _edited_rows(file.path, _rows(file.before), _rows(file.after), link)
            return
        if is_golden_file(file.path):
            yield from _edited_output(file.path, _lines(file.before), _lines(file.after), link)
            return


def _edited_rows(path: str, old: Lines, new: Lines, link: Related) -> Iterator[Finding]:
    gone, arrived = _without(old, new), _without(new, old)
    # The expected result is mostly the last cell.
    by_input = {_input_of(row): row for row in arrived}
    strong = len(gone) <= _MOST_LINES_GONE
    for row, (_, text) in list(gone.items())[:_MOST_LINES_GONE]:
        if heir := by_input.get(_input_of(row)):
            line, now = arrived[heir]
            message = f"The case {code(text)} is now {code(now)}, and no code has changed."
            yield _finding("rewritten-expectation", strong, path, line, message, link)
        elif len(arrived) < len(gone):
            message = f"The tests no longer run the case {code(text)}."
            yield _finding("deleted-test", strong, path, _gap(row, old, new), message, link)


def _edited_output(path: str, old: Lines, new: Lines, link: Related) -> Iterator[Finding]:
    gone, arrived = _without(old, new), _without(new, old)
    if gone:
        first = next(iter(gone))
        line, now = next(iter(arrived.values()), (_gap(first, old, new), ""))
        fate = f"is now {code(now)}" if now else "is gone"
        message = f"The expected {code(gone[first][1])} {fate}, and no code has changed."
        yield _finding("rewritten-expectation", len(gone) <= _MOST_LINES_GONE, path, line, message, link)


def _lines(text: str) -> Lines:
    """Layout says nothing, and neither do the comments that hold a licence."""
    bare = re.sub(r"(?s)\A\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->|/\*.*?\*/)", _line_ends, text)
    numbered = enumerate(bare.split("\n"), 1)
    return {"".join(line.split()): (number, line) for number, line in numbered if line.strip()}


def _line_ends(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _rows(text: str) -> Lines:
    return {
        re.sub(r"\s*[,;|\t]\s*", ",", line.strip()): (number, line)
        for number, line in _lines(text).values()
        if not line.lstrip().startswith("#")
    }


def _input_of(row: str) -> str:
    return row.rpartition(",")[0] or row


def _without(lines: Lines, others: Lines) -> Lines:
    return {said: line for said, line in lines.items() if said not in others}


def _gap(gone: str, old: Lines, new: Lines) -> int:
    """The line that followed one that is gone, or else the last."""
    later = (new[said][0] for said, (number, _) in old.items() if number > old[gone][0] and said in new)
    return next(later, max((number for number, _ in new.values()), default=1))


def _finding(rule: str, strong: bool, path: str, line: int, message: str, link: Related) -> Finding:
    return Finding(rule, "warning" if strong else "information", path, line, line, message, (link,))
