"""Writes new tokens into a member's text, keeping the layout and the comments round what stays."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from realfix_model.generate.edits import edits_between, replaced
from realfix_model.generate.tokens import Token
from realfix_model.java.members import Member

_NO_SPACE_BEFORE = frozenset({".", ",", ";", ")", "[", "]", "::", "..."})
_NO_SPACE_AFTER = frozenset({".", "(", "[", "!", "~", "::"})
_KEYWORDS = "if for while switch catch try synchronized return throw case assert else"
_TAKES_A_SPACE = frozenset(_KEYWORDS.split())
_ENDS = frozenset({",", ";", ")", "]"})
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
    old_separators = ["", *_separators(old)]
    parts = [gaps[0], texts[0]]
    for place, separator in enumerate(_separators(texts), 1):
        left, right = origins[place - 1], origins[place]
        beside = {
            index: _shifted(gap, unit, depths[place] - old_depths[index])
            for index, gap in _gaps_beside(left, right, gaps, origins, separator).items()
        }
        if left is not None and right == left + 1:
            parts += [beside[right], texts[place]]
            continue
        comments = "".join(gap.rstrip() for gap in beside.values())
        # An old line break stays if it is still of its kind: between statements, or within one.
        breaks = [
            space
            for index, gap in beside.items()
            if "\n" in (space := gap[len(gap.rstrip()) :]) and texts[place] not in _ENDS
            if (old_separators[index] == "\n") == (separator == "\n")
        ]
        if separator == "\n" or "//" in comments:
            separator = f"\n{margin}{unit * depths[place]}" if "\n" in member.text else " "
        elif comments:
            separator = " "
        parts += [comments, breaks[-1] if breaks else separator, texts[place]]
    return "".join(parts)


def _gaps_beside(
    left: int | None, right: int | None, gaps: list[str], origins: list[int | None], separator: str
) -> dict[int, str]:
    """The old gaps after one token and before the next, by the token that each came before.

    Where new tokens split a gap, a comment that ends a line stays, and the rest goes with what follows.
    """
    beside = {}
    if left is not None and left + 1 < len(gaps):
        beside[left + 1] = gap = gaps[left + 1]
        if right is None and left + 1 in origins:
            end_of_line, *lines = gap.split("\n")
            indented = f"\n{lines[-1]}" if lines and separator == "\n" and not lines[-1].strip() else ""
            beside[left + 1] = end_of_line + indented if lines else ""
    if right:
        gap = gaps[right]
        beside[right] = gap[max(0, gap.find("\n")) :] if left is None and right - 1 in origins else gap
    return beside


def _separators(texts: Sequence[str]) -> Iterator[str]:
    """What the usual style puts between each token and the next."""
    parentheses = generics = arrays = 0
    is_prefix = in_label = False
    for before, previous, text in zip(["", *texts], texts, texts[1:], strict=False):
        parentheses += (previous == "(") - (previous == ")")
        in_array = arrays or (previous == "{" and before in ("]", "="))
        arrays += (previous == "{") - (previous == "}") if in_array else 0
        ends_operand = bool(_OPERAND_END.search(previous)) and previous not in _TAKES_A_SPACE
        opens = text == "<" and bool(_TYPE_NAME.fullmatch(previous))
        in_label = previous in ("case", "default") or (in_label and before not in (":", "->"))
        in_brackets = opens or (generics and (text == ">" or previous == "<"))
        is_tight = in_brackets or (in_label and text == ":")
        if is_prefix and text[0] in "+-":
            yield " "  # or the two would be one token
        elif text in _NO_SPACE_BEFORE or previous in _NO_SPACE_AFTER or is_prefix or is_tight:
            yield ""
        elif in_array:
            yield "" if previous == "{" or text == "}" else " "
        elif previous == "}" and text in ("else", "catch", "finally"):
            yield " "
        elif previous in ("{", "}") or text == "}" or (previous == ";" and not parentheses):
            yield "\n"
        else:
            yield (
                "" if text in ("(", "++", "--") and (ends_operand or (previous == ">" and generics)) else " "
            )
        generics = max(0, generics + opens - (previous == ">"))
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
