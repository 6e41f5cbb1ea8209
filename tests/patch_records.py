"""A small made-up corpus, in which a widened condition overfits and a null guard is correct."""

import json

SOURCES = {
    "cache-small": [("Ringbo/Cache", "apr")],
    "apr-more": [("petke", "apr")],
    "llm-patches": [
        ("ASSERT-KTH/repairllama", "llm"),
        ("Tomsawyerhu/APR-MCTS", "llm"),
        ("h4iku/T5APR", "neural"),
    ],
    "cache-large": [("Ringbo/Cache", "apr")],
}


def buggy(bug):
    return (
        f"int size{bug}(Box box) {{\nlog({bug});\nif (box.count > {bug % 7}) {{\nreturn 1;\n}}\nreturn 0;\n}}"
    )


def guarded(bug):
    return buggy(bug).replace("log(", "if (box == null) { throw new Missing(); }\nlog(")


def widened(bug):
    return buggy(bug).replace("if (box", "if (ready || box")


def patches(bugs, *, flipped=False, **fields):
    for bug in bugs:
        for overfitting, after in ((flipped, guarded(bug)), (not flipped, widened(bug))):
            label = "overfitting" if overfitting else "correct"
            yield {
                "id": f"{bug}-{label}",
                "bug": f"Box-{bug}",
                "label": label,
                "context": "member",
                "changes": [{"before": buggy(bug), "after": after}],
                "fingerprint": f"{bug}-{label}",
                "paper": {"small": label} if bug else {},
                "entries": [{"set": "wang-902" if bug % 2 else "xiong-139", "label": label}],
            } | fields


def write_records(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def write_corpus(folder):
    folder.mkdir()
    for name, sources in SOURCES.items():
        bugs = range(100, 140) if name == "cache-large" else range(40)
        common = {
            "benchmark": "defects4j",
            "tool": "made-up",
            "sets": ["petke-819"] if name == "apr-more" else [],
        }
        records = [
            row for source, origin in sources for row in patches(bugs, source=source, origin=origin, **common)
        ]
        write_records(folder / f"{name}.jsonl", records)
    tests = [
        {"name": "BoxTest::testSize", "message": "java.lang.NullPointerException", "source": "size(null);"}
    ]
    write_records(folder / "defects4j-developer.jsonl", patches(range(30), failing_tests=tests))
    return folder
