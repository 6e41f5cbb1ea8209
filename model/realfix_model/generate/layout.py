"""Writes new tokens into a member's text, keeping the layout and the comments round what stays."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from realfix_model.generate.edits import edits_between, replaced
from realfix_model.generate.tokens import Token
from realfix_model.java.members import Member

_NO_SPACE_BEFORE = frozenset({".", ",", ";", ")", "[", "]", "::", "..."})
_NO_SPACE_AFTER = frozenset({".", "(", "[", "!", "~", "::"})
_KEYWORDS = "if for while switch catch try synchronized return throw case assert else"
_TAKES_A_SPACE = frozenset(_KEYWORDS.split())
_OPERAND_END = re.compile(r"""[\w$)\]"']$""")
_TYPE_NAME = re.compile(r"[A-Z](\w*[a-z]\w*)?")


def rewritten(member: Member, tokens: Sequence[Token], texts: Sequence[str]) -> str:
    """`tokens` are the member's, and `texts` what they become."""
    old = [token.text for token in tokens]
    edits = edits_between(old, texts)
    places: list[int | None] = list(range(len(old)))
    origins = replaced(places, ((e.start, e.end, [None] * (e.new_end - e.new_start)) for e in edits)) or []
    ends = [member.start, *(token.end for token in tokens)]
    gaps = [member.source.between(end, token.start) for end, token in zip(ends, tokens, strict=False)]
    margin, unit = _indentation(member)
    old_depths, depths = _depths(old), _depths(texts)
    parts = [gaps[0], texts[0]]
    unused = set(range(1, len(gaps)))
    for place, separator in enumerate(_separators(texts), 1):
        left, right = origins[place - 1], origins[place]
        if left is not None and right == left + 1:
            gap = _shifted(gaps[right], unit, depths[place] - old_depths[right])
        else:
            beside = sorted(unused & {-1 if left is None else left + 1, right or -1})
            unused -= set(beside)
            line_start = f"\n{margin}{unit * depths[place]}" if "\n" in member.text else " "
            gap = _joint([gaps[index] for index in beside], separator, line_start)
        parts += [gap, texts[place]]
    return "".join(parts)


def _joint(old_gaps: list[str], separator: str, line_start: str) -> str:
    """What goes between two tokens that were not neighbours. `old_gaps` were beside them."""
    comments = "".join(gap.rstrip() for gap in old_gaps)
    if separator == "\n" or "//" in comments:
        return comments + line_start
    return comments + (" " if comments else separator)


def _separators(texts: Sequence[str]) -> Iterator[str]:
    parentheses = generics = 0
    is_prefix = False
    for previous, text in pairwise(texts):
        parentheses += (previous == "(") - (previous == ")")
        ends_operand = bool(_OPERAND_END.search(previous)) and previous not in _TAKES_A_SPACE
        opens = text == "<" and bool(_TYPE_NAME.fullmatch(previous))
        in_brackets = opens or (generics and (text == ">" or previous == "<"))
        if text in _NO_SPACE_BEFORE or previous in _NO_SPACE_AFTER or is_prefix or in_brackets:
            yield ""
        elif previous == "}" and text in ("else", "catch", "finally"):
            yield " "
        elif previous in ("{", "}") or text == "}" or (previous == ";" and not parentheses):
            yield "\n"
        else:
            yield "" if text in ("(", "++", "--") and (ends_operand or previous == ">") else " "
        generics = max(0, generics + opens - (text == ">"))
        is_prefix = text in ("-", "+", "++", "--") and not ends_operand


def _depths(texts: Sequence[str]) -> list[int]:
    inside = accumulate((text == "{") - (text == "}") for text in texts)
    return [depth - (text == "{") for depth, text in zip(inside, texts, strict=True)]


def _indentation(member: Member) -> tuple[str, str]:
    """That of the member, and of one level within it."""
    line = member.source.lines[member.first_line - 1]
    margin = line[: len(line) - len(line.lstrip())]
    body = member.text[member.text.find("{") :]
    inner = re.search(rf"\n{margin}([ \t]+)\S", body)
    return margin, inner[1] if inner else margin or "    "


def _shifted(gap: str, unit: str, levels: int) -> str:
    if levels > 0:
        return re.sub(r"\n(?!\n)", f"\n{unit * levels}", gap)
    return gap.replace(f"\n{unit * -levels}", "\n")
