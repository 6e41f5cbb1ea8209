"""What a file is, by the conventions of Maven, Gradle and Ant."""

import re

SETTINGS_FILE = "realfix.toml"

_SOURCE_SET = re.compile(r"(?:^|/)src/(?:(main)|it|[\w-]*(?:(?<![a-z])test|Test)s?(?![a-z])[\w-]*)/")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|javatests|test-?src)/")
_TEST_NAME = re.compile(r"(?:^|/)(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|[a-z]IT))\.java$")

_TEST_RESOURCE = r"(?i)(?:^|/)src/\w*test/resources/"
_TABLE = rf"{_TEST_RESOURCE}.*\.[ct]sv$"
_GOLDEN_FILE = (
    rf"{_TEST_RESOURCE}.*(?:expected|golden|approved).*\.(?:txt|json|xml|html|ya?ml|[ct]sv|sql|out)$"
)

_GENERATED_FOLDER = re.compile(r"(?:^|/)(?:target|build|src)/(?:\w+/)?generated[\w-]*/")
_GENERATED_NOTICE = re.compile(
    r"""^@(?:[\w.]+\.)?Generated\b | @generated\b | \bDO\ NOT\ EDIT\b(?!\ (?:OR|or)\ ) | \$ANTLR\b
    | ^[^\w\n]* (?:NOTE:\ )? (?:(?:This|The\ following)\ (?:file|class|code)\ (?:is|was)\ )? (?:
        (?i:auto-?generated\ by | auto(?:-|\ |matically\ )generated\ (?:file\b | by\ .*\bdo\ not\ modify))\b
        | (?:(?:Generated | (?<=s\ )(?:auto\w*\ )?generated)\ (?:[Bb]y|from))\b
            .{0,200}\b(?:ANTLR|JavaCC|JFlex|CUP|JAXB|jOOQ|SWIG|OpenAPI|swagger)\b
    )""",
    re.MULTILINE | re.VERBOSE,
)
_FIRST_TYPE = re.compile(r"^(?:\w+ )*(?:class|interface|enum|record) \w", re.MULTILINE)


def is_assessed(path: str) -> bool:
    return path.endswith(".java") or path == SETTINGS_FILE or is_build_file(path) or is_test_data(path)


def is_test_data(path: str) -> bool:
    """Whether it is a table of a test's cases, or a golden file."""
    return bool(re.search(_TABLE, path)) or is_golden_file(path)


def is_golden_file(path: str) -> bool:
    """Whether its name says that it holds the output which a test expects."""
    return bool(re.search(_GOLDEN_FILE, path))


def is_build_file(path: str) -> bool:
    """Whether it tells Maven or Gradle which tests to run. One among a test's resources is only data."""
    name = path.rpartition("/")[2]
    if name == "junit-platform.properties" or (name.startswith("testng") and name.endswith(".xml")):
        return True
    is_script = name in ("pom.xml", "maven.config") or name.endswith((".gradle", ".gradle.kts"))
    return is_script and not re.search(r"(?:^|/)src/(?:it|\w+/(?:resources|projects))", path)


def is_test(path: str) -> bool:
    if source_set := _SOURCE_SET.search(path):
        return not source_set[1]
    return bool(_TEST_FOLDER.search(path) or _TEST_NAME.search(path))


def is_generated(path: str, text: str) -> bool:
    first_type = _FIRST_TYPE.search(text)
    heading = text[: first_type.start()] if first_type else text[:2000]
    return bool(_GENERATED_FOLDER.search(path) or _GENERATED_NOTICE.search(heading))
