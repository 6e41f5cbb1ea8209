"""Keeps the result of an analysis exactly as long as what it is about."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

Subject = TypeVar("Subject")
Result = TypeVar("Result")


def remembered(analysis: Callable[[Subject], Result]) -> Callable[[Subject], Result]:
    """Stores the result on the argument, so an editor's stale versions of a file are not kept alive."""
    key = f"{analysis.__module__}.{analysis.__qualname__}"

    @wraps(analysis)
    def recall(subject: Subject) -> Result:
        results = vars(subject)
        if key not in results:
            results[key] = analysis(subject)
        result: Result = results[key]
        return result

    return recall
