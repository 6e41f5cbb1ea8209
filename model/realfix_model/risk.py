"""What a risk means, in the words that every front end uses. Loads no model."""

from typing import Literal

LOW_BELOW = 0.4
NO_EVIDENCE = 0.5
HIGH_FROM = 0.6

Band = Literal["low", "unclear", "high"]


def band_of(risk: float) -> Band:
    shown = round(risk, 2)
    return "low" if shown < LOW_BELOW else "high" if shown >= HIGH_FROM else "unclear"


def describe(risk: float) -> str:
    return f"{risk:.2f} ({band_of(risk)})"


def meaning_of(risk: float) -> str:
    return (
        f"Where half of all test-passing fixes are wrong, about {round(100 * risk)} in 100 with this score "
        "are; 0.50 is no evidence either way."
    )
