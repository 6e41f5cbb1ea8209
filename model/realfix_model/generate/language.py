"""What the network reads and writes.

It reads a task's tag, a member's words, and for an assertion some context. It writes edits, since a whole
method would be nearly all copying: two places in the member, the words that go between them, and so on.
"""

from collections.abc import Sequence
from typing import NamedTuple

from realfix_model.generate.abstraction import PLACEHOLDERS, Abstraction
from realfix_model.generate.edits import edits_between, replaced
from realfix_model.generate.tasks import MOST_TOKENS_IN_A_TEST, TASKS, Task
from realfix_model.generate.tokens import Token

PAD, END, UNKNOWN = range(3)
RESERVED = ("<pad>", "<end>", "<unknown>", *(f"<{task}>" for task in TASKS), *PLACEHOLDERS)
MOST_CONTEXT_TOKENS = 48
LONGEST_INPUT = 2 + MOST_TOKENS_IN_A_TEST + 2 * (MOST_CONTEXT_TOKENS + 1)
LONGEST_OUTPUT = 40


class Question(NamedTuple):
    task: Task
    tokens: Sequence[Token]
    context: Sequence[Sequence[Token]] = ()


class Language:
    """A word's number is its place in `words`. The numbers after those point at places in the input."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._numbers = {word: number for number, word in enumerate(words)}

    def abstraction(self, question: Question) -> Abstraction:
        return Abstraction(self._numbers, (token for run in _runs(question) for token in run))

    def numbers(self, tokens: Sequence[Token], abstraction: Abstraction) -> list[int]:
        return [self._numbers.get(abstraction.word(token) or "", UNKNOWN) for token in tokens]

    def input(self, question: Question, abstraction: Abstraction) -> list[int]:
        numbers = [self._numbers[f"<{question.task}>"]]
        for run in _runs(question):
            numbers += [*self.numbers(run, abstraction), END]
        return numbers

    def output(self, question: Question, answer: Sequence[Token], abstraction: Abstraction) -> list[int]:
        """Empty if the network has no way to write the answer."""
        old, new = ([token.text for token in tokens] for tokens in (question.tokens, answer))
        first_place = len(self.words) + 1
        numbers = []
        for edit in edits_between(old, new, least_gap=3):
            written = self.numbers(answer[edit.new_start : edit.new_end], abstraction)
            numbers += [first_place + edit.start, first_place + edit.end, *written]
        return [*numbers, END] if 0 < len(numbers) < LONGEST_OUTPUT and UNKNOWN not in numbers else []

    def answer(self, input: Sequence[int], output: Sequence[int]) -> list[int] | None:
        """The member's numbers after the edits, or None if the output is no list of edits."""
        if END not in output:
            return None
        edits: list[tuple[list[int], list[int]]] = []
        for number in output[: output.index(END)]:
            is_place = number >= len(self.words)
            if is_place and (not edits or len(edits[-1][0]) == 2):
                edits.append(([], []))
            if is_place:
                edits[-1][0].append(number - len(self.words) - 1)
            elif edits and len(edits[-1][0]) == 2 and number >= len(RESERVED) - len(PLACEHOLDERS):
                edits[-1][1].append(number)
            else:
                return None
        if not edits or len(edits[-1][0]) < 2:
            return None
        return replaced(member_of(input), ((start, end, new) for (start, end), new in edits))


def member_of(input: Sequence[int]) -> Sequence[int]:
    return input[1 : input.index(END)]


def _runs(question: Question) -> list[Sequence[Token]]:
    return [question.tokens, *(run[:MOST_CONTEXT_TOKENS] for run in question.context)]
