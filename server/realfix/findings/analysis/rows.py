"""The rows of a parameterized test's table."""

import csv
from collections.abc import Iterator
from contextlib import suppress

from realfix.findings.analysis.flow import results_of
from realfix.findings.analysis.scope import Scope
from realfix.findings.analysis.syntax import annotation_value, annotations, arguments, find, label
from realfix.findings.analysis.terms import NULL, Term, constant
from realfix_model.java.tree import Node

MOST_ROWS = 200
_NUMERIC = ("int", "long", "double", "float", "short", "byte", "Integer", "Long", "Double", "Float")

Row = tuple[Term, ...]


def rows_of(test: Scope) -> list[Row]:
    """Empty where there is no table, or it is not written out in the test's file."""
    rows: list[Row] = []
    for name, annotation in annotations(test.member).items():
        if name == "ValueSource":
            values = [test.term(argument.child("value")) for argument in arguments(annotation)]
            rows += [(value,) for listed in values for value in _elements(listed)]
        elif name == "CsvSource":
            rows += _csv_rows(test, annotation)
        elif name in ("NullSource", "EmptySource", "NullAndEmptySource"):
            rows += [(value,) for word, value in (("Null", NULL), ("Empty", constant(""))) if word in name]
        elif name == "EnumSource" and not annotation_value(annotation, "mode"):
            names = test.term(annotation_value(annotation, "names"))
            rows += [(Term("name", value.name),) for value in names.literals]
        for provider in _providers(test, name, annotation):
            rows += provided_rows(provider)
    return rows if len(rows) <= MOST_ROWS else []


def provided_rows(provider: Scope) -> list[Row]:
    tables = [provider.term(result.children[0]) for result in results_of(provider)]
    tables = [table.parts[0] if table.is_call("stream", "iterator") else table for table in tables]
    rows = [row for table in tables if table.kind == "list" for row in table.parts]
    added = (call for call in find(provider.body, "method_invocation") if label(call, "name") == "add")
    rows = rows or [provider.term(given) for call in added for given in arguments(call)]
    return [_elements(row) for row in rows]


def _elements(term: Term) -> Row:
    return term.parts if term.kind == "list" else (term,)


def _providers(test: Scope, name: str, annotation: Node) -> Iterator[Scope]:
    key = {"MethodSource": "value", "Test": "dataProvider"}.get(name)
    wanted = [text.name for text in test.term(annotation_value(annotation, key)).literals] if key else []
    for source in wanted or ([test.member.name] if name == "MethodSource" else []):
        for member in test.unit.file.members:
            named = member.name == source or (
                "@DataProvider" in member.text and f'"{source}"' in member.text.partition("{")[0]
            )
            if named and member.kind == "method" and member is not test.member:
                yield test.beside(member)


def _csv_rows(test: Scope, annotation: Node) -> Iterator[Row]:
    def setting(key: str) -> list[str]:
        return [str(text.name) for text in test.term(annotation_value(annotation, key)).literals]

    lines = setting("value") + [
        line
        for block in setting("textBlock")
        for line in block.split("\n")
        if not line.lstrip().startswith("#")
    ]
    delimiter = next(iter(setting("delimiter") + setting("delimiterString")), ",")
    quote = next(iter(setting("quoteCharacter")), "'")
    for line in filter(str.strip, lines):
        one_line = line.replace("\n", " ").replace("\r", " ").replace(delimiter, "\x1f").strip(" ")
        cells = next(csv.reader([one_line], delimiter="\x1f", quotechar=quote, skipinitialspace=True))
        texts = [cell.strip(" \t").replace("\x1f", delimiter) for cell in cells]
        yield tuple(map(_converted, texts, test.member.parameter_types))


def _converted(text: str, kind: str) -> Term:
    if kind in _NUMERIC:
        with suppress(ValueError):
            return constant(int(text) if text.lstrip("-").isdigit() else float(text))
    return constant(text.lower() == "true") if kind.lower() == "boolean" else constant(text)
