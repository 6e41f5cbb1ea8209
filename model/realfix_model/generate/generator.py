"""Members in, suggestions out."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from realfix_model.generate.assertions import asserting_methods, context_of
from realfix_model.generate.card import BEAMS_FOR_A_SUGGESTION
from realfix_model.generate.folder import load
from realfix_model.generate.language import Language, Question
from realfix_model.generate.layout import rewritten
from realfix_model.generate.network import PointingT5
from realfix_model.generate.tasks import MOST_TOKENS_IN_A_TEST, fix_task, short_tokens
from realfix_model.generate.tokens import member_tokens, text_tokens
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.snippets import parse_member


class Suggestion(NamedTuple):
    text: str  # the whole member
    probability: float


class Generator:
    def __init__(self, language: Language, network: PointingT5) -> None:
        self._language = language
        self._network = network

    @staticmethod
    def load(folder: Path | None = None, device: str = "cpu") -> "Generator":
        card, network = load(folder, device)
        return Generator(Language(card.words), network)

    def fixes(self, member: Member, count: int = 5) -> list[Suggestion]:
        return list(self._suggestions(member, Question(fix_task(member), short_tokens(member)), count))[
            :count
        ]

    def mutants(self, member: Member, count: int = 5) -> list[Suggestion]:
        return list(self._suggestions(member, Question("mutant", short_tokens(member)), count))[:count]

    def assertions(self, test: Member, subject: JavaFile | None, count: int = 5) -> list[Suggestion]:
        tokens = short_tokens(test, MOST_TOKENS_IN_A_TEST)
        others = [
            other
            for other in asserting_methods(JavaFile(test.source.text))
            if other.member.start != test.start
        ]
        context = [text_tokens(text) for text in context_of(test, others, subject)]
        return list(self._suggestions(test, Question("assertion", tokens, context), count))[:count]

    def _suggestions(self, member: Member, question: Question, count: int) -> Iterator[Suggestion]:
        language = self._language
        abstraction = language.abstraction(question)
        input = language.input(question, abstraction)
        old = [token.text for token in question.tokens]
        names = set(re.findall(r"[\w$]+", member.source.text))
        seen = {tuple(old)}
        for output, probability in self._network.search([input], BEAMS_FOR_A_SUGGESTION * count)[0]:
            restored = [abstraction.restore(language.words[n]) for n in language.answer(input, output) or ()]
            texts = tuple(filter(None, restored))
            if not texts or len(texts) < len(restored) or texts in seen:
                continue
            seen.add(texts)
            if question.task == "assertion" and list(texts[: len(old) - 1]) != old[:-1]:
                continue
            text = rewritten(member, question.tokens, texts)
            if (parsed := parse_member(text)) and _has_only_these_variables(parsed, names):
                yield Suggestion(text, probability)


def _has_only_these_variables(member: Member, names: set[str]) -> bool:
    """The network knows common names such as `result`, but not whether this file has them."""
    return all(
        token.text in names | {"length", "out"} for token in member_tokens(member) if token.kind == "VAR"
    )
