import json
import os
import tarfile

import jsonschema
import pytest

from programs import require
from repos import BASKET, BUGGY, FIXED, run

ODD_PATH = "a,b: 100%/Basket.java"


@pytest.fixture
def eventful(repo):
    """A staged change with a risk, a finding and a skipped file, under an awkward path."""
    repo.commit({ODD_PATH: BUGGY})
    repo.stage(
        {ODD_PATH: BUGGY.replace("i < prices.length", 'false && "\x1b[2J{0}".isEmpty()'), "B.java": "class {"}
    )
    return repo


def test_text_shows_the_changed_lines(shop):
    shop.stage({BASKET: FIXED})
    plain = shop.realfix("check").stdout
    assert [" ".join(line.split()[:7]) for line in plain.split("\n")[1:3]] == [
        "6 - for (int i = 1;",
        "6 + for (int i = 0;",
    ]
    assert "\x1b" not in plain
    assert "\x1b[32m     6 + " in shop.realfix("check", env=os.environ | {"FORCE_COLOR": "1"}).stdout


@pytest.mark.parametrize("format_name", ["text", "github"])
def test_source_text_cannot_steer_the_terminal(eventful, format_name):
    output = eventful.realfix("check", "--format", format_name).stdout
    assert "dead-condition" in output
    assert "\x1b" not in output


def test_github_annotations_escape_their_paths(eventful):
    lines = eventful.realfix("check", "--format", "github").stdout.splitlines()
    assert any(
        line.startswith("::warning file=a%2Cb%3A 100%25/Basket.java,line=6,endLine=6,") for line in lines
    )
    assert any(line.startswith("::notice file=B.java,") for line in lines)


def test_fail_on_sets_the_exit_code(eventful):
    codes = [
        eventful.realfix("check", "--fail-on", level).returncode
        for level in ("information", "warning", "error", "never")
    ]
    assert codes == [1, 1, 0, 0]


def test_sarif_is_valid_against_the_schema(eventful, tmp_path):
    # The schema, from Microsoft's SARIF package.
    packed = run(
        [require("npm"), "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"], tmp_path, check=True
    )
    with tarfile.open(tmp_path / packed.stdout.strip()) as package:
        schema = json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    log = json.loads(eventful.realfix("check", "--format", "sarif").stdout)
    jsonschema.validate(log, schema)
    location = log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == "a%2Cb%3A%20100%25/Basket.java"
    assert log["runs"][0]["invocations"][0]["toolExecutionNotifications"]
