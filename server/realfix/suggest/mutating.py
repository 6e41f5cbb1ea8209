"""The generator as a probe's source of mutants."""

from collections.abc import Iterator
from contextlib import contextmanager

from realfix.probe.learned import Mutator
from realfix.probe.settings import ProbeSettings
from realfix.suggest.process import GeneratorProcess
from realfix.suggest.proposing import Proposer, Request, require_extra
from realfix_model.generate.tasks import short_tokens
from realfix_model.java.members import Member


@contextmanager
def mutator_for(settings: ProbeSettings) -> Iterator[Mutator | None]:
    """The generator is loaded only for a method that it can read."""
    process: GeneratorProcess | None = None

    def mutants(member: Member, count: int) -> list[str]:
        nonlocal process
        require_extra()
        short_tokens(member)
        process = process or GeneratorProcess(Proposer.resolve(None, "cpu"))
        request = Request("mutant", "mutant", member.source.text, member.start, None, count)
        return [proposal.text for proposal in process.ask(request)]

    try:
        yield mutants if settings.learned else None
    finally:
        if process:
            process.end()
