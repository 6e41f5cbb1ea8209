"""`realfix mine`, and `train` and `evaluate` for the generator, on made-up pairs."""

import json
import lzma
from argparse import ArgumentParser
from functools import partial
from itertools import product

import pytest

from realfix.cli import evaluate
from realfix_model.generate.card import Card, Config
from realfix_model.generate.generator import Generator
from realfix_model.generate.learning.build import build
from realfix_model.generate.learning.data import read_data
from realfix_model.java.snippets import parse_member
from realfix_model.progress import silent
from realfix_model.records import read_records
from repos import REALFIX, run

TINY = partial(Config, size=32, encoder_layers=2, decoder_layers=1, dropout=0, batch_size=16)
STEPS = ["VAR_1 ++ ;", "METHOD_2 ( ) ;", "VAR_2 = 0 ;", "VAR_2 . add ( 1 ) ;", "METHOD_2 ( null ) ;", ""]
BOX = """\
class Box {
    int size() {
        return count - 1;
    }

    void fill() {
        count = 9;
    }
}
"""
BOX_TEST = """\
class BoxTest {
    @Test
    void hasASize() {
        Box box = new Box();
        assertEquals(0, box.size());
    }

    @Test
    void fills() {
        Box box = new Box();
        box.fill();
        assertTrue(box.size() > 0);
    }
}
"""


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Each bug is a `<=` for a `<`, at some place in the method."""
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "bug-fix").mkdir()
    texts = [
        f"void METHOD_1 ( int VAR_1 ) {{ {a} {b} if ( VAR_1 <= ( VAR_2 ) ) return ; {c} }}"
        for a, b, c in product(STEPS, repeat=3)
    ]
    longer = texts[0].replace("return ;", "{ VAR_1 -- ; return ; }")
    splits = {
        "small-test": texts[::50],
        "medium-test": texts[1:2],
        "small-valid": texts,
        "medium-valid": [longer],
    }
    for name, split in splits.items():
        lines = (json.dumps({"input": text, "target": text.replace("<=", "<")}) + "\n" for text in split)
        (folder / "bug-fix" / f"{name}.jsonl.xz").write_bytes(lzma.compress("".join(lines).encode()))
    return folder


@pytest.fixture
def mined(repo, tmp_path):
    repo.commit({"src/main/java/Box.java": BOX, "src/test/java/BoxTest.java": BOX_TEST})
    repo.commit({"src/main/java/Box.java": BOX.replace(" - 1", "")}, "Fix the size")
    repo.commit({"src/main/java/Box.java": BOX.replace(" - 1", "").replace("9", "10")}, "Hold more")
    repo.realfix("mine", ".", "--out", tmp_path / "mined.jsonl.xz", check=True)
    return tmp_path / "mined.jsonl.xz"


def test_mining_finds_edits_and_last_assertions(mined, repo):
    more, fix, *tests = read_records(mined)
    assert (more["says_fix"], fix["says_fix"]) == (False, True)
    assert fix["changes"] == [
        {
            "before": "int size() {\n        return count - 1;\n    }",
            "after": "int size() {\n        return count;\n    }",
        }
    ]
    (fills,) = (test for test in tests if "fills" in test["changes"][0]["before"])
    assert "assert" not in fills["changes"][0]["before"]
    assert fills["tested"] == ["void fill() {\n        count = 10;\n    }", "assertEquals(0, box.size());"]
    assert "must name a new file" in repo.realfix("mine", ".", "--out", mined).stderr


def test_a_generator_learns_a_fix_and_makes_it_in_real_java(corpus, tmp_path):
    card = build(read_data(corpus, [], []), tmp_path, TINY(steps=250), True, "cpu", silent)
    assert card.hit_rates["small"] >= 0.8
    assert not card.is_worth_offering("assertion")
    text = "void step(int at) {\n    at++;  // on\n    if (at <= last) return;\n    last = 0;\n}"
    assert Generator.load(tmp_path).fixes(parse_member(text))[0].text == text.replace("<=", "<")


def test_the_command_trains_a_generator_and_keeps_held_out_projects_out(corpus, mined, tmp_path):
    command = [
        *REALFIX,
        "train",
        corpus,
        "--generator",
        "--steps=1",
        "--width=32",
        "--mined",
        mined,
        "--out",
        "made",
    ]
    assert "both in --mined and in --held-out" in run([*command, "--held-out", mined], tmp_path).stderr
    assert "small: one of five" in run(command, tmp_path, check=True).stdout
    assert Card.read(tmp_path / "made").data["projects"] == 1


def test_evaluate_gives_the_tables_of_the_thesis(corpus, monkeypatch, capsys):
    monkeypatch.setattr(evaluate, "generator_config", lambda options: TINY(steps=options.steps))
    monkeypatch.setattr("realfix_model.evaluation.generator.BEAMS", (1, 5))
    parser = ArgumentParser()
    evaluate.add_arguments(parser)
    evaluate.run(parser.parse_args([str(corpus), "--only", "generator", "schedules", "--steps=100"]))
    rows = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()]
    names = [row[0] for row in rows]
    assert {"Single-task, small", "Multi-task, mutant", "Learned", "No contrastive loss"} < set(names)
    assert rows[names.index("Multi-task, small")][1] == "5"
    assert float(rows[names.index("Fibonacci")][2]) > 50
