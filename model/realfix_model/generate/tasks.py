"""The four tasks, and how long a method each can take."""

from typing import Literal, get_args

from realfix_model.errors import RealfixError
from realfix_model.generate.tokens import Token, member_tokens
from realfix_model.java.members import Member

Task = Literal["small", "medium", "mutant", "assertion"]
TASKS: tuple[Task, ...] = get_args(Task)

MOST_TOKENS_WHEN_SMALL = 50
MOST_TOKENS = 100
MOST_TOKENS_IN_A_TEST = 160


class TooLong(RealfixError):
    pass


def fix_task(member: Member) -> Task:
    return fix_task_of(len(short_tokens(member)))


def fix_task_of(tokens: int) -> Task:
    return "small" if tokens <= MOST_TOKENS_WHEN_SMALL else "medium"


def short_tokens(member: Member, most: int = MOST_TOKENS) -> list[Token]:
    tokens = member_tokens(member)
    if len(tokens) > most:
        raise TooLong(f"`{member.name}` has {len(tokens):,} tokens, and the generator reads at most {most}")
    return tokens
