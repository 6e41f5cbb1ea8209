"""The static import that a suggested JUnit assertion needs."""

import re

from realfix.findings.analysis.syntax import find, label
from realfix_model.java.members import JavaFile, Member

_OF_JUNIT = re.compile(r"assert(?:True|False|(?:Not)?(?:Null|Same|Equals)|ArrayEquals|Throws|InstanceOf)")
_HOMES = {"org.junit.jupiter.": "org.junit.jupiter.api.Assertions", "org.junit.": "org.junit.Assert"}
_IMPORT = re.compile(r"^import\s+(static\s+)?([\w.*]+)\s*;.*\n", re.MULTILINE)


def with_imports(text: str, test: Member, before: JavaFile) -> str:
    """`text` is the file that was `before`, and now holds `test`."""
    imports = list(_IMPORT.finditer(text))
    names = [found[2] for found in imports]
    home = next((home for prefix, home in _HOMES.items() if any(n.startswith(prefix) for n in names)), None)
    if not home or any(name.endswith(("Assert.*", "Assertions.*")) and "junit" in name for name in names):
        return text
    calls = {label(call, "name") for call in find(test.tree, "method_invocation") if not call.child("object")}
    # A name that the file already uses is imported, declared or inherited.
    for name in sorted(filter(_OF_JUNIT.fullmatch, calls), reverse=True):
        if not re.search(rf"(?<![\w.]){name}\s*\(|\.{name}\s*;", before.source.text):
            static = [found for found in imports if found[1]]
            later = (found.start() for found in static if found[2] > f"{home}.{name}")
            place = next(later, (static or imports)[-1].end())
            text = f"{text[:place]}import static {home}.{name};\n{text[place:]}"
    return text
