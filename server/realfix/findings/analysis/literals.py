"""The values of Java's literals and of the constants that its library names."""

import math
import re

from realfix.findings.analysis.terms import FALSE, NULL, TRUE, Term, constant
from realfix_model.java.tree import Node

INT_MAX, LONG_MAX = 2**31 - 1, 2**63 - 1
LIBRARY_CONSTANTS: dict[str, float | bool] = {
    "Integer.MAX_VALUE": INT_MAX,
    "Integer.MIN_VALUE": -INT_MAX - 1,
    "Long.MAX_VALUE": LONG_MAX,
    "Long.MIN_VALUE": -LONG_MAX - 1,
    "Double.MAX_VALUE": 1.7976931348623157e308,
    "Double.POSITIVE_INFINITY": math.inf,
    "Double.NEGATIVE_INFINITY": -math.inf,
    "Boolean.TRUE": True,
    "Boolean.FALSE": False,
}
_WORDS = {"true": TRUE, "false": FALSE, "null_literal": NULL}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "s": " ", "0": "\0", "\n": ""}
_BASES = {"decimal": 10, "hex": 16, "octal": 8, "binary": 2}


def literal(node: Node) -> Term | None:
    kind, text = node.type, node.label
    if kind in _WORDS:
        return _WORDS[kind]
    if not kind.endswith("_literal"):
        return None
    if kind in ("string_literal", "character_literal"):
        inner = text[4:-3] if text.startswith('"""') else text[1:-1]
        value = re.sub(r"(?s)\\(u+[0-9a-fA-F]{4}|.)", _unescape, inner) if "\\" in inner else inner
        return Term("string", value, type="char" if kind == "character_literal" else "")
    try:
        if kind == "decimal_floating_point_literal":
            return constant(float(text.replace("_", "").rstrip("fFdD")))
        if kind.endswith("_integer_literal"):
            base = _BASES[kind.split("_")[0]]
            number = int(text.replace("_", "").rstrip("lL"), base)
            bits = 64 if text[-1] in "lL" else 32
            if number < 2**bits:
                return constant(number - 2**bits if base != 10 and number >= 2 ** (bits - 1) else number)
    except ValueError:  # the grammar accepts more than Java does
        pass
    return None


def _unescape(found: re.Match[str]) -> str:
    escape = found[1]
    return chr(int(escape[-4:], 16)) if len(escape) > 1 else _ESCAPES.get(escape, escape)
