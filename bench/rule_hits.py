"""Counts each rule's findings in everyday commits, or in labelled patches.

realfix -C PROJECT log -n 1200 --format json --fail-on never HEAD | tail -n +901 > PROJECT.jsonl
python bench/rule_hits.py commits *.jsonl [--list warning]
python bench/rule_hits.py patches CORPUS/cache-small.jsonl.xz ...
"""

import json
from argparse import ArgumentParser
from collections import Counter, defaultdict
from pathlib import Path

from tqdm import tqdm

from realfix.findings.run import findings_for_members
from realfix.report import RISK_RULE, SEVERITIES
from realfix.rules import FAKES
from realfix_model.records import read_records

Hits = set[tuple[str, str]]  # of one commit or patch: rules and severities


def commit_hits(files: list[Path], listed: str | None) -> dict[str, list[Hits]]:
    commits = []
    for file in files:
        for report in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            if any(path.endswith(".java") for path in report["files"]):
                commits.append({(finding["rule"], finding["severity"]) for finding in report["findings"]})
                for finding in report["findings"]:
                    if finding["severity"] == listed:
                        print(
                            file.stem,
                            report["commit"][:10],
                            "{path}:{line} [{rule}] {message}".format(**finding),
                        )
    return {"Java commits": commits}


def patch_hits(files: list[Path]) -> dict[str, list[Hits]]:
    patches = defaultdict(list)
    distinct = {
        record.get("fingerprint", record["id"]): record for file in files for record in read_records(file)
    }
    for record in tqdm(distinct.values(), disable=None):
        if record["context"] == "member":
            pairs = [(change.get("before") or "", change.get("after") or "") for change in record["changes"]]
            findings = [finding for pair in pairs for finding in findings_for_members(*pair)]
            patches[record["label"]].append({(finding.rule, finding.severity) for finding in findings})
    return dict(sorted(patches.items()))


def print_table(groups: dict[str, list[Hits]], with_model: bool) -> None:
    rows = {rule: {rule} for rule in FAKES} | {"any rule": set(FAKES)}
    if with_model:
        rows |= {RISK_RULE: {RISK_RULE}, "rules or model": {*FAKES, RISK_RULE}}
    print(f"{'':<24}", *(f"{f'{len(hits):,} {name}: marked, stopped':>38}" for name, hits in groups.items()))
    for title, rules in rows.items():
        cells = []
        for all_hits in groups.values():
            counts: Counter[str] = Counter()
            for hits in all_hits:
                severities = {severity for rule, severity in hits if rule in rules}
                counts.update(marked=bool(severities), stopped=bool(severities - {"information"}))
            cells += [
                f"{counts[key]:>10} ({counts[key] / len(all_hits):5.1%})" for key in ("marked", "stopped")
            ]
        print(f"{title:<24}", *cells)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("commits", "patches"))
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument(
        "--list", choices=SEVERITIES, help="also print the commits' findings of this severity"
    )
    options = parser.parse_args()
    is_history = options.kind == "commits"
    print_table(
        commit_hits(options.files, options.list) if is_history else patch_hits(options.files), is_history
    )


if __name__ == "__main__":
    main()
