"""What a build file says about running the tests."""

from typing import NamedTuple


class Setting(NamedTuple):
    """`kind` is one of skip, tolerate, retry, exclude, include, run (another task or plugin does) and engine."""

    kind: str
    key: str
    value: str
    line: int
    text: str
    conditional: bool = False  # it applies only on some machines, or when asked for

    @property
    def identity(self) -> tuple[str, str, str, bool]:
        return self.kind, self.key, self.value, self.conditional
