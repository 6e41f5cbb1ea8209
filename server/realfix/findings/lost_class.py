"""disabled-test, where a test class gets a name, a folder or a framework in which the build misses it."""

import re
from collections.abc import Iterator
from itertools import islice

from realfix.findings.analysis.codebase import class_name
from realfix.findings.analysis.edits import Context
from realfix.findings.analysis.syntax import (
    keywords,
)
from realfix.report import Finding, code
from realfix_model.java.pairing import FilePair

RULE = "disabled-test"
_RUN_BY_SUREFIRE = r"Test\w*|\w*(?:Tests?|TestCase)"


def check_file(pair: FilePair, context: Context) -> Iterator[Finding]:
    old_path, old, new = context.old_paths[pair.path], pair.before.source.text, pair.after.source.text
    if "@Test" not in old or "@Test" not in new or not pair.after.members:
        return
    header = pair.after.members[0]
    old_name, name = class_name(old_path), class_name(pair.path)
    renamed = re.fullmatch(_RUN_BY_SUREFIRE, old_name) and not re.fullmatch(_RUN_BY_SUREFIRE, name)
    if renamed and "abstract" not in keywords(header) and _surefire_decides(context, pair.path):
        message = f"Surefire ran {code(old_name)}, but does not look for a class named {code(name)}."
    elif (
        "jupiter.api.Test;" in old
        and "import org.junit.Test;" in new
        and _runs_only_jupiter(context, pair.path)
    ):
        message = "These tests now carry JUnit 4's `@Test`, and the build has no engine that runs it."
    elif "/test/java/" in f"/{old_path}" and not re.search(r"/(?:java|groovy|kotlin)[\w-]*/", pair.path):
        message = f"{code(name)} has left the folders that the build compiles."
    else:
        return
    yield Finding(RULE, "warning", pair.path, header.line, header.line, message)


def _surefire_decides(context: Context, path: str) -> bool:
    """Whether Surefire's default name patterns are all that could find the class."""
    name = class_name(path)
    poms = "\n".join(text for build, text in context.after.build_files(path) if build.endswith("pom.xml"))
    has_own_patterns = re.search(r"(?s)surefire-plugin(?:(?!</plugin>).)*<(?:includes|suiteXmlFiles)>", poms)
    is_integration = "failsafe" in poms and re.search(r"^IT|IT(?:Case)?$", name)
    is_used = any(user != path for user in context.after.mentioning(name, tests=True))
    return bool(poms) and not (has_own_patterns or is_integration or is_used)


def _runs_only_jupiter(context: Context, path: str) -> bool:
    build = "\n".join(text for _, text in context.after.build_files(path))
    has_company = len(list(islice(context.before.mentioning("import org.junit.Test;", tests=True), 3))) == 3
    return "jupiter" in build and "vintage" not in build and not has_company
