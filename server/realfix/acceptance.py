"""Comments that accept one finding, with a reason."""

import re


def acceptance_comment(rule: str, reason: str, path: str) -> str:
    """One line, without indentation or line end, to go above the finding's line in the file `path`."""
    words = " ".join("".join(letter if letter.isprintable() else " " for letter in reason).split())
    text = f"realfix: accept {rule} {words}"
    if path.endswith(".xml"):
        return f"<!-- {re.sub('-(?=-)', '- ', text)} -->"
    if path.endswith(".java") or ".gradle" in path:
        # Java reads `\u000a` as a line end even in a comment, and `*/` would close one that is round it.
        return "// " + text.replace("\\u", "\\ u").replace("*/", "* /")
    return f"# {text}"
