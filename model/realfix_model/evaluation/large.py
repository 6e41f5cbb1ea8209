"""The paper's experiments on Large.

Its correct patches are hunks and its others whole members, so their form gives the label away. Cut to
their changed lines, both classes have the same context.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher

import psutil

from realfix_model.evaluation.metrics import table
from realfix_model.evaluation.paper import HEADER, row
from realfix_model.evaluation.published import published_input, random_folds
from realfix_model.evaluation.setup import Setup
from realfix_model.records import Record
from realfix_model.training.examples import Example, corpus_records, examples_of, folds_of


def run(setup: Setup) -> Iterator[str]:
    rows, held_bytes = [], []
    for form, cut in (("as published", False), ("changed lines only", True)):
        large, small = (_read(setup, name, cut) for name in ("cache-large", "cache-small"))
        held_bytes.append(psutil.Process().memory_info().rss)
        held_out = setup.trainer.held_out
        logits = [
            held_out(large, folds)
            for folds in setup.progress([random_folds(large, 5), folds_of(large)], "Large")
        ]
        rows.append(row(f"Large, 5 folds, {form}", "- / 98.6 / 98.9", large, *logits))
        shared = {example.about["fingerprint"] for example in small}
        large = [example for example in large if example.about["fingerprint"] not in shared]
        by_bug = held_out(small, folds_of(small), (large, folds_of(large)))
        logits = [setup.trainer.run(large, small)[0], by_bug]
        rows.append(row(f"Large to Small, {form}", "70.1 / 75.0 / 73.2", small, *logits))
        del large
    yield table("Accuracy / F1 / AUC on Large", HEADER, rows)
    yield f"With all of Large preprocessed, the process held {held_bytes[0] / 2**30:.2f} GB.\n"


def _read(setup: Setup, name: str, cut: bool) -> list[Example]:
    records = setup.progress(corpus_records(setup.corpus, name), f"Reading {name}")
    return examples_of(map(changed_lines_only, records) if cut else records, published_input)


def changed_lines_only(record: Record) -> Record:
    changes = []
    for change in record["changes"]:
        old, new = ([line.strip() for line in change[side].split("\n")] for side in ("before", "after"))
        edits = [edit for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal"]
        changes.append(
            {
                "before": "\n".join(line for _, start, end, _, _ in edits for line in old[start:end]),
                "after": "\n".join(line for _, _, _, start, end in edits for line in new[start:end]),
            }
        )
    return record | {"changes": changes}
