"""Names and literals as `VAR_1`, `METHOD_1` and so on, and back again. Common ones stay as they are."""

from collections import Counter
from collections.abc import Container, Iterable

from realfix_model.generate.tokens import KINDS, Token

_MOST_OF_A_KIND = 40
PLACEHOLDERS = tuple(f"{kind}_{number}" for kind in KINDS for number in range(1, _MOST_OF_A_KIND + 1))
_IS_PLACEHOLDER = frozenset(PLACEHOLDERS)


class Abstraction:
    """The placeholders of one input, numbered as they first appear."""

    def __init__(self, idioms: Container[str], tokens: Iterable[Token]) -> None:
        self._placeholders: dict[tuple[str, str], str] = {}
        counts: Counter[str] = Counter()
        for text, kind, *_ in tokens:
            is_idiom = text in idioms and text not in _IS_PLACEHOLDER
            if kind and not is_idiom and (kind, text) not in self._placeholders:
                counts[kind] += 1
                self._placeholders[kind, text] = f"{kind}_{counts[kind]}"
        self._texts = {placeholder: text for (_, text), placeholder in self._placeholders.items()}
        # A name may play another part in the answer than in the input.
        self._by_text = {text: placeholder for placeholder, text in reversed(self._texts.items())}

    def word(self, token: Token) -> str | None:
        """None for a name that looks like a placeholder, and that the input lacks."""
        word = self._placeholders.get((token.kind, token.text)) or self._by_text.get(token.text)
        return word or (None if token.text in _IS_PLACEHOLDER else token.text)

    def restore(self, word: str) -> str | None:
        """None for a placeholder that stands for nothing."""
        return self._texts.get(word) if word in _IS_PLACEHOLDER else word
