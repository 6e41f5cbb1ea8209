"""The seven rewrites and renaming, from text to text."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

from realfix_model.java.rewrites.branches import conditional_to_if, if_to_conditional, reverse_if_else
from realfix_model.java.rewrites.code import Code, Replacements, Rewrite
from realfix_model.java.rewrites.loops import continue_to_else, exchange_loops
from realfix_model.java.rewrites.variables import divide_infix, exchange_boolean, rename_locals
from realfix_model.java.snippets import parse_member
from realfix_model.java.syntax import is_misread_sum, lacks_body

REWRITES: dict[str, Rewrite] = {
    "boolean exchange": exchange_boolean,
    "conditional to if": conditional_to_if,
    "if to conditional": if_to_conditional,
    "divided infix": divide_infix,
    "for and while exchange": exchange_loops,
    "continue to else": continue_to_else,
    "reversed if-else": reverse_if_else,
}
_MOST_STEPS = 3
_TRIES_A_VARIANT = 3


class Spelling:
    """One spelling of a member, and those that lie one rewrite away."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._places: dict[Rewrite, list[Replacements]] = {}

    def places(self, rewrite: Rewrite) -> list[Replacements]:
        if rewrite not in self._places:
            self._places[rewrite] = list(rewrite(self._code))
        return self._places[rewrite]

    def rewritten(self, rewrite: Rewrite, random: Random) -> str | None:
        """At one of the places where it applies."""
        places = self.places(rewrite)
        return self._code.text(self._code.root, random.choice(places)) if places else None

    def renamed(self, random: Random) -> str | None:
        names = rename_locals(self._code, random)
        return self._code.text(self._code.root, names) if names else None


@lru_cache(maxsize=64)
def spelling_of(text: str) -> Spelling | None:
    member = parse_member(text)
    if not member or member.holds_members:
        return None
    if any(lacks_body(node) or is_misread_sum(node) for node in member.tree.walk()):
        return None
    return Spelling(Code(member))


def variants(text: str, count: int, random: Random, rename: bool = True) -> list[str]:
    """Up to `count` other spellings of a member, which differ in more than layout."""
    found = {_without_layout(text): text}
    for _ in range(count * _TRIES_A_VARIANT):
        walk = list(_walk(text, random, rename))
        if not walk or len(found) > count:
            break
        found.setdefault(_without_layout(walk[-1]), walk[-1])
    return list(found.values())[1:]


def _walk(text: str, random: Random, rename: bool) -> Iterator[str]:
    """The text after each of a few random rewrites."""
    steps = random.randint(1, _MOST_STEPS)
    for step in range(1, steps + 1):
        if not (spelling := spelling_of(text)):
            return
        possible = [rewrite for rewrite in REWRITES.values() if spelling.places(rewrite)]
        renames = rename and (not possible or (step == steps and random.random() < 0.5))
        rewritten = spelling.renamed(random) if renames else None
        if not rewritten and possible:
            rewritten = spelling.rewritten(random.choice(possible), random)
        if not rewritten:
            return
        yield (text := rewritten)


def _without_layout(text: str) -> str:
    return "".join(text.split())
