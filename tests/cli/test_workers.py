"""Large work goes to other processes, and gives the same results."""

import json
import pickle
import sys

import pytest
from hypothesis import given

from java_programs import method_pairs
from realfix.assess import assess
from realfix.changes.change import Change, FileChange
from realfix.formats.as_json import report_object
from realfix.report import RISK_RULE
from realfix.scoring import Scorer
from realfix.settings import ModelSettings
from realfix.workers import usable_cores
from realfix_model.java.snippets import diff_snippets
from realfix_model.progress import silent
from repos import run

needs_two_cores = pytest.mark.skipif(usable_cores() < 2, reason="one core starts no workers")


def many_methods(sign):
    methods = (f"int m{n}(int x) {{ return x {sign} {n} ? g{n % 7}(x) : {n}; }}\n" for n in range(260))
    return f"class A {{\n{''.join(methods)}}}\n"


CHANGE = Change([FileChange("A.java", "A.java", many_methods("<"), many_methods("<="))])


def report(**options):
    return report_object(assess(CHANGE, Scorer(ModelSettings("cpu")), **options))


@given(method_pairs())
def test_a_tree_survives_pickling(pair):
    def facts(root):
        return [(n.type, n.field, n.label, n.start, n.end, n.position, n.size, n.hash) for n in root.walk()]

    tree = diff_snippets(*pair).after
    assert facts(pickle.loads(pickle.dumps(tree))) == facts(tree)


@needs_two_cores
def test_helpers_give_the_same_scores():
    alone = assess(CHANGE, Scorer(ModelSettings("cpu")))
    changes = [member.change for member in alone.members]
    scorer = Scorer(ModelSettings("cpu"))
    with scorer.working_ahead(changes, ()):
        assert sum(len(batch.result()) for batch in scorer._under_way.values()) == len(changes)
        risk, scores = scorer.score(changes, silent)
    assert (risk, [score.risk for score in scores]) == (alone.risk, [each.risk for each in alone.members])


def test_a_check_needs_no_helpers(monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    monkeypatch.setattr("realfix.workers.ProcessPoolExecutor", refuse)
    assert report(spread=True) == report()


@needs_two_cores
def test_workers_import_nothing_from_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    project = tmp_path / "project"
    project.mkdir()
    (project / "multiprocessing.py").write_text("open('ran', 'w')")
    records = (json.dumps({"id": number, "changes": []}) for number in range(200))
    (project / "records.jsonl").write_text("\n".join(records))
    # As the installed command starts: without -P.
    script = tmp_path / "command.py"
    script.write_text("from realfix.cli.main import run\nif __name__ == '__main__': run()")
    result = run([sys.executable, script, "score", "records.jsonl"], project)
    assert (len(result.stdout.splitlines()), (project / "ran").exists()) == (200, False)


def test_a_change_too_large_to_keep_parsed_still_reads_its_constants(monkeypatch):
    def till(condition):
        return f"class Till {{ static final boolean OFF = false; void f() {{ if ({condition}) g(); }} }}"

    change = Change([FileChange("Till.java", "Till.java", till("ready"), till("ready && OFF"))])
    monkeypatch.setattr("realfix.members._CHARACTERS_KEPT_PARSED", 0)
    shrunken = report_object(assess(change, Scorer(ModelSettings("cpu"))))
    assert [finding["rule"] for finding in shrunken["findings"] if finding["rule"] != RISK_RULE] == [
        "dead-condition"
    ]
