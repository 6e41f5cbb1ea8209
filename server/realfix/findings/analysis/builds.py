"""What a build file says about running the tests."""

from typing import NamedTuple


class Setting(NamedTuple):
    """`kind` is skip, tolerate, retry, exclude, include, engine, or run: another task runs tests."""

    kind: str
    key: str
    value: str
    line: int
    text: str
    conditional: bool = False  # it applies only on some machines, or when asked for

    @property
    def identity(self) -> tuple[str, str, str, bool]:
        return self.kind, self.key, self.value, self.conditional
