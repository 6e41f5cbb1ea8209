"""The shipped generator, whatever it suggests."""

import shutil

import pytest

from realfix_model.errors import RealfixError
from realfix_model.generate.card import CARD, SHIPPED, WEIGHTS
from realfix_model.generate.generator import Generator
from realfix_model.generate.tasks import TooLong
from realfix_model.generate.tokens import member_tokens
from realfix_model.java.members import JavaFile
from realfix_model.java.snippets import parse_member

SUBJECT = """\
class Zebra {
\t@Deprecated
\tint zigzag(Quagga quagga, int stripes) { // kept
\t\treturn quagga.graze("savannah", stripes) + 4711;
\t}
}"""
TESTS = """\
class ZebraTest {
  @Test
  void zigzags() {
    int stripes = new Zebra().zigzag(null, 3); // kept
  }
}"""


@pytest.fixture(scope="module")
def generator():
    return Generator.load()


def method_of(text):
    return JavaFile(text).members[1]


def words(member):
    return [token.text for token in member_tokens(member)]


@pytest.mark.parametrize("kind", ["fixes", "mutants"])
def test_suggestions_are_distinct_java_with_the_names_and_layout_of_the_method(generator, kind):
    method = method_of(SUBJECT)
    suggestions = getattr(generator, kind)(method, 4)
    assert 1 <= len(suggestions) <= 4
    assert sorted(suggestions, key=lambda suggestion: -suggestion.probability) == suggestions
    versions = [method, *(parse_member(suggestion.text) for suggestion in suggestions)]
    assert len({tuple(words(version)) for version in versions}) == len(versions)
    for text, probability in suggestions:
        assert 0 < probability <= 1
        assert text.startswith("@Deprecated\n\t") and "// kept\n" in text and text.endswith("\n\t}")
        assert not any(placeholder in text for placeholder in ("VAR_", "METHOD_", "TYPE_", "STRING_", "INT_"))


def test_rare_names_do_not_change_what_is_suggested(generator):
    def renamed(text):
        return text.replace("quagga", "okapi").replace("zigzag", "zoom_").replace("savannah", 'é \\" }')

    first, second = (generator.fixes(method_of(text)) for text in (SUBJECT, renamed(SUBJECT)))
    assert [renamed(text) for text, _ in first] == [text for text, _ in second] != []


@pytest.mark.parametrize("subject", [JavaFile(SUBJECT), None])
def test_an_assertion_is_added_at_the_end_and_nothing_else_changes(generator, subject):
    test = method_of(TESTS)
    suggestions = generator.assertions(test, subject)
    assert suggestions
    for text, _ in suggestions:
        assert text.startswith(test.text.removesuffix("}") + "  ") and text.endswith(";\n  }")


def test_a_method_beyond_its_length_is_refused_by_name(generator):
    long = method_of(SUBJECT.replace("return", "stripes++; " * 60 + "return"))
    for suggest in (generator.fixes, generator.mutants, lambda test: generator.assertions(test, None)):
        with pytest.raises(TooLong, match=r"`zigzag` has \d+ tokens"):
            suggest(long)


@pytest.mark.parametrize("name", [CARD, WEIGHTS])
@pytest.mark.parametrize("keep", [0, 100])
def test_a_missing_or_damaged_file_is_named(tmp_path, name, keep):
    file = shutil.copytree(SHIPPED, tmp_path / "generator") / name
    start = file.read_bytes()[:keep]
    file.unlink()
    if start:
        file.write_bytes(start)
    with pytest.raises(RealfixError, match=name):
        Generator.load(file.parent)
