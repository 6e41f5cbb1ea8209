"""From Java to numbers and back."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realfix_model.generate.edits import edits_between, replaced
from realfix_model.generate.language import END, RESERVED, Language, Question
from realfix_model.generate.learning.cases import Case
from realfix_model.generate.learning.examples import example_of, learnable
from realfix_model.generate.learning.published import respelled
from realfix_model.generate.tokens import text_tokens

SYNTAX = "( ) { } ; , . = + - == != ! ? : if else return int void null new 0 1 size"
LANGUAGE = Language([*RESERVED, *SYNTAX.split()])

NAMES = st.sampled_from(["a", "count", "größe", "VAR_2", "Box", "size", "0", "17", '"a b"', "'c'", "2.5f"])
STATEMENTS = st.builds(
    str.format,
    st.sampled_from(["x = {} + {};", "if ({} == {}) return null;", "x.put({}, {});", "x(new Box({}), {});"]),
    NAMES,
    NAMES,
)


def method(statements):
    return f"int f(int a) {{ {' '.join(statements)} }}"


def words(text, task="small"):
    question = Question(task, text_tokens(text))
    return " ".join(LANGUAGE.words[n] for n in LANGUAGE.input(question, LANGUAGE.abstraction(question))[1:-1])


def test_names_and_literals_become_placeholders_and_idioms_stay():
    text = '@Override int total(Box box) { /* all */ return box.size() + box.weigh("kg", 0, 7); }'
    assert words(text) == (
        "int METHOD_1 ( TYPE_1 VAR_1 ) { return VAR_1 . size ( )"
        " + VAR_1 . METHOD_2 ( STRING_1 , 0 , INT_1 ) ; }"
    )


@given(st.lists(STATEMENTS, min_size=2, max_size=4), st.integers(0, 99))
def test_an_answer_comes_back_with_its_names(statements, seed):
    changed = random.Random(seed).sample(statements, len(statements) - 1)
    question, after = Question("small", text_tokens(method(statements))), text_tokens(method(changed))
    abstraction = LANGUAGE.abstraction(question)
    answer = LANGUAGE.answer(
        LANGUAGE.input(question, abstraction), LANGUAGE.output(question, after, abstraction)
    )
    assert [abstraction.restore(LANGUAGE.words[n]) for n in answer] == [token.text for token in after]


@given(*[st.lists(st.sampled_from("ab;{"), max_size=12)] * 2, st.integers(1, 4))
def test_edits_turn_the_old_tokens_into_the_new(old, new, gap):
    edits = edits_between(old, new, gap)
    assert (
        replaced(old, [(edit.start, edit.end, new[edit.new_start : edit.new_end]) for edit in edits]) == new
    )


@given(st.lists(st.integers(0, len(LANGUAGE.words) + 20), max_size=8))
def test_any_output_is_an_answer_of_words_or_none(output):
    example = example_of(Case("small", "int f() { return 0; }", "int f() { return 1; }", "p"), LANGUAGE)
    answer = LANGUAGE.answer(example.input, [*output, END]) or []
    assert not any(LANGUAGE.words[number].startswith("<") for number in answer)


def test_an_answer_with_a_name_that_the_input_lacks_cannot_be_written():
    assert not example_of(
        Case("small", "int f() { return a; }", "int f() { return b; }", "p"), LANGUAGE
    ).output


def test_a_variants_answer_is_the_same_edit_to_the_variant():
    before = "int f(int a) { g(0); if (a == 1) return a; else return 1; }"
    example = example_of(Case("small", before, before.replace("g(0)", "g(1)"), "p"), LANGUAGE, True)
    assert example.variants
    for variant, output in example.variants:
        assert variant != example.input
        assert [LANGUAGE.words[number] for number in output[2:]] == ["1", "<end>"]


def test_training_loses_whatever_a_test_starts_from_or_ends_with():
    def example(before, after):
        return example_of(Case("small", method([before]), method([after]), "p"), LANGUAGE)

    test = example("g(x); return y;", "return y;")
    same, reversal = example("h(p); return q;", "h(p);"), example("return z;", "return 0;")
    other = example("return z + 1;", "return z;")
    assert learnable([same, reversal, other, other], [test]) == [other]


@pytest.mark.parametrize(
    ("published", "plain"),
    [
        (
            "if ( ( ( VAR_1 ) != null ) && ( ! ( VAR_2 ) ) ) f ( ) ;",
            "if ( VAR_1 != null && ! VAR_2 ) f ( ) ;",
        ),
        ("a = ( ( b - c ) - ( d - e ) ) * 2 ;", "a = ( b - c - ( d - e ) ) * 2 ;"),
        ("( ( ( TYPE_1 ) ( a ) ) ) . f ( ( b + c ) ) ;", "( ( TYPE_1 ) a ) . f ( b + c ) ;"),
        ("java.lang.System.out.println ( VAR_1 class ) ;", "System.out.println ( VAR_1 . class ) ;"),
        ("f ( a - > ( ! ( b || c ) ) , TYPE_1 : : g ) ;", "f ( a -> ! ( b || c ) , TYPE_1 :: g ) ;"),
    ],
)
def test_published_pairs_lose_only_needless_brackets_and_packages(published, plain):
    assert respelled(f"void m ( ) {{ {published} }}") == f"void m ( ) {{ {plain} }}"
