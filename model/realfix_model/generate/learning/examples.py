"""Cases as numbers: the vocabulary, each case's variants, and what the tests must not share."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from realfix_model.generate.abstraction import Abstraction
from realfix_model.generate.edits import edits_between, replaced
from realfix_model.generate.language import RESERVED, Language, Question, member_of
from realfix_model.generate.learning.cases import PUBLISHED, Case
from realfix_model.generate.tasks import MOST_TOKENS_IN_A_TEST
from realfix_model.generate.tokens import Token, text_tokens
from realfix_model.java.rewrites.variants import variants
from realfix_model.training.contrastive import VARIANTS

_CASES_FOR_THE_VOCABULARY = 40_000
_LEAST_PUBLISHED_USES = 2
_LEAST_PROJECTS = 10
_LEAST_USES = 25


class Example(NamedTuple):
    case: Case
    input: list[int]
    output: list[int]  # empty if the network cannot write the answer
    answer: list[int]  # the member after the edits
    variants: Sequence[tuple[list[int], list[int]]] = ()


def learn_language(cases: Sequence[Case]) -> Language:
    """A name stays a word if it is common across projects, or if the published pairs keep it."""
    uses: Counter[str] = Counter()
    published: Counter[str] = Counter()
    sources = defaultdict(set)
    syntax = set()
    for case in random.Random(0).sample(cases, min(len(cases), _CASES_FOR_THE_VOCABULARY)):
        for text, kind in {token[:2] for token in text_tokens(case.after)}:
            (published if case.source == PUBLISHED else uses)[text] += 1
            sources[text].add(case.source)
            if not kind:
                syntax.add(text)
    common = {
        text for text, count in uses.items() if count >= _LEAST_USES and len(sources[text]) >= _LEAST_PROJECTS
    }
    kept = {text for text, count in published.items() if count >= _LEAST_PUBLISHED_USES}
    return Language([*RESERVED, *sorted((syntax | common | kept) - set(RESERVED))])


def example_of(case: Case, language: Language, with_variants: bool = False) -> Example:
    before, after = text_tokens(case.before), text_tokens(case.after)
    context = [text_tokens(text) for text in case.context]

    def encoded(old: Sequence[Token], new: Sequence[Token]) -> tuple[list[int], list[int], Abstraction]:
        question = Question(case.task, old[:MOST_TOKENS_IN_A_TEST], context)
        abstraction = language.abstraction(question)
        output = language.output(question, new, abstraction) if len(old) <= MOST_TOKENS_IN_A_TEST else []
        return language.input(question, abstraction), output, abstraction

    input, output, abstraction = encoded(before, after)
    others = []
    # Renaming would be lost in the abstraction.
    for text in variants(case.before, VARIANTS, random.Random(0), False) if output and with_variants else ():
        variant = text_tokens(text)
        others.append(encoded(variant, _rewritten_alike(before, after, variant))[:2])
    return Example(
        case, input, output, language.numbers(after, abstraction), [pair for pair in others if pair[1]]
    )


def _rewritten_alike(before: list[Token], after: list[Token], variant: list[Token]) -> list[Token]:
    """The answer for a variant: the same edit made to it, or where the two collide, the original answer."""
    old = [token.text for token in before]
    both = [
        (edit.start, edit.end, new[edit.new_start : edit.new_end])
        for new in (after, variant)
        for edit in edits_between(old, [token.text for token in new])
    ]
    return replaced(before, sorted(both)) or after


def learnable(examples: Iterable[Example], tests: Iterable[Example]) -> list[Example]:
    """Each once, and none that starts from a method that a test starts from or ends with."""
    taken = {_shape(numbers) for test in tests for numbers in (member_of(test.input), test.answer)}
    distinct = {
        (*example.input, *example.output): example
        for example in examples
        if example.output and _shape(member_of(example.input)) not in taken
    }
    return list(distinct.values())


def _shape(numbers: Sequence[int]) -> tuple[int, ...]:
    """The same for two methods whose placeholders are numbered differently."""
    order: dict[int, int] = {}
    return tuple(
        number if number >= len(RESERVED) else -order.setdefault(number, len(order)) for number in numbers
    )
