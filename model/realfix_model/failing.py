"""The tests that a fix is meant to turn green. Loads no model."""

from typing import NamedTuple


class FailingTest(NamedTuple):
    """`name` is `package.Class::method`. `message` is `None` for a test that was not seen to fail."""

    name: str
    message: str | None
    source: str


class Context(NamedTuple):
    """What is known of a changed member beyond its code."""

    owner: str
    tests: tuple[FailingTest, ...]


NO_CONTEXT = Context("", ())
