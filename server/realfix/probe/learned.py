"""Mutants from the generator, which also takes out statements and changes calls."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from realfix.changes.splicing import Unwritable, spliced, with_member
from realfix.probe.mutants import LEARNED, Mutant
from realfix_model.java.canonical.forms import exact_form
from realfix_model.java.members import JavaFile, Member
from realfix_model.java.pairing import FilePair, MemberChange, changed_members

# Gives texts for a member, the likeliest first, or raises a `RealfixError` that says why it cannot.
Mutator = Callable[[Member, int], list[str]]

_PROPOSED, _KEPT = 20, 5
_DESCRIPTION = "with this variation from the generator"


def learned_mutants(change: MemberChange, data: bytes, mutator: Mutator) -> list[Mutant]:
    """`data` is the member's file."""
    if not (
        change.after and change.after.kind in ("method", "constructor") and change.after.tree.child("body")
    ):
        return []
    return list(islice(_of_the_fix(change, data, mutator(change.after, _PROPOSED)), _KEPT))


def _of_the_fix(change: MemberChange, data: bytes, texts: list[str]) -> Iterator[Mutant]:
    """Those that edit the body on the fix's lines, and are no other spelling of the old code or the new."""
    path, member = change.file.path, change.member
    known = {exact_form(side.tree).hash for side in (change.before, change.after) if side}
    for text in texts:
        file = JavaFile(with_member(member, text))
        for back in changed_members([FilePair(path, file, change.file.after)])[:1]:
            lines = set(back.changed_lines) & set(change.changed_lines)
            if not (lines and back.before and _header(back.before) == _header(member)):
                continue
            if (form := exact_form(back.before.tree).hash) not in known:
                known.add(form)
                with suppress(Unwritable):
                    yield Mutant(
                        path, min(lines), LEARNED, _DESCRIPTION, spliced(data, file.source.text), local=True
                    )


def _header(member: Member) -> list[int]:
    return [part.hash for part in member.tree.children if part.field != "body"]
