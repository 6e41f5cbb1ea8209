"""Slips in a `realfix.toml` that was typed on Windows or copied from a web page."""

import pytest

from realfix.changes.change import Change, FileChange
from realfix.project_settings import settings_for
from realfix_model.errors import RealfixError


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r'exclude = ["src\test"]', "backslash escape; write it with `/`"),
        (r'exclude = ["src\main"]', "line 1.*write paths with `/`"),
        ("exclude = [\u201clegacy\u201d]", "use straight quotes"),
        ("exclude =\xa0[]", "plain spaces"),
        (f"exclude = ['{'*a' * 9}']", "over 8 wildcards"),
        ("exclude = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_the_slip_is_named(text, cause):
    with pytest.raises(RealfixError, match=cause):
        settings_for(Change([FileChange("realfix.toml", "realfix.toml", None, text)]), strict=False)
